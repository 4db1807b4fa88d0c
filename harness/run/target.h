/* A target is what problems run on: a backend, its library, an ISA cap and a thread count. */
#pragma once

#include "harness/worker/protocol.h"

enum { DEFAULT_TIMEOUT = 120 };

/* The options as the user gave them. `isa` and `threads` may be lists. */
typedef struct {
    const char *onednn, *backend, *isa, *threads, *known_issues;
    bool strict;
    float timeout; /* 0 for the default */
    bool is_timed; /* not an option: the command sets it if it will take times */
} target_options;

typedef struct {
    setup setup;
    double timeout;      /* in seconds, for one job */
    double hang_timeout; /* the same, for a job that a known issue expects to hang */
    bool timeout_grows;  /* with the work of a reference implementation; see job_timeout() */
    /* If set, environment variables that would slow the worker down, or that cap the ISA, are
     * withheld. */
    bool is_timed, chooses_isa;
    bool has_cache;        /* oneDNN's primitive cache is on, so one problem can affect the next */
    bool may_use_stdout;   /* if not, what the library prints goes to standard error */
    bool shares_cpus;      /* other workers run too, so idle threads sleep instead of spinning */
    char places[PATH_MAX]; /* the OMP_PLACES that pins its threads, or "" */
    const char *verbose_log;     /* a file that receives its ONEDNN_VERBOSE lines, or NULL */
    const char *variables;       /* see honoured_variables() */
    char flags[2 * PATH_MAX];    /* the flags that select this target, each after a space */
    size_t backend_flags_length; /* of those at the start, which choose the backend and library */
} target;

/* An array with a target for each combination of ISA and thread count. For --isa=all it starts
 * workers to learn the ISAs. */
GArray *targets_from(const target_options *options, GError **error);

/* The options for one side of `ab`. `side` replaces the library or the backend, whichever it
 * names. */
target_options target_side(const target_options *options, const char *side);

/* How many CPUs the workers may run on. It also undoes any pinning of this process by OpenMP. */
int usable_cpus(void);

/* The environment for a worker of the target. See environment.c. */
GStrv worker_environment(const target *t);

/* The inherited variables that may affect results, as "NAME=VALUE ..." for a shell command. */
char *honoured_variables(const target *t);

/* Names on standard error the variables that are withheld from the workers. */
void warn_of_ignored_variables(const target *t);

/* Prints the command that repeats a job. `failed` is its outcome if it went wrong, or else NULL.
 * `earlier` is NULL, or a NULL-terminated list of the problems that must run first. */
void print_repro(GString *out, const target *t, const job *j, const outcome *failed,
                 const char *const *earlier);

/* Prints the job's options that change what a row means, each after a space. */
void print_job_options(GString *out, const job *j);
