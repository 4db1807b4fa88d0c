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
enum { MAX_LEVELS = 16 };

/* The variance that all series together suggest, and how many observations it counts as. */
typedef struct {
    double variance, weight;
} prior;

/* The logarithms of a series' times, split into levels. Level i begins at index starts[i]. */
typedef struct {
    size_t count;
    double *sums;   /* prefix sums: sums[i] is that of the first i values */
    double squares; /* the sum of squared deviations from the means of the levels */
    size_t levels, starts[MAX_LEVELS + 1];
} fit;

static double mean(const fit *f, size_t from, size_t to) {
    return (f->sums[to] - f->sums[from]) / (double)(to - from);
}

/* How much a split of [from, to) at `at` lowers the sum of squares. */
static double gain(const fit *f, size_t from, size_t at, size_t to) {
    double step = mean(f, at, to) - mean(f, from, at);
    return step * step * (double)(at - from) * (double)(to - at) / (double)(to - from);
}

static fit fit_new(const series *s) {
    size_t n = s->count;
    fit f = {n, g_new0(double, n + 1), .levels = 1, .starts = {0, n}};
    g_autofree double *jumps = g_new(double, n);
    for (size_t i = 1; i < n; i++)
        jumps[i - 1] = fabs(log(s->times[i] / s->times[i - 1]));
    /* For normal noise, the median jump between neighbours is 0.954 standard deviations. */
    double spike = SPIKE * quantile(jumps, n ? n - 1 : 0, 0.5) / 0.954;
    for (size_t i = 0; i < n; i++) {
        double x = log(s->times[i]);
        if (n >= 3) {
            size_t from = MIN(i ? i - 1 : 0, n - 3);
            double near[] = {s->times[from], s->times[from + 1], s->times[from + 2]};
            double usual = log(quantile(near, 3, 0.5));
            x = fabs(x - usual) > spike ? usual : x;
        }
        f.sums[i + 1] = f.sums[i] + x;
    }
    for (size_t i = 0; i < n; i++)
        f.squares += pow(mean(&f, i, i + 1) - mean(&f, 0, n), 2);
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
        if (!split_best(&f))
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

static bool every_step_is_real(const fit *f, prior shared, double chance, double least_ratio) {
    /* Each level costs one degree of freedom, and the position of each step but the tested one
     * costs two. */
    double freedom = (double)f->count - 3 * (double)f->levels + 4 + shared.weight;
    if (freedom < 1)
        return false;
    /* The pooled variance adds degrees of freedom, but may not lower the series' own variance: this
     * series may be the noisy one. */
    double variance = fmax((f->squares + shared.weight * shared.variance) / freedom,
                           fmax(f->squares / (double)(f->count - f->levels), MIN_VARIANCE));
    for (size_t i = 1; i < f->levels; i++) {
        size_t from = f->starts[i - 1], at = f->starts[i], to = f->starts[i + 1];
        /* Converts Student's t to a normal deviate, by Wallace's approximation. */
        double z = sqrt((freedom - 0.5) * log1p(gain(f, from, at, to) / variance / freedom));
        if (!(erfc(z / G_SQRT2) * (double)(f->count - 3) <= chance) ||
            fabs(mean(f, at, to) - mean(f, from, at)) < log(least_ratio))
            return false;
    }
    return true;
}

void find_steps(const series *all, size_t count, double least_ratio) {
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
    }
}
