/* Times one problem in one pair: rounds of short turns for the typical call, and then longer
 * stretches for the mean. */
#include "harness/ab/pair.h"

#include "harness/ab/statistics.h"
#include "harness/base/clock.h"
#include "harness/base/quantile.h"

/* A batch is long enough for the clock, and far shorter than the kernel's time slice, so most
 * batches go undisturbed even on a busy machine. A call of LONG_CALL_US or more is too long for
 * that, and is a turn by itself. */
enum { BATCH_US = 20, TURN_US = 600, MIN_BATCHES = 3, LONG_CALL_US = 3000 };

/* In a round, each side takes one turn. The rounds get more time while the turns are disturbed. */
enum { ROUNDS = 12, ROUNDS_MS = 25, DISTURBED_ROUNDS_MS = 100 };
_Static_assert((int)ROUNDS <= MAX_ROUNDS, "the times of all rounds fit their arrays");

/* Mean times come from unbroken stretches of calls, which the sides take in turns until each has
 * had MEAN_MS. In a long pair each has LONG_MEAN_MS, and goes on until it has made LONG_MEAN_CALLS
 * calls or had MAX_MEAN_MS. */
enum { STRETCH_MS = 4, MEAN_MS = 8, LONG_MEAN_MS = 150, LONG_MEAN_CALLS = 32, MAX_MEAN_MS = 2000 };

typedef struct {
    double us; /* the time inside the calls */
    int64_t calls, spent_ns;
} call_total;

static int random_side(pair *p) { return g_rand_boolean(p->random) ? NEW : BASE; }

GArray *open_side(const target_options *options, const char *flag, const char *name,
                  GError **error) {
    target_options chosen = target_side(options, name);
    g_autoptr(GArray) targets = targets_from(&chosen, error);
    if (targets && probe_targets(targets, 0, error))
        return g_steal_pointer(&targets);
    g_prefix_error(error, "--%s: ", flag);
    return NULL;
}

bool sides_match(const GArray *base, const GArray *new, GError **error) {
    bool match = base->len == new->len;
    for (guint i = 0; match && i < base->len; i++)
        match = strcmp(g_array_index(base, target, i).setup.isa.text,
                       g_array_index(new, target, i).setup.isa.text) == 0;
    return match || fail(error, "the two sides offer different ISAs; name them in --isa");
}

pair *pair_start(const target targets[SIDES], GRand *random, GError **error) {
    g_autoptr(pair) p = g_new0(pair, 1);
    p->random = random;
    for (int i = 0, side = random_side(p); i < SIDES; i++, side = !side) {
        if (i > 0)
            worker_pause(p->workers[p->awake]);
        p->workers[p->awake = side] = worker_start(&targets[side], error);
        if (!p->workers[side])
            return NULL;
    }
    return g_steal_pointer(&p);
}

void pair_stop(pair *p) {
    g_clear_pointer(&p->workers[p->awake], worker_stop);
    g_clear_pointer(&p->workers[!p->awake], worker_stop);
    g_free(p);
}

static bool run_on_side(pair *p, int side, const job *j, GError **error) {
    if (side != p->awake) {
        worker_pause(p->workers[p->awake]);
        worker_resume(p->workers[p->awake = side]);
    }
    p->last_side = side;
    return worker_do(p->workers[side], j, &p->last, error);
}

static bool went_well(const pair *p) {
    return p->last.status == STATUS_TIMED || p->last.status == STATUS_PASS;
}

/* Sides that are within a factor of two get the same batch size and count, since those affect the
 * measured time. */
static void size_turn(job *j, const double best_us[SIDES], int side) {
    double slower = fmax(best_us[BASE], best_us[NEW]);
    double call_us = slower < 2 * best_us[side] ? slower : best_us[side];
    bool is_short = !j->cold && call_us < LONG_CALL_US;
    j->turn.calls = is_short ? (int64_t)ceil(BATCH_US / call_us) : 1;
    j->turn.batches =
        is_short ? (int64_t)fmax(TURN_US / (call_us * (double)j->turn.calls), MIN_BATCHES) : 1;
    j->turn.quickest_us = best_us[side];
}

