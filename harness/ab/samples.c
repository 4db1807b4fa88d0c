/* Starts the pairs, and keeps what they measure. */
#include "harness/ab/samples.h"

#include "harness/base/clock.h"
#include "harness/data/shared_data.h"
#include "harness/timing/machine.h"

#include <unistd.h>

/* A problem's first pair is a long one (see pair_time()). If the ratio of its mean times differs
 * from the ratio of its typical times by this factor, either way, some calls stall, and more long
 * pairs follow. */
#define STALL_FACTOR 1.15
enum { LONG_PAIRS_AFTER_A_STALL = 2 };

static void samples_free(gpointer data) {
    samples *r = data;
    g_array_unref(r->pairs);
    g_free(r->failure);
    g_free(r);
}

GPtrArray *samples_array_new(void) { return g_ptr_array_new_with_free_func(samples_free); }

samples *samples_add(GPtrArray *all, const char *text, size_t index) {
    samples *r = g_new(samples, 1);
    *r = (samples){text, index, .pairs = g_array_new(false, false, sizeof(pair_sample)),
                   .best_us = {NAN, NAN}, .long_pairs = 1};
    g_ptr_array_add(all, r);
    return r;
}

double *samples_series(const samples *r, size_t offset) {
    double *values = g_new(double, r->pairs->len + 1);
    for (guint i = 0; i < r->pairs->len; i++)
        values[i] = G_STRUCT_MEMBER(double, &g_array_index(r->pairs, pair_sample, i), offset);
    return values;
}

sampler *sampler_new(const target targets[SIDES], const job *prepare, bool pins) {
    const guint32 seed[] = {(guint32)prepare->seed, (guint32)(prepare->seed >> 32)};
    sampler *s = g_new(sampler, 1);
    *s = (sampler){{targets[BASE], targets[NEW]},
                   *prepare,
                   g_rand_new_with_seed_array(seed, G_N_ELEMENTS(seed)),
                   now_ns()};
    s->prepare.kind = JOB_PREPARE;
    s->prepare.time = true;
    target *new = &s->targets[NEW];
    if (pins)
        machine_places(new->setup.threads, new->places, sizeof new->places);
    g_strlcpy(s->targets[BASE].places, new->places, sizeof new->places);
    /* The rest of the memory is left for the two workers' own. */
    s->shared_data = shared_data_create(available_memory() / 4, &new->setup.shared_data);
    s->targets[BASE].setup.shared_data = new->setup.shared_data;
    return s;
}

void sampler_free(sampler *s) {
    g_rand_free(s->random);
    close(s->shared_data);
    g_free(s);
}

double sampler_seconds(const sampler *s) {
    return (double)(now_ns() - s->started_ns) / NS_PER_SECOND;
}

static bool time_once(const sampler *s, pair *p, samples *r, GError **error) {
    /* Only the first pair computes the reference. In the others a result must not change. */
    job prepare = s->prepare;
    prepare.check &= r->pairs->len == 0;
    g_strlcpy(prepare.problem, r->problem, sizeof prepare.problem);
    pair_sample found;
    double started = sampler_seconds(s);
    if (!pair_time(p, &prepare, r->long_pairs > 0, r->best_us, &found, error))
        return false;
    found.pair = s->pairs - 1;
    found.seconds = sampler_seconds(s) - started;
    r->seconds += found.seconds;
    if (!found.is_measured) {
        r->failure = g_memdup2(&p->last, sizeof p->last);
        r->failed_side = p->last_side;
        r->is_closed = true;
        return true;
    }
    g_array_append_val(r->pairs, found);
    if (r->long_pairs > 0)
        r->long_pairs = fabs(found.mean_log_ratio - found.log_ratio) > log(STALL_FACTOR)
                            ? LONG_PAIRS_AFTER_A_STALL
                            : r->long_pairs - 1;
    return true;
}

bool sample_pair(sampler *s, const GPtrArray *queue, double deadline, GError **error) {
    g_autoptr(GPtrArray) shuffled = g_ptr_array_new();
    for (guint i = 0; i < queue->len; i++)
        g_ptr_array_insert(shuffled, g_rand_int_range(s->random, 0, (int)i + 1), queue->pdata[i]);
    g_autoptr(pair) p = pair_start(s->targets, s->random, error);
    if (!p)
        return false;
    s->pairs++;
    for (guint i = 0; i < shuffled->len && sampler_seconds(s) < deadline; i++)
        if (!time_once(s, p, shuffled->pdata[i], error))
            return false;
    return true;
}

GPtrArray *fair_queue(const GPtrArray *all, double seconds_left) {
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
            g_ptr_array_add(queue, r);
    }
    return queue;
}
