/* A pair is a fresh worker process for each side. The two take turns, and while one runs the other
 * is suspended. Wherever one must go first, chance decides, so that neither side is favoured. */
#pragma once

#include "harness/run/worker.h"

enum { BASE, NEW, SIDES };

typedef struct {
    worker *workers[SIDES];
    GRand *random;
    int awake; /* the side that is not suspended */
    int last_side;
    outcome last; /* of the latest job, which ran on `last_side` */
} pair;

/* The targets of a side: the library or backend `name`, which the option `flag` gave. A worker is
 * started on each, so that a bad one fails before any problem runs. */
GArray *open_side(const target_options *options, const char *flag, const char *name,
                  GError **error);
bool sides_match(const GArray *base, const GArray *new, GError **error);

pair *pair_start(const target targets[SIDES], GRand *random, GError **error);
void pair_stop(pair *p);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(pair, pair_stop)

/* What one pair measured for one problem. */
typedef struct {
    bool is_measured; /* if not, the pair's `last` outcome says why */
    /* log(new / base) of a typical call, of the mean call, and of the kernel's creation. */
    double log_ratio, mean_log_ratio, create_log_ratio;
    double time_us[SIDES], mean_us[SIDES], create_us[SIDES];
    /* For the caller: the pair's number, and how long it spent on the problem. */
    int pair;
    double seconds;
} pair_sample;

/* Times the problem of a JOB_PREPARE on both sides, and has the last results judged. `best_us` is
 * each side's best time for a call so far, or NAN; it sizes the turns, and is updated. A long pair
 * takes its mean times over many more calls, to catch rare stalls. */
bool pair_time(pair *p, const job *prepare, bool is_long, double best_us[SIDES], pair_sample *r,
               GError **error);
