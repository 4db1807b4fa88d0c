/* Reduces the batches of a turn to a typical time and a mean. */
#include "harness/timing/turn.h"

#include "harness/base/clock.h"
#include "harness/base/quantile.h"
#include "harness/timing/load.h"

/* The first batch finds the other side's data in the caches, and on a busy machine other batches
 * are preempted. Both only add time, so the lower quartile is taken as the turn's time. */
bool time_turn(const stopwatch *s, turn_spec turn, figures *measured, int64_t *calls) {
    double times[MAX_BATCHES_PER_TURN], total = 0, ns;
    int batches = (int)CLAMP(turn.batches, 1, MAX_BATCHES_PER_TURN);
    int64_t done = 0;
    wait_clock waits = wait_clock_start();
    for (int64_t end = now_ns() + turn.least_ns; done < batches || now_ns() < end; done++) {
        if (!time_batch(s, turn.calls, &ns))
            return false;
        double waited = waiting_share(&waits, ns * (double)turn.calls);
        total += without_waiting(ns, waited, turn.quickest_us * 1000);
        if (done < batches)
            times[done] = ns;
    }
    /* Round the quartile down to a whole batch. Interpolation would mix in the next batch, which
     * may be a disturbed one. */
    double share = batches > 1 ? floor((batches - 1) / 4.0) / (batches - 1) : 0;
    measured->time_us = quantile(times, (size_t)batches, share) / 1000;
    measured->mean_us = total / (double)done / 1000;
    *calls = turn.calls * done;
    return true;
}
