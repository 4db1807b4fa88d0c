/* Collects samples for each problem, and applies the sequential test to them. */
#include "harness/ab/scheduler.h"

#include "harness/base/clock.h"
#include "harness/base/quantile.h"
#include "harness/report/columns.h"
#include "harness/run/run.h"

/* A problem's first pair is a long one (see pair_time()). If the ratio of its mean times differs
 * from the ratio of its typical times by this factor, either way, some calls stall, and more long
 * pairs follow. */
#define STALL_FACTOR 1.15
enum { LONG_PAIRS_AFTER_A_STALL = 2 };

/* The series that are kept for a problem, each with one value for each pair. TIME_US and MEAN_US
 * are indexed by side. */
enum { LOG_RATIO, MEAN_LOG_RATIO, TIME_US, MEAN_US = TIME_US + SIDES, SERIES = MEAN_US + SIDES };

/* What has been measured of one problem. */
typedef struct {
    ab_problem *problem;
    GArray *series[SERIES]; /* of doubles */
    double best_us[SIDES];
    double seconds; /* spent on timing it so far */
    int long_pairs; /* how many of its next pairs are to be long */
    bool is_closed; /* it needs no more pairs */
} samples;

static samples *samples_new(ab_problem *e) {
    samples *r = g_new(samples, 1);
    *r = (samples){e, .best_us = {NAN, NAN}, .long_pairs = 1};
    for (int i = 0; i < SERIES; i++)
        r->series[i] = g_array_new(FALSE, FALSE, sizeof(double));
    return r;
}

static void samples_free(gpointer data) {
    samples *r = data;
    for (int i = 0; i < SERIES; i++)
        g_array_unref(r->series[i]);
    g_free(r);
}

static double *values_of(const GArray *array) { return (void *)array->data; }

static double seconds_now(void) { return (double)now_ns() / NS_PER_SECOND; }

static bool is_ruled_out(const scheduler *c, const comparison *found) {
    return rules_out(found, exp(c->test.limit));
}

/* One look of the sequential test: judges the pairs so far. Once a look has ruled out a large
 * slowdown, a later look replaces it only if it does so too, or says `slower`. That is sound
 * because the error rate is divided among all looks. */
static void look(const scheduler *c, samples *r) {
    ab_problem *e = r->problem;
    evidence found = {estimate_centre(values_of(r->series[LOG_RATIO]), e->pairs, c->test.risk),
                      estimate_centre(values_of(r->series[MEAN_LOG_RATIO]), e->pairs, c->test.risk),
                      estimate_mean_ratio(values_of(r->series[MEAN_US + BASE]),
                                          values_of(r->series[MEAN_US + NEW]), e->pairs)};
    comparison now = e->comparison;
    now.verdict = verdict_of(&c->test, found);
    now.ratio = exp(found.typical.centre);
    now.ratio_low = isinf(found.typical.low) ? NAN : exp(found.typical.low);
    now.ratio_high = isinf(found.typical.high) ? NAN : exp(found.typical.high);
    now.mean_ratio = exp(found.pooled.centre);
    now.mean_ratio_high = isnan(now.ratio_high) ? NAN : exp(found.pooled.high);
    if (now.verdict == VERDICT_SLOWER || is_ruled_out(c, &now) || !is_ruled_out(c, &e->comparison))
        e->comparison = now;
    for (int side = BASE; side < SIDES; side++)
        e->results[side].figures.time_us =
            quantile(values_of(r->series[TIME_US + side]), (size_t)e->pairs, 0.5);
    r->is_closed = e->comparison.verdict != VERDICT_INCONCLUSIVE || e->pairs >= c->test.most_pairs;
}

/* A side that passed its check may still go wrong when it is timed. */
static void record_failure(const scheduler *c, const pair *p, samples *r) {
    ab_problem *e = r->problem;
    result failed = e->results[p->last_side];
    g_autofree char *repro =
        g_strconcat(c->commands[p->last_side], " --driver=", failed.problem, NULL);
    describe_outcome(&failed, &p->last);
    failed.repro = repro;
    e->results[p->last_side] = result_copy(&failed, c->strings);
    e->comparison = gate_compare(c->gate, &e->results[BASE], &e->results[NEW]);
    e->comparison.base_failed_timing = p->last_side == BASE;
    r->is_closed = true;
}

