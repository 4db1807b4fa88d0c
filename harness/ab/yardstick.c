/* Times each problem in pairs until its ratio is precise enough, or the budget is spent. */
#include "harness/ab/yardstick.h"

#include "harness/ab/samples.h"
#include "harness/ab/statistics.h"

enum { SECONDS_PER_PROBLEM = 4, MIN_SECONDS = 20, MIN_PAIRS = 12, MAX_PAIRS = 100 };

/* Each end of the interval is wrong with this chance. A problem is done once both ends are this
 * close to its estimate, so that two runs can tell a change of 5%. */
#define RISK 0.025
#define PRECISION 0.015

GArray *yardstick_open(const target_options *options, const char *name, const GArray *run_targets,
                       GError **error) {
    g_autoptr(GArray) targets = open_side(options, "yardstick", name, error);
    return targets && sides_match(targets, run_targets, error) ? g_steal_pointer(&targets) : NULL;
}

static confidence_interval interval_of(const samples *r) {
    g_autofree double *ratios = SERIES(r, log_ratio);
    return estimate_centre(ratios, (int)r->pairs->len, RISK);
}

static bool collect(sampler *s, const GPtrArray *all, double budget, GError **error) {
    for (;;) {
        g_autoptr(GPtrArray) queue = fair_queue(all, budget - sampler_seconds(s));
        if (queue->len == 0)
            return true;
        if (!sample_pair(s, queue, budget, error))
            return false;
        for (guint i = 0; i < queue->len; i++) {
            samples *r = queue->pdata[i];
            confidence_interval found = interval_of(r);
            r->is_closed |= r->pairs->len >= MAX_PAIRS ||
                            (r->pairs->len >= MIN_PAIRS && found.high - found.low <= 2 * PRECISION);
        }
    }
}

/* The yardstick's name and hash, without a ratio. */
static bool describe(const target *t, yardstick_ratio *described, GError **error) {
    g_autoptr(worker) w = worker_start(t, error);
    if (!w)
        return false;
    result r = result_new();
    describe_target(&r, t, worker_backend_info(w));
    g_autofree char *name = g_strconcat(r.backend, " ", r.library, NULL);
    *described = (yardstick_ratio){g_intern_string(name), r.library_hash, NAN, NAN, NAN};
    return true;
}

static void record(const samples *r, yardstick_row *row) {
    if (!r->failure) {
        confidence_interval found = interval_of(r);
        row->ratio.ratio = exp(found.centre);
        row->ratio.low = isinf(found.low) ? NAN : exp(found.low);
        row->ratio.high = isinf(found.high) ? NAN : exp(found.high);
    } else if (r->failed_side == NEW) {
        g_autofree char *reason =
            g_strconcat(r->failure->reason, "\nthis was against the --yardstick", NULL);
        row->status = r->failure->status;
        row->reason = g_intern_string(reason);
    }
}

static bool measure_target(const workload *work, const target sides[SIDES], double budget,
                           yardstick_row *measured, GError **error) {
    yardstick_ratio described;
    if (!describe(&sides[BASE], &described, error))
        return false;
    g_autoptr(GPtrArray) all = samples_array_new();
    for (size_t i = 0; i < work->problems->entries->len; i++) {
        problem p;
        const char *text = list_at(work->problems, i)->text;
        measured[i] = (yardstick_row){described};
        if (problem_parse(&p, text, NULL) && can_be_timed(&p, sides[NEW].setup.threads))
            samples_add(all, text, i);
    }
    /* The run itself checks the problems, and has chosen the CPUs. */
    g_autoptr(sampler) s = sampler_new(sides, work->job_template, false);
    s->prepare.check = false;
    if (!collect(s, all, budget, error))
        return false;
    for (guint i = 0; i < all->len; i++) {
        const samples *r = all->pdata[i];
        record(r, &measured[r->index]);
    }
    return true;
}

yardstick_row *yardstick_measure(const run_spec *spec, const GArray *yardsticks, double budget,
                                 GError **error) {
    size_t count = spec->work.problems->entries->len, rows = count * spec->targets->len;
    g_autofree yardstick_row *measured = g_new(yardstick_row, rows + 1);
    if (budget == 0)
        budget = fmax((double)rows * SECONDS_PER_PROBLEM, MIN_SECONDS);
    for (guint i = 0; i < spec->targets->len; i++) {
        const target sides[SIDES] = {g_array_index(yardsticks, target, i),
                                     g_array_index(spec->targets, target, i)};
        if (!measure_target(&spec->work, sides, budget / spec->targets->len, measured + i * count,
                            error))
            return NULL;
    }
    return g_steal_pointer(&measured);
}