/* This rule treats both sides alike and uses only this pair's times, so it cannot bias the test. */
static bool wants_round(double times[SIDES][MAX_ROUNDS], int rounds, int64_t spent_ns) {
    bool is_clear = best_is_confirmed(times[BASE], rounds) && best_is_confirmed(times[NEW], rounds);
    return rounds < 2 ||
           (rounds < ROUNDS && spent_ns < (is_clear ? ROUNDS_MS : DISTURBED_ROUNDS_MS) * NS_PER_MS);
}

static bool take_turn(pair *p, int side, const job *j, call_total *total, GError **error) {
    int64_t started = now_ns();
    if (!run_on_side(p, side, j, error))
        return false;
    /* Only turns of one batch count for the mean. In a turn of short batches, waking up would weigh
     * too much. */
    if (j->turn.batches == 1) {
        total->us += p->last.figures.mean_us * (double)p->last.calls;
        total->calls += p->last.calls;
        total->spent_ns += now_ns() - started;
    }
    return true;
}

static bool wants_stretch(const call_total *total, bool is_long) {
    int64_t ms = total->spent_ns / NS_PER_MS;
    return is_long ? ms < LONG_MEAN_MS || (total->calls < LONG_MEAN_CALLS && ms < MAX_MEAN_MS)
                   : ms < MEAN_MS;
}

static bool take_stretches(pair *p, job j, bool is_long, const double best_us[SIDES],
                           call_total totals[SIDES], GError **error) {
    j.turn.least_ns = STRETCH_MS * NS_PER_MS;
    for (int side = random_side(p); went_well(p) && (wants_stretch(&totals[BASE], is_long) ||
                                                     wants_stretch(&totals[NEW], is_long));
         side = !side) {
        size_turn(&j, best_us, side);
        j.turn.batches = 1;
        if (wants_stretch(&totals[side], is_long) && !take_turn(p, side, &j, &totals[side], error))
            return false;
    }
    return true;
}

bool pair_time(pair *p, const job *prepare, bool is_long, double best_us[SIDES], pair_sample *r,
               GError **error) {
    *r = (pair_sample){0};
    for (int i = 0, side = random_side(p); i < SIDES; i++, side = !side) {
        if (!run_on_side(p, side, prepare, error))
            return false;
        if (!went_well(p))
            return true;
        r->create_us[side] = fmax(p->last.figures.create_us, 1e-3);
    }

    job j = {.kind = JOB_TURN, .cold = prepare->cold};
    double times[SIDES][MAX_ROUNDS];
    call_total totals[SIDES] = {0};
    int rounds = 0, side = random_side(p);
    for (int64_t started = now_ns(); wants_round(times, rounds, now_ns() - started); rounds++) {
        const double known_us[SIDES] = {best_us[BASE], best_us[NEW]};
        for (int i = 0; i < SIDES; i++, side = !side) {
            size_turn(&j, known_us, side);
            if (!take_turn(p, side, &j, &totals[side], error))
                return false;
            if (!went_well(p))
                return true;
            times[side][rounds] = fmax(p->last.figures.time_us, 1e-3);
            best_us[side] = fmin(best_us[side], times[side][rounds]);
        }
    }
    if (!take_stretches(p, j, is_long, best_us, totals, error))
        return false;
    /* A known issue that shows here has shown in the check too, where the gate has weighed it. */
    j.kind = JOB_JUDGE;
    r->is_measured = went_well(p);
    for (int i = 0; i < SIDES && r->is_measured; i++) {
        if (!run_on_side(p, i ? !p->awake : p->awake, &j, error))
            return false;
        r->is_measured = !status_is_wrong(p->last.status);
    }
    r->log_ratio = pair_log_ratio(times[BASE], times[NEW], rounds);
    for (side = BASE; side < SIDES; side++) {
        r->time_us[side] = quantile(times[side], (size_t)rounds, 0.25);
        r->mean_us[side] = fmax(totals[side].us / (double)totals[side].calls, 1e-3);
    }
    r->mean_log_ratio = log(r->mean_us[NEW] / r->mean_us[BASE]);
    r->create_log_ratio = log(r->create_us[NEW] / r->create_us[BASE]);
    return true;
}
