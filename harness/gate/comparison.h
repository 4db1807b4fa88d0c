/* One problem on two sides, as `ab`, `compare` and --baseline see it. See docs/tracking.md. */
#pragma once

#include "harness/problem/result.h"

typedef enum {
    /* Both sides run it, and neither is wrong. */
    VERDICT_SLOWER,
    VERDICT_FASTER,
    VERDICT_SAME,
    VERDICT_INCONCLUSIVE,
    VERDICT_UNTIMED, /* a side has no time */
    /* These fail the gate. */
    VERDICT_BROKEN, /* wrong on the new side only */
    VERDICT_STILL_WRONG,
    VERDICT_VANISHED,
    VERDICT_LOST_SUPPORT,
    /* These do not. */
    VERDICT_FIXED,
    VERDICT_GAINED_SUPPORT,
    VERDICT_ADDED,
    VERDICT_SKIPPED, /* the new side does not run it, and the base did not */
    VERDICT_COUNT
} verdict;

extern const char *const verdict_names[VERDICT_COUNT];

static inline bool verdict_fails(verdict v) {
    return v >= VERDICT_BROKEN && v <= VERDICT_LOST_SUPPORT;
}

typedef struct {
    /* Borrowed; one may be NULL. Their texts, times and `calls` go into the row. */
    const result *base, *new;
    verdict verdict;
    double ratio, ratio_low, ratio_high; /* of the typical times, new over base; or NAN */
    double mean_ratio, mean_ratio_high;  /* likewise of the mean times */
    bool conditions_differ;  /* the times were taken under other conditions, so their ratio shows
                                nothing */
    bool is_disturbed;       /* a side was short of CPUs, with the same effect */
    bool base_failed_timing; /* after it passed its check, which ended the timing of both sides */
} comparison;

/* What the statuses alone say. For VERDICT_UNTIMED, the caller goes on to judge the times. */
comparison compare_results(const result *base, const result *new);

/* Changes of status, accuracy and implementation, and why the new side fails or skips. */
void print_changes(GString *out, const comparison *c);

/* The likely cause: the known defects, or else the driver, the kernel and the symptom. */
void print_cause(GString *out, const result *r);

/* Whether `new` has no symptom that `base` lacked, and no more wrong elements. */
bool is_wrong_in_the_same_way(const result *base, const result *new);
