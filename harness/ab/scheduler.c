/* Chooses the problems of each pair, and applies the sequential test to their samples. */
#include "harness/ab/scheduler.h"

#include "harness/ab/total.h"
#include "harness/base/quantile.h"
#include "harness/report/columns.h"
#include "harness/run/run.h"

static bool is_ruled_out(const scheduler *c, const comparison *found) {
    return rules_out(found, exp(c->test.limit));
}

/* Sets the creation times of both sides, and the verdict if they overrule it. */
static void judge_creation(const scheduler *c, const samples *r, ab_problem *e, comparison *now) {
    g_autofree double *ratios = SERIES(r, create_log_ratio), *base = SERIES(r, create_us[BASE]);
    confidence_interval found = estimate_centre(ratios, e->pairs, c->test.risk);
    double base_us = quantile(base, (size_t)e->pairs, 0.5);
    now->create_ratio = exp(found.centre);
    e->results[BASE].figures.create_us = base_us;
    e->results[NEW].figures.create_us = base_us * now->create_ratio;
    if (!c->judges_creation || !is_slow_to_create(now))
        return;
    now->may_create_slowly = true;
    if (now->verdict != VERDICT_SLOWER)
        now->verdict = found.low > 0 ? VERDICT_SLOWER : VERDICT_INCONCLUSIVE;
}

/* One look of the sequential test: judges the pairs so far. Once a look has ruled out a large
 * slowdown, a later look replaces it only if it does so too, or says `slower`. That is sound
 * because the error rate is divided among all looks. */
static void look(const scheduler *c, const samples *r, ab_problem *e) {
    g_autofree double *typical = SERIES(r, log_ratio), *mean = SERIES(r, mean_log_ratio);
    g_autofree double *base = SERIES(r, mean_us[BASE]), *new = SERIES(r, mean_us[NEW]);
    evidence found = {estimate_centre(typical, e->pairs, c->test.risk),
                      estimate_centre(mean, e->pairs, c->test.risk),
                      estimate_mean_ratio(base, new, e->pairs)};
    comparison now = compare_results(&e->results[BASE], &e->results[NEW]);
    double times_us[SIDES];
    now.verdict = verdict_of(&c->test, found);
    now.ratio = typical_times(r, times_us);
    now.ratio_low = isinf(found.typical.low) ? NAN : exp(found.typical.low);
    now.ratio_high = isinf(found.typical.high) ? NAN : exp(found.typical.high);
    now.mean_ratio = exp(found.pooled.centre);
    now.mean_ratio_high = isnan(now.ratio_high) ? NAN : exp(found.pooled.high);
    judge_creation(c, r, e, &now);
    /* The total is made of the latest estimates, and the rows are to add up to it. */
    if (!c->gates_total && now.verdict != VERDICT_SLOWER && !is_ruled_out(c, &now) &&
        is_ruled_out(c, &e->comparison))
        return;
    e->comparison = now;
    for (int side = BASE; side < SIDES; side++)
        e->results[side].figures.time_us = times_us[side];
}

/* A side that passed its check may still go wrong when it is timed. */
static void record_failure(const scheduler *c, const samples *r, ab_problem *e) {
    result failed = e->results[r->failed_side];
    g_autofree char *repro =
        g_strconcat(c->commands[r->failed_side], " --driver=", failed.problem, NULL);
    describe_outcome(&failed, r->failure);
    failed.repro = repro;
    e->results[r->failed_side] = result_copy(&failed, c->strings);
    e->comparison = gate_compare(c->gate, &e->results[BASE], &e->results[NEW]);
    e->comparison.base_failed_timing = r->failed_side == BASE;
}

/* The problems for which a large slowdown is not yet ruled out. Only these go on after the
 * budget. */
static GPtrArray *not_ruled_out(const scheduler *c, const GPtrArray *all,
                                const ab_problem *compared) {
    GPtrArray *kept = g_ptr_array_new();
    for (guint i = 0; i < all->len; i++)
        if (!is_ruled_out(c, &compared[((samples *)all->pdata[i])->index].comparison))
            g_ptr_array_add(kept, all->pdata[i]);
    return kept;
}

