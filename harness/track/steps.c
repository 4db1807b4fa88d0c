/* Binary segmentation of the logarithms of times, with a t-test for each step. */
#include "harness/track/steps.h"

#include "harness/base/quantile.h"
#include "harness/track/runs.h"

#include <string.h>

#define FALSE_STEP_CHANCE 0.01
/* A time that is this many standard deviations from the median of itself and its two neighbours is
 * a spike, and is replaced by that median. */
#define SPIKE 4.0
/* A floor on the noise: no machine repeats a time to better than 0.2%. */
#define MIN_VARIANCE (0.002 * 0.002)
/* Known deviations count as this many observations of the noise. */
enum { MAX_LEVELS = 16, KNOWN_WEIGHT = 10 };

/* The variance that all series together suggest, and how many observations it counts as. */
typedef struct {
    double variance, weight;
} prior;

/* The logarithms of a series' times, split into levels. Level i begins at index starts[i]. A value
 * with a known deviation is weighted by its inverse square, so that the variance should be 1. */
typedef struct {
    const time_series *series;
    size_t count;
    double *sums, *weights; /* prefix sums: sums[i] is that of the first i values */
    double squares;         /* the sum of squared deviations from the means of the levels */
    size_t levels, starts[MAX_LEVELS + 1];
} fit;

static double weight(const fit *f, size_t from, size_t to) {
    return f->weights[to] - f->weights[from];
}

static double mean(const fit *f, size_t from, size_t to) {
    return (f->sums[to] - f->sums[from]) / weight(f, from, to);
}

/* How much a split of [from, to) at `at` lowers the sum of squares. */
static double gain(const fit *f, size_t from, size_t at, size_t to) {
    double step = mean(f, at, to) - mean(f, from, at);
    return step * step * weight(f, from, at) * weight(f, at, to) / weight(f, from, to);
}

/* Replaces the spikes among the values by the median of three. With `peaks_only`, it leaves alone
 * the dips and the two ends. */
static void flatten(double *x, size_t n, double spike, bool peaks_only) {
    g_autofree double *old = g_memdup2(x, n * sizeof *x);
    for (size_t i = 0; n >= 3 && i < n; i++) {
        size_t from = MIN(i ? i - 1 : 0, n - 3);
        double near[] = {old[from], old[from + 1], old[from + 2]}, usual = quantile(near, 3, 0.5);
        if (peaks_only ? i == from + 1 && x[i] - usual > spike : fabs(x[i] - usual) > spike)
            x[i] = usual;
    }
}

static fit fit_new(const time_series *s) {
    size_t n = s->count;
    fit f = {s, n, g_new0(double, n + 1), g_new0(double, n + 1), .levels = 1, .starts = {0, n}};
    g_autofree double *x = g_new(double, n), *jumps = g_new(double, n);
    for (size_t i = 0; i < n; i++)
        x[i] = log(s->times[i]);
    for (size_t i = 1; i < n; i++)
        jumps[i - 1] = fabs(x[i] - x[i - 1]);
    /* For normal noise, the median jump between neighbours is 0.954 standard deviations. */
    double spike = SPIKE * quantile(jumps, n ? n - 1 : 0, 0.5) / 0.954;
    /* Disturbances only add time. If peaks did not go first, a sound time between two of them would
     * be taken for the spike. */
    flatten(x, n, spike, true);
    flatten(x, n, spike, false);
    for (size_t i = 0; i < n; i++) {
        double w = s->deviations ? pow(s->deviations[i], -2) : 1;
        f.weights[i + 1] = f.weights[i] + w;
        f.sums[i + 1] = f.sums[i] + w * x[i];
    }
    for (size_t i = 0; i < n; i++)
        f.squares += weight(&f, i, i + 1) * pow(mean(&f, i, i + 1) - mean(&f, 0, n), 2);
    return f;
}

/* Makes the split that lowers the sum of squares most. False if no level can be split. */
static bool split_best(fit *f) {
    double best = -1;
    size_t level = 0, where = 0;
    for (size_t i = 0; i < f->levels && f->levels < MAX_LEVELS; i++) {
        size_t from = f->starts[i], to = f->starts[i + 1];
        for (size_t at = from + MIN_RUNS_PER_LEVEL; at + MIN_RUNS_PER_LEVEL <= to; at++)
            if (gain(f, from, at, to) > best) {
                best = gain(f, from, at, to);
                level = i + 1;
                where = at;
            }
    }
    if (best < 0)
        return false;
    memmove(f->starts + level + 1, f->starts + level, (++f->levels - level) * sizeof *f->starts);
    f->starts[level] = where;
    f->squares = MAX(f->squares - best, 0);
    return true;
}

