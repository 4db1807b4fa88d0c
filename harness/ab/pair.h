/* A fresh process for each side, and the turns that they take. While one works the other is
 * stopped, and a coin decides each thing that one must do before the other. */
#pragma once

#include "harness/run/worker.h"

enum { BASE, NEW, SIDES };

typedef struct {
    worker *workers[SIDES];
    GRand *random;
    int awake;
    int last_side;
    outcome last; /* of the latest job, which `last_side` did */
} pair;

pair *pair_start(const target targets[SIDES], GRand *random, GError **error);
void pair_stop(pair *p);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(pair, pair_stop)

typedef struct {
    bool is_measured; /* if not, the pair's last outcome says why */
    double log_ratio;
    double time_us[SIDES], mean_us[SIDES];
} pair_sample;

/* Times the problem of a JOB_PREPARE. `best_us` is each side's best time for a call so far, or NAN;
 * it sizes the turns, and is kept up to date. A long pair takes its means over many more calls. */
bool pair_time(pair *p, const job *prepare, bool is_long, double best_us[SIDES], pair_sample *r,
               GError **error);
