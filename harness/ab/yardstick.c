/* Times each problem in pairs until the budget is spent. */
#include "harness/ab/yardstick.h"

#include "harness/ab/samples.h"
#include "harness/ab/statistics.h"
#include "harness/timing/machine.h"

enum { SECONDS_PER_PROBLEM = 4, MIN_SECONDS = 30, MAX_PAIRS = 300 };

GArray *yardstick_open(const target_options *options, const char *name, const GArray *run_targets,
                       GError **error) {
    g_autoptr(GArray) targets = open_side(options, "yardstick", name, error);
    return targets && sides_match(targets, run_targets, error) ? g_steal_pointer(&targets) : NULL;
}

/* It does not stop at a narrow interval. Which of two libraries is faster can depend on a state of
 * the machine that lasts for seconds, and a short series would see only one such state. */
static bool collect(sampler *s, const GPtrArray *all, double budget, GError **error) {
    for (;;) {
        g_autoptr(GPtrArray) queue = fair_queue(all, budget - sampler_seconds(s));
        if (queue->len == 0)
            return true;
        if (!sample_pair(s, queue, budget, error))
            return false;
        for (guint i = 0; i < queue->len; i++) {
            samples *r = queue->pdata[i];
            r->is_closed |= r->pairs->len >= MAX_PAIRS;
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
    *described = (yardstick_ratio){g_intern_string(name), r.library_hash, NAN, NAN, NAN, NAN};
    return true;
}

static void record(const samples *r, yardstick_row *row) {
    if (!r->failure) {
        g_autofree double *ratios = SERIES(r, log_ratio);
        confidence_interval found = estimate_drifting_centre(ratios, (int)r->pairs->len);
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
    cpu_ticks before = cpu_ticks_now();
    if (!collect(s, all, budget, error))
        return false;
    double load_pct = others_pct_since(before);
    for (guint i = 0; i < all->len; i++) {
        const samples *r = all->pdata[i];
        record(r, &measured[r->index]);
        measured[r->index].ratio.load_pct = load_pct;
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
