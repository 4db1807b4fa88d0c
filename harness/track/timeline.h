/* Chooses what each row of a history is judged by, and finds each problem's levels and steps. */
#pragma once

#include "harness/track/runs.h"

typedef enum { BASIS_NONE, BASIS_DISTURBED, BASIS_TIME, BASIS_YARDSTICK } basis;

/* One problem in one run. */
typedef struct {
    basis basis;
    double time_us; /* by a yardstick, this is the ratio times the yardstick's usual time */
    double level_us;
    double step_size; /* of the step at this run, or 0 */
    bool is_judged;   /* there are enough runs like it for a step to show */
} point;

typedef struct {
    guint series;
    int previous, run; /* the last run of the old level, and the first of the new one */
    double before_us, after_us;
    bool is_new;
} step;

typedef struct {
    int runs;
    point *points; /* `runs` of them for each series of the set */
    GArray *steps; /* of step */
} timeline;

/* It looks at the set's first `runs` runs, and ignores steps by less than `least_ratio`. */
timeline *timeline_new(const run_set *set, int runs, double least_ratio);
void timeline_free(timeline *t);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(timeline, timeline_free)

/* Sets `is_new` on the steps to slower that never showed before the last `new_runs` runs came. */
void mark_new_steps(timeline *t, const run_set *set, int new_runs, double least_ratio);

static inline point *points_of(const timeline *t, guint series) {
    return t->points + (size_t)series * (size_t)t->runs;
}

/* The logarithm of the step's ratio. */
static inline double step_size(const step *s) { return log(s->after_us / s->before_us); }
