/* What a supervisor and its worker say to each other. Both are of one build, so they exchange
 * structs, one to a packet. */
#pragma once

#include "harness/problem/result.h"
#include "harness/timing/turn.h"

#include <limits.h>
#include <stdatomic.h>

enum { SOCKET_FD = 3, ACTIVITY_FD = 4, MAX_PROBLEM_TEXT = 1 << 15, MAX_REASON_TEXT = 1 << 14 };

#define DEFAULT_SEED 1

/* The first packet to a worker. */
typedef struct {
    char module[PATH_MAX];      /* a user's backend, or "" for oneDNN's */
    char library[PATH_MAX];     /* the oneDNN library, or "" */
    char known_files[PATH_MAX]; /* one path a line */
    bool strict;                /* they excuse nothing */
    qb_text isa;
    int threads;
    bool uses_fork_server; /* see revive.h. No thread may have started by the time the backend is
                              open */
} setup;

/* The answer to it. */
typedef struct {
    qb_identity identity;
    /* The paths of the code under test, one a line, the chosen one first. */
    char files[2 * PATH_MAX];
    qb_text judged_as; /* see known_judged_as() */
    char error[1024];  /* "" if the worker is ready */
} backend_info;

typedef enum {
    JOB_RUN,     /* check a problem, time it, or both */
    JOB_PREPARE, /* get a problem ready and warm, and keep it for turns */
    JOB_TURN,    /* time the problem that is held */
    JOB_SWEEP    /* run a problem's function over a range of inputs; the outcome has a `payload` */
} job_kind;

typedef struct {
    job_kind kind;
    bool check, time;
    bool cold;         /* time with the caches emptied before each call */
    bool same_bits;    /* execute twice, and require identical outputs */
    bool no_reference; /* fail a problem that falls back to a reference implementation */
    /* Words joined by commas. An implementation is taken if its name has one of `impl`, where that
     * is not "", and none of `skip_impl`. */
    char impl[WORD_SIZE], skip_impl[WORD_SIZE];
    int implementation; /* how many of the backend's choices to pass over */
    uint64_t seed;
    turn_spec turn;
    uint64_t first, count, stride;  /* of a sweep: the input codes */
    char problem[MAX_PROBLEM_TEXT]; /* canonical text; sent up to its end */
} job;

typedef struct {
    status status;
    status unexcused;   /* what a STATUS_KNOWN would be without its known issues */
    bool is_filtered;   /* unsupported only since --impl, --skip-impl or the job passed it over */
    bool was_timing;    /* it went wrong after its check */
    bool was_killed;    /* from outside */
    bool may_be_cached; /* an earlier problem's kernel may have stood in for its own */
    bool exhausted;     /* there is no implementation at or after the job's */
    int implementation; /* the place of the one that ran among the backend's choices */
    bool needs_restart; /* the worker's memory is suspect, and it has ended or revived */
    figures figures;
    int64_t calls; /* of a turn */
    qb_text impl;
    /* Ids of known issues, joined by commas: those that the problem fits, those of them that
     * explained something, and the shipped ones that did so on ordinary data. */
    qb_text known_matched, known_hit, known_ordinary;
    size_t payload_size;
    char reason[MAX_REASON_TEXT]; /* lines of text, or else a payload; sent up to its end */
} outcome;

typedef struct {
    qb_text text; /* "ID: REASON" of a known issue that expects the event, or "" */
    bool is_own;
} excuse;

/* A page that both map, so the supervisor knows what a dead or stuck worker was doing. */
typedef struct {
    _Atomic int64_t started_ns; /* when the job in hand began; 0 between jobs */
    _Atomic bool may_hang;      /* by a known issue */
    uintptr_t fault_address;
    char stage[48];
    int implementation;
    qb_text impl, known_matched;
    excuse crash_excuse, hang_excuse;
    bool is_timing;
    int buffer_count;
    struct {
        char name[24];
        uintptr_t data;
        size_t size;
        bool is_read_only;
    } buffers[QB_MAX_TENSORS];
} activity;

/* The outcome of a job whose worker died with that wait status. */
void explain_crash(const activity *last, int wait_status, outcome *o);

void explain_timeout(const activity *last, double seconds, outcome *o);
