/* The record that every writer sees: one row of a report. */
#pragma once

#include "harness/problem/log_facts.h"
#include "qbench/backend.h"

#include <math.h>

typedef enum {
    STATUS_PASS,
    STATUS_FAIL,
    STATUS_CRASH,
    STATUS_TIMEOUT,
    STATUS_KNOWN,
    STATUS_UNSUPPORTED,
    STATUS_INVALID,
    STATUS_TIMED, /* but not checked */
    STATUS_COUNT
} status;

extern const char *const status_names[STATUS_COUNT];

static inline bool status_is_wrong(status s) { return s >= STATUS_FAIL && s <= STATUS_TIMEOUT; }
static inline bool status_is_skip(status s) {
    return s == STATUS_UNSUPPORTED || s == STATUS_INVALID;
}

/* What a row does to the gate, the mildest first. */
typedef enum {
    EFFECT_HOLDS,
    EFFECT_ALLOWED, /* it would not hold, but for --allow or --baseline */
    EFFECT_UNDECIDED,
    EFFECT_SLOWER,
    EFFECT_FAILS,
    EFFECT_COUNT
} effect;

extern const char *const effect_names[EFFECT_COUNT];

/* NAN for what was not measured. */
typedef struct {
    double max_ulp;
    double bound_used; /* the worst error as a share of its element's bound */
    double time_us;    /* the median of a call */
    double spread_pct; /* the range between its quartiles, as a share of it */
    double wait_pct;   /* the share of it that threads waited for a CPU */
    double mean_us;    /* of a call, without such waits */
    double create_us;
    double first_call_us;
    double gflops, gbps;
    double bytes;    /* that one call reads and writes */
    double copy_pct; /* gbps as a share of a plain copy's, for tensors beyond the cache */
    double load_pct; /* the share of its CPU that a timed thread lost to other work: see load.h */
} figures;

#define NO_FIGURES ((figures){NAN, NAN, NAN, NAN, NAN, NAN, NAN, NAN, NAN, NAN, NAN, NAN, NAN})

/* With --yardstick: this library's time for a call over the yardstick's, and its 95% interval. */
typedef struct {
    const char *library, *hash; /* "" without a yardstick */
    double ratio, low, high;    /* NAN if the two were not timed against each other */
    double load_pct;            /* the share of the CPUs that other work took meanwhile */
} yardstick_ratio;

/* It borrows its texts, none of which is NULL. */
typedef struct {
    const char *id, *driver, *name, *problem;
    status status;
    effect effect;      /* this and `cause` are the gate's */
    const char *cause;  /* failures of one cause are shown together */
    const char *reason; /* its first line is the summary */
    const char *impl;
    const char *special_results; /* see special_results.h */
    const char *special_changes; /* how those differ from the baseline's; it is not stored */
    figures figures;
    double calls; /* how often the user's program runs it, or NAN */
    /* Its share of the logged time, or NAN in a run without a log, and what ran it in the log. */
    double logged_pct;
    const char *logged_impl;
    log_facts log; /* its `ms` is not stored */
    yardstick_ratio yardstick;
    const char *backend, *library, *runtime, *isa;
    int threads;
    const char *cpu, *date, *label, *repro;
    /* These let a reader tell that a report is whole. The rows of --impl=all share a `row`. */
    const char *set;   /* a hash of all the shards' problems, the mode and the seed */
    int shard, shards; /* from 1 */
    int row, rows;     /* from 1 */
    /* The known issues that explain something of what is wrong. If they explain all, the shipped
     * ones among them that do so on ordinary data. */
    const char *known_issues, *known_ordinary;
    const char *known_matched; /* those that fit the problem; it is not stored */
    /* What the problem's set says of it: see listed_problem. */
    int provokes;
    const char *required_since;
    const char *library_path, *library_hash;
    const char *judged_as; /* the release whose known issues stood in for the library's, or "" */
    /* The options that change what a row means, --allow, and the variables that were honoured. */
    const char *options, *allow, *environment;
} result;

/* A report without the column `known_issues` does not say what a known row was wrong on. */
static inline bool is_wrong_on_ordinary_data(const result *r) {
    return status_is_wrong(r->status) ||
           (r->status == STATUS_KNOWN && (*r->known_ordinary || !*r->known_issues));
}

/* In a stored reason, " | " stands between the lines. */
int first_line_length(const char *reason);

/* With every text empty, and no figures. */
result result_new(void);