/* Times each problem until it has a verdict. */
static bool time_each(const scheduler *c, sampler *s, GPtrArray *all, ab_problem *compared,
                      GError **error) {
    for (;;) {
        double now = sampler_seconds(s), deadline = now < c->budget ? c->budget : c->most_seconds;
        g_autoptr(GPtrArray) candidates =
            now < c->budget ? g_ptr_array_ref(all) : not_ruled_out(c, all, compared);
        g_autoptr(GPtrArray) queue = fair_queue(candidates, deadline - now);
        if (queue->len == 0)
            return true;
        if (!sample_pair(s, queue, deadline, error))
            return false;
        for (guint i = 0; i < queue->len; i++) {
            samples *r = queue->pdata[i];
            ab_problem *e = &compared[r->index];
            if (e->pairs == (int)r->pairs->len || !is_look(&c->test, ++e->pairs))
                continue;
            look(c, r, e);
            r->is_closed =
                e->comparison.verdict != VERDICT_INCONCLUSIVE || e->pairs >= c->test.most_pairs;
        }
    }
}

/* The problems that seem to have changed, and have too few pairs for a verdict of their own. */
static GPtrArray *unconfirmed(const scheduler *c, const GPtrArray *all) {
    GPtrArray *queue = g_ptr_array_new();
    for (guint i = 0; i < all->len; i++) {
        samples *r = all->pdata[i];
        double times_us[SIDES];
        if (!r->failure && (int)r->pairs->len < c->test.least_pairs &&
            fabs(log(typical_times(r, times_us))) > c->test.threshold)
            g_ptr_array_add(queue, r);
    }
    return queue;
}

/* Times until the total is settled, and then confirms the changes of single problems. After the
 * budget, a total that decides the gate is enough. */
static bool time_total(const scheduler *c, sampler *s, const GPtrArray *all, GError **error) {
    for (bool is_settled = false, was_late = false;;) {
        double now = sampler_seconds(s);
        bool is_late = now >= c->budget;
        if (is_settled || is_look(&c->test, s->pairs) || is_late != was_late) {
            total_time total = estimate_total(all, &c->test);
            if (is_late && (total.holds || total.verdict == VERDICT_SLOWER))
                return true;
            is_settled = total_is_settled(&total, &c->test);
        }
        was_late = is_late;
        g_autoptr(GPtrArray) queue = is_settled ? unconfirmed(c, all) : total_queue(all, &c->test);
        if (queue->len == 0 || now >= c->most_seconds)
            return true;
        if (!sample_pair(s, queue, is_late ? c->most_seconds : c->budget, error))
            return false;
    }
}

static bool is_to_be_timed(const scheduler *c, const ab_problem *e) {
    problem p;
    return c->is_timed && e->comparison.verdict == VERDICT_UNTIMED &&
           problem_parse(&p, e->results[NEW].problem, NULL) &&
           can_be_timed(&p, c->targets[NEW].setup.threads);
}

bool scheduler_run(const scheduler *c, ab_problem *compared, size_t count, total_time *total,
                   GError **error) {
    g_autoptr(GPtrArray) all = samples_array_new();
    bool has_calls = false;
    for (size_t i = 0; i < count; i++) {
        ab_problem *e = &compared[i];
        double calls = e->results[NEW].calls;
        e->comparison = gate_compare(c->gate, &e->results[BASE], &e->results[NEW]);
        if (!is_to_be_timed(c, e))
            continue;
        samples_add(all, e->results[NEW].problem, i)->calls = calls > 0 ? calls : c->gates_total;
        has_calls |= calls > 0 || c->gates_total;
    }
    g_autoptr(sampler) s = sampler_new(
        c->targets, &(job){.check = c->is_checked, .cold = c->cold, .seed = c->seed}, c->pin);
    bool ok = c->gates_total ? time_total(c, s, all, error) : time_each(c, s, all, compared, error);
    for (guint i = 0; i < all->len; i++) {
        const samples *r = all->pdata[i];
        ab_problem *e = &compared[r->index];
        e->pairs = (int)r->pairs->len;
        if (r->failure)
            record_failure(c, r, e);
        else if (!r->is_closed)
            look(c, r, e);
    }
    *total = has_calls ? estimate_total(all, &c->test) : NO_TOTAL;
    return ok;
}