/* The variance of the logarithm of a sample variance with this many degrees of freedom. */
static double log_variance_spread(double freedom) { return 2 / freedom * (1 + 1 / freedom); }

/* Pools the series' variances. The less they differ beyond what chance explains, the more weight
 * the pooled value gets. */
static prior shared_noise(const fit *fits, size_t count) {
    double n = 0, sum = 0, squares = 0, expected = 0, freedom = 0;
    for (size_t i = 0; i < count; i++) {
        fit f = fits[i];
        if (f.series->deviations || !split_best(&f))
            continue;
        /* Choosing the best split costs about two more degrees of freedom. */
        double own = MAX((double)f.count - 4, 1);
        double x = log(MAX(f.squares / own, MIN_VARIANCE)) + 1 / own;
        n++;
        sum += x;
        squares += x * x;
        expected += log_variance_spread(own);
        freedom += own;
    }
    if (n < 5)
        return (prior){0, 0};
    double excess = (squares - sum * sum / n) / (n - 1) - expected / n;
    /* The weight is capped, because noise that hits all problems of a run at once makes the series
     * dependent. */
    return (prior){exp(sum / n), MIN(2 / MAX(excess, 1e-9), MIN(2 * freedom / n, n))};
}

/* Whether most times of a level, as they were measured, are nearer to it than to the level `other`.
 * Otherwise one outlier could carry a sound neighbour along. A time that is within its known
 * deviation of `other` shows nothing. */
static bool is_borne_out(const fit *f, size_t from, size_t to, double other) {
    const time_series *s = f->series;
    double size = mean(f, from, to) - other;
    size_t near = 0;
    for (size_t i = from; i < to; i++)
        near += (log(s->times[i]) - other) * copysign(1, size) >
                fmax(fabs(size) / 2, s->deviations ? s->deviations[i] : 0);
    return 2 * near > to - from;
}

static bool every_step_is_real(const fit *f, prior shared, double chance, double least_ratio) {
    double least_variance = f->series->deviations ? 1 : MIN_VARIANCE;
    if (f->series->deviations)
        shared = (prior){1, KNOWN_WEIGHT};
    /* Each level costs one degree of freedom, and the position of each step but the tested one
     * costs two. */
    double freedom = (double)f->count - 3 * (double)f->levels + 4 + shared.weight;
    if (freedom < 1)
        return false;
    /* The pooled variance adds degrees of freedom, but may not lower the series' own variance: this
     * series may be the noisy one. */
    double variance = fmax((f->squares + shared.weight * shared.variance) / freedom,
                           fmax(f->squares / (double)(f->count - f->levels), least_variance));
    for (size_t i = 1; i < f->levels; i++) {
        size_t from = f->starts[i - 1], at = f->starts[i], to = f->starts[i + 1];
        /* Converts Student's t to a normal deviate, by Wallace's approximation. */
        double z = sqrt((freedom - 0.5) * log1p(gain(f, from, at, to) / variance / freedom));
        double before = mean(f, from, at), after = mean(f, at, to);
        if (!(erfc(z / G_SQRT2) * (double)(f->count - 3) <= chance) ||
            fabs(after - before) < log(least_ratio) || !is_borne_out(f, from, at, after) ||
            !is_borne_out(f, at, to, before))
            return false;
    }
    return true;
}

void find_steps(const time_series *all, size_t count, double least_ratio) {
    g_autofree fit *fits = g_new(fit, count);
    for (size_t i = 0; i < count; i++)
        fits[i] = fit_new(&all[i]);
    prior shared = shared_noise(fits, count);
    for (size_t i = 0; i < count; i++) {
        /* Splitting goes on after a fit is rejected: a step that is not yet fitted inflates the
         * variance, and can hide the steps that are. The finest fit that passes is kept. */
        fit kept = fits[i];
        while (split_best(&fits[i]))
            if (every_step_is_real(&fits[i], shared, FALSE_STEP_CHANCE / (double)count,
                                   least_ratio))
                kept = fits[i];
        for (size_t level = 0; level < kept.levels; level++)
            for (size_t at = kept.starts[level]; at < kept.starts[level + 1]; at++)
                all[i].levels[at] = exp(mean(&kept, kept.starts[level], kept.starts[level + 1]));
        g_free(kept.sums);
        g_free(kept.weights);
    }
}
