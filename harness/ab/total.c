/* Estimates the total's ratio with its interval, and says where more pairs would help. */
#include "harness/ab/total.h"

#include "harness/base/quantile.h"

/* The typical call's error is that of a mean without this share of the pairs at either end, which
 * is about as precise as the Hodges-Lehmann estimate, and as little moved by a disturbed pair. */
#define TRIMMED 0.2

/* Each end of an interval is wrong with a chance of 1 in 200. */
#define DEVIATE 2.576

/* A problem needs this many pairs to show how noisy it is. Even then it may have been lucky, so
 * none is taken to be quieter than this. */
enum { MIN_PAIRS = 4 };
#define MIN_NOISE 0.01

/* A pair takes the problems whose gain is within this factor of the best. The gain falls with the
 * square of the number of pairs, so each problem gets at most twice its ideal number. */
enum { GAIN_FACTOR = 4 };

static bool counts(const samples *r) { return r->calls > 0 && !r->failure; }

static double median_of(const samples *r, size_t offset) {
    g_autofree double *values = samples_series(r, offset);
    return quantile(values, r->pairs->len, 0.5);
}

double typical_times(const samples *r, double times_us[SIDES]) {
    g_autofree double *ratios = SERIES(r, log_ratio);
    double ratio = exp(estimate_centre(ratios, (int)r->pairs->len, 0).centre);
    double middle = sqrt(median_of(r, offsetof(pair_sample, time_us[BASE])) *
                         median_of(r, offsetof(pair_sample, time_us[NEW])));
    times_us[BASE] = middle / sqrt(ratio);
    times_us[NEW] = middle * sqrt(ratio);
    return ratio;
}

/* Replaces each value by its share in the error of the values' trimmed mean, as in Yuen's test: the
 * extreme values are pulled in to the nearest that is kept, and the deviations from their mean are
 * divided by the number kept. */
static void to_errors(double *values, size_t count, double trimmed) {
    size_t cut = (size_t)(trimmed * (double)count);
    g_autofree double *sorted = g_memdup2(values, count * sizeof *values);
    quantile(sorted, count, 0);
    double mean = 0, kept = (double)(count - 2 * cut);
    for (size_t i = 0; i < count; i++) {
        values[i] = CLAMP(values[i], sorted[cut], sorted[count - 1 - cut]);
        mean += values[i] / (double)count;
    }
    for (size_t i = 0; i < count; i++)
        values[i] = (values[i] - mean) / sqrt(kept * (kept - 1));
}

/* One problem's part in the total, for the typical call or for the mean. */
typedef struct {
    const samples *samples;
    double us[SIDES]; /* of all its calls */
    /* For each of its pairs, the relative errors that it adds to the ratio and to both times. */
    double *ratio_errors, *size_errors;
} term;

static void term_clear(gpointer data) {
    g_free(((term *)data)->ratio_errors);
    g_free(((term *)data)->size_errors);
}

static term term_of(const samples *r, bool of_means) {
    size_t count = r->pairs->len;
    term t = {r, .ratio_errors = SERIES(r, log_ratio), g_new(double, count + 1)};
    const pair_sample *pairs = (const void *)r->pairs->data;
    if (!of_means)
        typical_times(r, t.us);
    for (size_t i = 0; of_means && i < count; i++)
        for (int side = BASE; side < SIDES; side++)
            t.us[side] += pairs[i].mean_us[side] / (double)count;
    for (size_t i = 0; i < count; i++) {
        const double *us = of_means ? pairs[i].mean_us : pairs[i].time_us;
        t.size_errors[i] = us[BASE] / t.us[BASE];
        if (of_means)
            t.ratio_errors[i] = us[NEW] / t.us[NEW] - t.size_errors[i];
    }
    /* A mean is not trimmed, since a rare stall must have its full weight there. */
    to_errors(t.ratio_errors, count, of_means ? 0 : TRIMMED);
    to_errors(t.size_errors, count, of_means ? 0 : TRIMMED);
    t.us[BASE] *= r->calls;
    t.us[NEW] *= r->calls;
    return t;
}

/* The terms of the problems that have been timed. Their times are added to `us`. */
static GArray *terms_of(const GPtrArray *all, bool of_means, double us[SIDES]) {
    GArray *terms = g_array_new(false, false, sizeof(term));
    g_array_set_clear_func(terms, term_clear);
    for (guint i = 0; i < all->len; i++) {
        const samples *r = all->pdata[i];
        if (!counts(r) || r->pairs->len == 0)
            continue;
        term t = term_of(r, of_means);
        us[BASE] += t.us[BASE];
        us[NEW] += t.us[NEW];
        g_array_append_val(terms, t);
    }
    return terms;
}

/* What the term's pair `i` adds to the error of the total's log ratio. An error in the size of both
 * times matters as far as the problem's ratio differs from the total's. */
static double error_of(const term *t, guint i, const double us[SIDES]) {
    double new_share = t->us[NEW] / us[NEW], base_share = t->us[BASE] / us[BASE];
    return new_share * t->ratio_errors[i] + (new_share - base_share) * t->size_errors[i];
}

