/* The timing loop of a run: warm-up, batches, and the figures that follow from them. */
#include "harness/timing/timing.h"

#include "harness/base/clock.h"
#include "harness/base/quantile.h"
#include "harness/timing/load.h"

#include <unistd.h>

enum { WARM_UP_NS = 2000000, BATCH_NS = 400000, BUDGET_NS = 20000000 };
/* The warm-up has at least two rounds, unless the first takes this long: such a call has already
 * warmed all that it can. */
enum { LONG_CALL_NS = 50000000 };
enum { MIN_BATCHES = 5, MAX_BATCHES = 41, CACHE_LINE = 64 };

/* A kernel that reads its own output (in place, or through a post-op) drifts toward infinities and
 * denormals, which are slow. So its outputs are refilled after this many calls. */
enum { MAX_CALLS_ON_OWN_OUTPUT = 4 };

const buffer *eviction_buffer(buffer_cache *memory) {
    long size = CLAMP(2 * sysconf(_SC_LEVEL3_CACHE_SIZE), 64L << 20, 1024L << 20);
    buffer *b = buffer_cache_get(memory, 0, (size_t)size, AT_START);
    /* Pages that were never written all map to one shared page of zeros, which would evict
     * nothing. */
    if (b && b->is_new)
        memset(b->data, 1, b->size);
    return b;
}

/* It reads on every thread, so that each core's private caches are emptied too. */
static void evict(const buffer *b) {
    const volatile uint8_t *bytes = b->data;
#pragma omp parallel for
    for (size_t at = 0; at < b->size; at += CACHE_LINE)
        (void)bytes[at];
}

bool time_batch(const stopwatch *s, int64_t calls, double *ns) {
    bool drifts = reads_own_output(s->tensors->plan);
    int64_t calls_per_reading = s->eviction ? 1
                                : drifts    ? MAX_CALLS_ON_OWN_OUTPUT
                                            : calls,
            total = 0;
    for (int64_t left = calls; left > 0; left -= calls_per_reading) {
        if (drifts)
            refill_outputs(s->tensors);
        if (s->eviction)
            evict(s->eviction);
        int64_t start = now_ns();
        for (int64_t i = MIN(left, calls_per_reading); i > 0; i--)
            if (s->backend->execute(s->kernel, s->reason) != QB_OK)
                return false;
        total += now_ns() - start;
    }
    *ns = (double)total / (double)calls;
    return true;
}

bool warm_up(const stopwatch *s, int64_t *calls) {
    int64_t start = now_ns();
    double quickest = INFINITY, ns;
    *calls = 1;
    for (int round = 0; now_ns() - start < (round < 2 ? LONG_CALL_NS : WARM_UP_NS); round++) {
        if (!time_batch(s, *calls, &ns))
            return false;
        quickest = MIN(quickest, MAX(ns, 1));
        *calls = s->eviction ? 1 : MIN(8 * *calls, (int64_t)ceil(BATCH_NS / quickest));
    }
    return true;
}

bool time_kernel(const stopwatch *s, figures *measured) {
    /* The load is read before the warm-up, since reading it disturbs the caches. */
    int64_t calls, start = now_ns();
    g_autoptr(load_reading) before = load_read("/proc");
    if (!warm_up(s, &calls))
        return false;
    double samples[MAX_BATCHES], waited[MAX_BATCHES], quickest = INFINITY, total = 0;
    size_t count = 0;
    wait_clock waits = wait_clock_start();
    int64_t end = now_ns() + BUDGET_NS;
    for (; count < MIN_BATCHES || (count < MAX_BATCHES && now_ns() < end); count++) {
        if (!time_batch(s, calls, &samples[count]))
            return false;
        waited[count] = waiting_share(&waits, samples[count] * (double)calls);
        quickest = fmin(quickest, samples[count]);
    }
    g_autoptr(load_reading) after = load_read("/proc");
    measured->load_pct = load_between(before, after, (double)(now_ns() - start));
    for (size_t i = 0; i < count; i++)
        total += without_waiting(samples[i], waited[i], quickest);
    double median = quantile(samples, count, 0.5);
    measured->mean_us = total / (double)count / 1000;
    measured->wait_pct = 100 * quantile(waited, count, 0.5);
    measured->time_us = median / 1000;
    measured->spread_pct =
        100 * (quantile(samples, count, 0.75) - quantile(samples, count, 0.25)) / median;
    measured->bytes = plan_bytes(s->tensors->plan);
    measured->gflops = s->tensors->plan->flops / median;
    measured->gbps = measured->bytes / median;
    return true;
}
