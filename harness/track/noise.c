/* Estimates the noise between two runs from the changes of all their problems. */
#include "harness/track/noise.h"

#include "harness/base/quantile.h"
#include "harness/track/runs.h"

#define FALSE_ALARM_CHANCE 0.01
/* The quietest problems vary a tenth as much between runs as the noisiest. */
#define QUIET_SHARE 0.1
/* The stated noise counts as this many observations, so it dominates when there are few
 * problems. */
#define STATED_WEIGHT 3
/* Some problems are far noisier than most, so a slowdown must also exceed this many times the
 * second largest speed-up. The largest is left out, since it may be a real gain. */
#define TAIL_FACTOR 4
enum { ENOUGH_PROBLEMS = 10 };

/* How many deviations noise exceeds, in any of these problems, with the chance of a false alarm. */
static double deviates_for(size_t problems) {
    double z = 0;
    while (erfc(z / G_SQRT2) / 2 > FALSE_ALARM_CHANCE / (double)problems)
        z += 0.01;
    return z;
}

run_noise estimate_noise(const time_change *changes, size_t count, double stated) {
    double *sorted = g_new(double, count + 1);
    size_t timed = 0, n = 0;
    for (size_t i = 0; i < count; i++) {
        timed += isnan(changes[i].change) ? 0 : 1;
        if (!isnan(changes[i].change) && !changes[i].impl_changed)
            sorted[n++] = changes[i].change;
    }
    double common = n ? quantile(sorted, n, 0.5) : 0, centre = MIN(common, stated);
    /* Noise is symmetric and a slowdown is not, so the faster half of the problems shows the noise
     * alone. */
    double squares = 0, faster = floor((double)n / 2);
    for (size_t i = 0; i < n / 2; i++)
        squares += pow(CLAMP(centre - sorted[i], 0, stated), 2);
    double cautious = sqrt((squares + STATED_WEIGHT * stated * stated) / (faster + STATED_WEIGHT));
    double seen = n >= ENOUGH_PROBLEMS ? sqrt(squares / faster) : cautious;
    /* If all times are equal, a run is being compared with itself, and there is no noise. */
    if (n > 0 && n == timed && MAX(-sorted[0], sorted[n - 1]) < 1e-9)
        seen = 0;
    double tail = n > 1 ? TAIL_FACTOR * (centre - sorted[1]) : 0;
    g_free(sorted);
    if (timed == 0)
        return (run_noise){0};
    double quiet = QUIET_SHARE * G_SQRT2 * stated;
    double deviates = deviates_for(timed);
    return (run_noise){MAX(seen, quiet), CLAMP(common, -stated, stated), deviates,
                       CLAMP(tail, deviates * MAX(cautious, quiet), deviates * stated)};
}

void judge_change(time_change change, const run_noise *noise, double threshold, comparison *c) {
    double x = change.change, deviation = MAX(noise->deviation, change.own_noise);
    double least = MAX(noise->least, noise->deviates * change.own_noise);
    double up = MAX(noise->drift, 0), down = MAX(-noise->drift, 0);
    double low = x - up - DEVIATES_95 * deviation, high = x + down + DEVIATES_95 * deviation;
    c->ratio = exp(x);
    c->ratio_low = exp(low);
    c->ratio_high = exp(high);
    if (x > threshold && x - up > least)
        c->verdict = VERDICT_SLOWER;
    else if (x < -threshold && x + down < -least)
        c->verdict = VERDICT_FASTER;
    else
        c->verdict = low >= -threshold && high <= threshold ? VERDICT_SAME : VERDICT_INCONCLUSIVE;
}
