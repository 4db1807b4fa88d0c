/* One problem on two sides, a base and a new one, as `ab`, `compare` and --baseline see it. See
 * docs/performance.md. */
#pragma once

#include "harness/problem/result.h"

typedef enum {
    /* Both sides run the problem, and neither is wrong. */
    VERDICT_SLOWER,
    VERDICT_FASTER,
    VERDICT_SAME,
    VERDICT_INCONCLUSIVE,
    VERDICT_UNTIMED, /* at least one side has no time */
    /* These fail the gate. */
    VERDICT_BROKEN, /* wrong on the new side only */
    VERDICT_STILL_WRONG,
    VERDICT_VANISHED,
    VERDICT_LOST_SUPPORT,
    /* These do not fail it. */
    VERDICT_FIXED,
    VERDICT_GAINED_SUPPORT,
    VERDICT_ADDED,
    VERDICT_SKIPPED, /* neither side runs it */
    VERDICT_COUNT
} verdict;

extern const char *const verdict_names[VERDICT_COUNT];

static inline bool verdict_fails(verdict v) {
    return v >= VERDICT_BROKEN && v <= VERDICT_LOST_SUPPORT;
}

typedef struct {
    /* The two rows, borrowed. One of them may be NULL. */
    const result *base, *new;
    verdict verdict;
    /* New time over base time for a typical call, with its interval; or NAN. */
    double ratio, ratio_low, ratio_high;
    double mean_ratio, mean_ratio_high; /* the same for the mean times */
    double create_ratio;                /* the same for creating the kernel; only `ab` has it */
    bool may_create_slowly;             /* is_slow_to_create() holds, and counts for the verdict */
    /* The times were taken on another CPU, ISA, thread count or cache state, so their ratio shows
     * nothing. */
    bool conditions_differ;
    bool is_disturbed; /* a side waited for CPUs, so the ratio shows nothing either */
    /* The base passed its check but failed while it was timed, which ended the timing of both
     * sides. */
    bool base_failed_timing;
} comparison;

/* The times of all problems, weighted by their calls. */
typedef struct {
    verdict verdict; /* VERDICT_UNTIMED if there is no total */
    double ratio, low, high, mean_ratio, mean_high;
    double base_us, new_us;
    bool holds; /* it is within the threshold, and twice the threshold is ruled out */
} total_time;

#define NO_TOTAL ((total_time){VERDICT_UNTIMED, NAN, NAN, NAN, NAN, NAN, NAN, NAN, false})

/* What the change adds to the time of all the problem's calls, or NAN. */
static inline double added_us(const comparison *c) {
    return isnan(c->ratio) ? NAN : c->new->calls * c->base->figures.time_us *(c->ratio - 1);
}

/* Whether creation takes twice as long, and 1 ms more. */
static inline bool is_slow_to_create(const comparison *c) {
    return c->create_ratio >= 2 && c->base->figures.create_us * (c->create_ratio - 1) >= 1000;
}

/* The verdict from the statuses alone. If it is VERDICT_UNTIMED, the caller may go on to compare
 * the times. */
comparison compare_results(const result *base, const result *new);

/* Prints the `changes` column: changes of status, accuracy, mean time, creation, implementation and
 * special results, and why the new side fails or skips. */
void print_changes(GString *out, const comparison *c);

/* The results of special values that differ, such as "src=-inf gave 0 and now nan". It is "" unless
 * both rows record them, for one seed. The caller frees it. */
char *special_changes(const comparison *c);

/* Prints the likely cause of a failure, by which failures are grouped: its known defects, or else
 * its driver, implementation and symptom. */
void print_cause(GString *out, const result *r);

/* Whether `base` had each symptom of `new`, with at least as many wrong elements. */
bool is_wrong_in_the_same_way(const result *base, const result *new);
