/* The messages between the supervisor (qbench) and a worker process. Both come from the same build,
 * so each packet is simply a struct. The supervisor sends a `setup` and gets a `backend_info`;
 * after that it gets one `outcome` for each `job`. */
#pragma once

#include "harness/data/shared_data.h"
#include "harness/known/crash_cause.h"
#include "harness/problem/list.h"
#include "harness/problem/result.h"
#include "harness/timing/turn.h"

#include <limits.h>
#include <stdatomic.h>

enum { SOCKET_FD = 3, ACTIVITY_FD = 4, MAX_REASON_TEXT = 1 << 14 };

#define DEFAULT_SEED 1
#define PROTECTION_FAULT UINTPTR_MAX

/* The first packet to a worker. */
typedef struct {
    char module[PATH_MAX];      /* the path of a backend module, or "" for oneDNN's */
    char library[PATH_MAX];     /* the oneDNN library, or "" */
    char known_files[PATH_MAX]; /* the known-issues files, one path a line */
    bool strict;                /* --strict: known issues excuse nothing */
    qb_text isa;
    int threads;
    /* See run_fork_server(). Opening the backend must then start no thread. */
    bool uses_fork_server;
    shared_data shared_data;
} setup;

/* The worker's answer to its setup. */
typedef struct {
    qb_identity identity;
    /* The paths of the code under test, one a line. The file that the user chose is first. */
    char files[2 * PATH_MAX];
    qb_text runtime;   /* oneDNN's threading runtime, spelt as in its verbose log; or "" */
    qb_text judged_as; /* see known_judged_as() */
    char error[1024];  /* "" if the worker is ready */
} backend_info;

typedef enum {
    JOB_RUN,     /* check a problem, time it, or both */
    JOB_PREPARE, /* create and warm up a kernel, and keep it for JOB_TURN */
    JOB_TURN,    /* time one turn of the prepared kernel */
    JOB_JUDGE,   /* judge what the turns of the prepared kernel gave, and destroy it */
    JOB_SWEEP    /* run a kernel on a run of input codes; the outcome has a payload */
} job_kind;

typedef struct {
    job_kind kind;
    bool check, time;
    bool cold;         /* time with the caches emptied before each call */
    bool same_bits;    /* execute several times, and require identical outputs */
    bool no_reference; /* fail a problem that falls back to a reference implementation */
    /* If the outcome says may_be_cached, the problem will run again without the cache. */
    bool has_second_run;
    /* Lists of words, joined by commas. An implementation is accepted if its name contains a word
     * of `impl`, or that list is empty, and contains no word of `skip_impl`. */
    char impl[WORD_SIZE], skip_impl[WORD_SIZE];
    int implementation; /* how many of the backend's implementations to skip */
    uint64_t seed;
    turn_spec turn;
    uint64_t first, count, stride;  /* of a sweep: the input codes */
    char problem[MAX_PROBLEM_TEXT]; /* canonical text; the packet ends where it does */
} job;

typedef struct {
    status status;
    status unexcused; /* the status that STATUS_KNOWN would be without the known issues */
    /* If unsupported: only because --impl, --skip-impl or the job skipped an implementation, or
     * because the backend cannot take the problem's threads. The library has not declined it. */
    bool is_filtered;
    bool was_timing;    /* the job had reached its timing, so any check had passed */
    bool was_killed;    /* by a signal from outside */
    bool may_be_cached; /* the primitive cache may have supplied an earlier problem's kernel */
    bool exhausted;     /* no implementation is left at or after the job's index */
    int implementation; /* the index of the implementation that ran */
    /* The process's memory may be corrupt, so it has exited. Under a fork server a new child has
     * taken its place. */
    bool needs_restart;
    figures figures;
    int64_t calls; /* made in a turn */
    qb_text impl, special_results;
    /* Ids of known issues, joined by commas: those that match the problem, those of them that
     * explained a fault, and the shipped ones that explained a fault on ordinary data. */
    qb_text known_matched, known_hit, known_ordinary;
    size_t payload_size;
    /* Lines of text, or `payload_size` bytes of a sweep's bands. The packet ends where they do. */
    char reason[MAX_REASON_TEXT];
} outcome;

/* The known issue that would explain a crash, or a hang, of the current job. */
typedef struct {
    qb_text text; /* "ID: REASON", or "" if there is none */
    bool is_own;  /* it is from the user's file, and not shipped */
} excuse;

/* A page of shared memory in which the worker records what it is doing, so that the supervisor can
 * report on a worker that has died or hangs. */
typedef struct {
    _Atomic int64_t started_ns; /* when the current job began; 0 between jobs */
    _Atomic bool may_hang;      /* a known issue expects the current job to hang */
    /* The job's operations if a reference implementation does them, and else 0. */
    _Atomic double reference_flops;
    uintptr_t fault_address; /* PROTECTION_FAULT if the CPU gave none */
    char stage[48];
    int implementation;
    qb_text impl, known_matched;
    excuse crash_excuses[CAUSE_COUNT], hang_excuse;
    bool is_timing;
    int buffer_count;
    struct {
        char name[24];
        uintptr_t data;
        size_t size;
        bool is_read_only;
    } buffers[QB_MAX_TENSORS];
} activity;

/* These two make the outcome of a job whose worker died or hung, from its last activity. */
void explain_crash(const activity *last, int wait_status, outcome *o);
void explain_timeout(const activity *last, double seconds, outcome *o);