static double variance_of(const term *t, const double us[SIDES]) {
    double variance = 0;
    for (guint i = 0; i < t->samples->pairs->len; i++)
        variance += pow(error_of(t, i, us), 2);
    return variance;
}

/* The problems of one pair share its processes, and so may err together. So their errors are added
 * up within each pair, and only the pairs are taken to be independent. */
static confidence_interval interval_of(const GArray *terms, const double us[SIDES],
                                       double trimmed) {
    g_autoptr(GArray) by_pair = g_array_new(false, true, sizeof(double));
    double apart = 0, together = 0, pairs = 0;
    for (const term *t = (void *)terms->data; t < (term *)(void *)terms->data + terms->len; t++) {
        const GArray *own = t->samples->pairs;
        for (guint i = 0; i < own->len; i++) {
            guint pair_index = (guint)g_array_index(own, pair_sample, i).pair;
            g_array_set_size(by_pair, MAX(by_pair->len, pair_index + 1));
            g_array_index(by_pair, double, pair_index) += error_of(t, i, us);
        }
        double variance = variance_of(t, us);
        apart += variance;
        pairs += variance * own->len;
    }
    for (guint i = 0; i < by_pair->len; i++)
        together += pow(g_array_index(by_pair, double, i), 2);
    /* The degrees of freedom follow the pairs of those problems that the error comes from. */
    double freedom = (1 - 2 * trimmed) * (apart > 0 ? pairs / apart : by_pair->len) - 1;
    double centre = log(us[NEW] / us[BASE]);
    double reach = student_t(DEVIATE, fmax(freedom, 1)) * sqrt(fmax(apart, together));
    return (confidence_interval){centre, centre - reach, centre + reach};
}

static bool has_enough_pairs(const GPtrArray *all) {
    for (guint i = 0; i < all->len; i++) {
        const samples *r = all->pdata[i];
        if (counts(r) && r->pairs->len < MIN_PAIRS)
            return false;
    }
    return true;
}

total_time estimate_total(const GPtrArray *all, const sequential_test *test) {
    double us[SIDES] = {0}, mean_us[SIDES] = {0};
    g_autoptr(GArray) terms = terms_of(all, false, us);
    total_time total = {VERDICT_INCONCLUSIVE, NAN, NAN, NAN, NAN, NAN, us[BASE], us[NEW]};
    total.ratio = us[NEW] / us[BASE];
    if (terms->len == 0 || !has_enough_pairs(all))
        return total;
    g_autoptr(GArray) mean_terms = terms_of(all, true, mean_us);
    confidence_interval typical = interval_of(terms, us, TRIMMED);
    confidence_interval mean = interval_of(mean_terms, mean_us, 0);
    total.verdict = verdict_of(test, (evidence){typical, mean, mean});
    total.low = exp(typical.low);
    total.high = exp(typical.high);
    total.mean_ratio = exp(mean.centre);
    total.mean_high = exp(mean.high);
    total.holds = total.verdict != VERDICT_SLOWER && typical.centre <= test->threshold &&
                  typical.high <= 2 * test->threshold && mean.high <= test->limit;
    return total;
}

bool total_is_settled(const total_time *total, const sequential_test *test) {
    double threshold = exp(test->threshold);
    if (total->verdict == VERDICT_SLOWER)
        return total->low > threshold || total->ratio <= threshold;
    return total->holds && total->high <= threshold && total->mean_ratio <= threshold;
}

/* How much one more pair would lower the variance of the total, for each second that it takes. */
static double gain_of(const term *t, const double us[SIDES]) {
    double pairs = t->samples->pairs->len;
    double least = pow(MIN_NOISE * t->us[NEW] / us[NEW], 2) / pairs;
    return fmax(variance_of(t, us), least) / (pairs + 1) /
           median_of(t->samples, offsetof(pair_sample, seconds));
}

GPtrArray *total_queue(const GPtrArray *all, const sequential_test *test) {
    GPtrArray *queue = g_ptr_array_new();
    for (guint i = 0; i < all->len; i++) {
        samples *r = all->pdata[i];
        if (counts(r) && r->pairs->len < MIN_PAIRS)
            g_ptr_array_add(queue, r);
    }
    if (queue->len > 0)
        return queue;
    double us[SIDES] = {0}, best = 0;
    g_autoptr(GArray) terms = terms_of(all, false, us);
    g_autofree double *gains = g_new(double, terms->len + 1);
    for (guint i = 0; i < terms->len; i++) {
        const term *t = &g_array_index(terms, term, i);
        gains[i] = (int)t->samples->pairs->len < test->most_pairs ? gain_of(t, us) : 0;
        best = fmax(best, gains[i]);
    }
    for (guint i = 0; i < terms->len; i++)
        if (gains[i] > 0 && gains[i] >= best / GAIN_FACTOR)
            g_ptr_array_add(queue, (gpointer)g_array_index(terms, term, i).samples);
    return queue;
}
