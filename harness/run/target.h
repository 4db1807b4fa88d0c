/* What problems run on: a backend, its library, an ISA cap and a thread count. */
#pragma once

#include "harness/worker/protocol.h"

/* As the user gave them. */
typedef struct {
    const char *onednn, *backend, *isa, *threads, *known_issues;
    bool strict;
    float timeout;
    bool is_timed; /* no option of its own: the command will take times */
} target_options;

typedef struct {
    setup setup;
    double timeout;             /* seconds a job */
    double hang_timeout;        /* the same, if a known issue expects the job to hang */
    bool is_timed, chooses_isa; /* so no variable may slow it down, or cap the ISA */
    bool has_cache;           /* oneDNN's primitive cache, which lets one problem affect the next */
    bool may_use_stdout;      /* else what the library prints goes to standard error */
    bool shares_cpus;         /* with other workers, so idle threads sleep instead of spinning */
    char places[PATH_MAX];    /* OMP_PLACES to pin its threads to, or "" */
    const char *verbose_log;  /* a file that takes its ONEDNN_VERBOSE lines, or NULL */
    const char *variables;    /* see honoured_variables() */
    char flags[2 * PATH_MAX]; /* that choose it again, each after a space */
} target;

/* An array with a target for each ISA and thread count. For --isa=all it asks a worker. */
GArray *targets_from(const target_options *options, GError **error);

/* The options with `side` in place of the library or the backend, whichever it names. */
target_options target_side(const target_options *options, const char *side);

/* How many CPUs workers may run on. */
int usable_cpus(void);

GStrv worker_environment(const target *t);

/* Those that reach the worker and may matter, as they would stand before a shell command. */
char *honoured_variables(const target *t);

/* Names on standard error those that are kept from it. */
void warn_of_ignored_variables(const target *t);

/* `failed` is NULL, or says how it went wrong. `earlier` is NULL, or the problems that must run
 * first, ended by NULL. */
void print_repro(GString *out, const target *t, const job *j, const outcome *failed,
                 const char *const *earlier);

/* Those of the job's options that change what a row means, each after a space. */
void print_job_options(GString *out, const job *j);