static bool time_once(const scheduler *c, pair *p, samples *r, GError **error) {
    ab_problem *e = r->problem;
    /* Only the first pair computes the reference. In the others a result must not change. */
    job prepare = {JOB_PREPARE, .check = c->is_checked && e->pairs == 0, .time = true,
                   .cold = c->cold, .seed = c->seed};
    g_strlcpy(prepare.problem, e->results[NEW].problem, sizeof prepare.problem);
    pair_sample found;
    double started = seconds_now();
    if (!pair_time(p, &prepare, r->long_pairs > 0, r->best_us, &found, error))
        return false;
    r->seconds += seconds_now() - started;
    if (!found.is_measured) {
        record_failure(c, p, r);
        return true;
    }
    double mean_log_ratio = log(found.mean_us[NEW] / found.mean_us[BASE]);
    const double values[SERIES] = {found.log_ratio,    mean_log_ratio,      found.time_us[BASE],
                                   found.time_us[NEW], found.mean_us[BASE], found.mean_us[NEW]};
    for (int i = 0; i < SERIES; i++)
        g_array_append_val(r->series[i], values[i]);
    if (r->long_pairs > 0)
        r->long_pairs = fabs(mean_log_ratio - found.log_ratio) > log(STALL_FACTOR)
                            ? LONG_PAIRS_AFTER_A_STALL
                            : r->long_pairs - 1;
    if (is_look(&c->test, ++e->pairs))
        look(c, r);
    return true;
}

/* The open problems for the next pair, in random order. One that has had more than an equal share
 * of the time is left out, so a slow problem cannot starve the quick ones. It gets the time that
 * they leave. */
static GPtrArray *next_queue(const GPtrArray *all, double seconds_left, GRand *random) {
    double seconds = seconds_left, open = 0;
    for (guint i = 0; i < all->len; i++) {
        const samples *r = all->pdata[i];
        seconds += r->is_closed ? 0 : r->seconds;
        open += !r->is_closed;
    }
    GPtrArray *queue = g_ptr_array_new();
    for (guint i = 0; i < all->len && seconds_left > 0; i++) {
        samples *r = all->pdata[i];
        if (!r->is_closed && r->seconds < seconds / open)
            g_ptr_array_insert(queue, g_rand_int_range(random, 0, (int)queue->len + 1), r);
    }
    return queue;
}

/* The problems for which a large slowdown is not yet ruled out. Only these go on after the
 * budget. */
static GPtrArray *not_ruled_out(const scheduler *c, const GPtrArray *all) {
    GPtrArray *kept = g_ptr_array_new();
    for (guint i = 0; i < all->len; i++)
        if (!is_ruled_out(c, &((samples *)all->pdata[i])->problem->comparison))
            g_ptr_array_add(kept, all->pdata[i]);
    return kept;
}

static bool run_pairs(const scheduler *c, GPtrArray *all, GError **error) {
    const guint32 seed[] = {(guint32)c->seed, (guint32)(c->seed >> 32)};
    g_autoptr(GRand) random = g_rand_new_with_seed_array(seed, G_N_ELEMENTS(seed));
    for (double started = seconds_now();;) {
        double now = seconds_now();
        bool is_late = now >= started + c->budget;
        double deadline = started + (is_late ? c->most_seconds : c->budget);
        g_autoptr(GPtrArray) candidates = is_late ? not_ruled_out(c, all) : g_ptr_array_ref(all);
        g_autoptr(GPtrArray) queue = next_queue(candidates, deadline - now, random);
        if (queue->len == 0)
            return true;
        g_autoptr(pair) p = pair_start(c->targets, random, error);
        if (!p)
            return false;
        for (guint i = 0; i < queue->len && seconds_now() < deadline; i++)
            if (!time_once(c, p, queue->pdata[i], error))
                return false;
    }
}

static bool is_to_be_timed(const scheduler *c, const ab_problem *e) {
    problem p;
    return c->is_timed && e->comparison.verdict == VERDICT_UNTIMED &&
           problem_parse(&p, e->results[NEW].problem, NULL) &&
           can_be_timed(&p, c->targets[NEW].setup.threads);
}

bool scheduler_run(const scheduler *c, ab_problem *compared, size_t count, GError **error) {
    g_autoptr(GPtrArray) all = g_ptr_array_new_with_free_func(samples_free);
    for (ab_problem *e = compared; e < compared + count; e++) {
        e->comparison = gate_compare(c->gate, &e->results[BASE], &e->results[NEW]);
        if (is_to_be_timed(c, e))
            g_ptr_array_add(all, samples_new(e));
    }
    bool ok = run_pairs(c, all, error);
    for (guint i = 0; i < all->len; i++)
        if (!((samples *)all->pdata[i])->is_closed)
            look(c, all->pdata[i]);
    return ok;
}
