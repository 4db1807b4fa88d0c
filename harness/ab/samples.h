/* Collects samples of problems' times on two sides, from one fresh pair of processes after another.
 * Which problems each pair takes is up to the caller. */
#pragma once

#include "harness/ab/pair.h"

/* What has been measured of one problem. */
typedef struct {
    const char *problem;
    size_t index;  /* in the caller's list */
    double calls;  /* its weight in the total */
    GArray *pairs; /* of pair_sample */
    double best_us[SIDES];
    double seconds; /* spent on timing it so far */
    int long_pairs; /* how many of its next pairs are to be long */
    bool is_closed; /* it needs no more pairs */
    /* If a side went wrong or declined, its outcome. The problem is then closed. */
    outcome *failure;
    int failed_side;
} samples;

/* An array that owns its samples. */
GPtrArray *samples_array_new(void);
samples *samples_add(GPtrArray *all, const char *text, size_t index);

/* One member of each pair's sample, in a new array. */
double *samples_series(const samples *r, size_t offset);
#define SERIES(r, member) samples_series(r, offsetof(pair_sample, member))

typedef struct {
    target targets[SIDES];
    job prepare; /* only the first pair that takes a problem checks it */
    GRand *random;
    int64_t started_ns;
    int pairs;       /* started so far */
    int shared_data; /* a descriptor; see harness/data/shared_data.h */
} sampler;

/* `prepare` has the settings of the jobs. Both sides get the same CPUs, if they are to be pinned.
 */
sampler *sampler_new(const target targets[SIDES], const job *prepare, bool pins);
void sampler_free(sampler *s);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(sampler, sampler_free)

/* Since it was made. */
double sampler_seconds(const sampler *s);

/* Has a new pair time the queue's problems in random order, until sampler_seconds() reaches the
 * deadline. */
bool sample_pair(sampler *s, const GPtrArray *queue, double deadline, GError **error);

/* The open problems, except those that have had more than an equal share of the time. So a slow
 * problem cannot starve the quick ones, and gets the time that they leave. */
GPtrArray *fair_queue(const GPtrArray *all, double seconds_left);
