/* Wilcoxon's signed-rank test, the estimates that go with it, and the rule for a verdict. */
#include "harness/ab/statistics.h"

#include "harness/base/quantile.h"

/* The numbers of pairs at which the test looks, in units of half of `least_pairs`. */
static const int looks[] = {2, 3, 4, 6, 10, 16, 32};

static double best_of(const double *times, int rounds) {
    double best = INFINITY;
    for (int i = 0; i < rounds; i++)
        best = fmin(best, times[i]);
    return best;
}

/* The machine's slow drift stays within this factor of a side's best turn, and cancels between the
 * two turns of a round. A turn that was preempted is far beyond it, and is discarded. */
static bool is_undisturbed(double time, double best) { return time <= 1.5 * best; }

bool best_is_confirmed(const double *times, int rounds) {
    double best = best_of(times, rounds);
    int near = 0;
    for (int i = 0; i < rounds; i++)
        near += is_undisturbed(times[i], best);
    return near >= 2;
}

double pair_log_ratio(const double *base_times, const double *new_times, int rounds) {
    double base_best = best_of(base_times, rounds), new_best = best_of(new_times, rounds);
    double ratios[MAX_ROUNDS];
    int count = 0;
    for (int i = 0; i < rounds; i++)
        if (is_undisturbed(base_times[i], base_best) && is_undisturbed(new_times[i], new_best))
            ratios[count++] = log(new_times[i] / base_times[i]);
    return count > 0 ? quantile(ratios, (size_t)count, 0.5) : log(new_best / base_best);
}

/* The largest value of Wilcoxon's statistic whose cumulative chance is at most `risk`, or -1 if
 * there is none. If the sides are equal, the statistic adds up the ranks 1 to `count`, each of
 * which is included with a chance of one half. */
static int critical_rank_sum(int count, double risk) {
    int half = count * (count + 1) / 4;
    double *chance = g_new0(double, (size_t)half + 1);
    chance[0] = 1;
    for (int rank = 1; rank <= count; rank++)
        for (int sum = half; sum >= 0; sum--)
            chance[sum] = (chance[sum] + (sum >= rank ? chance[sum - rank] : 0)) / 2;
    int sum = 0;
    while (sum <= half && chance[sum] <= risk)
        risk -= chance[sum++];
    g_free(chance);
    return sum - 1;
}

/* For a supposed centre, Wilcoxon's statistic is the number of pairwise means below it. So the
 * interval's ends are found by counting into the sorted means. */
confidence_interval estimate_centre(const double *values, int count, double risk) {
    g_autofree double *means = g_new(double, (size_t)(count * (count + 1) / 2) + 1);
    int total = 0;
    for (int i = 0; i < count; i++)
        for (int j = 0; j <= i; j++)
            means[total++] = (values[i] + values[j]) / 2;
    double centre = quantile(means, (size_t)total, 0.5);
    int critical = risk > 0 ? critical_rank_sum(count, risk) : -1;
    return critical < 0
               ? (confidence_interval){centre, -INFINITY, INFINITY}
               : (confidence_interval){centre, means[critical], means[total - 1 - critical]};
}

double student_t(double deviate, double freedom) {
    return sqrt(freedom * expm1(deviate * deviate / (freedom - 0.5)));
}

confidence_interval estimate_drifting_centre(const double *values, int count) {
    enum { BLOCKS = 5 };
    confidence_interval found = estimate_centre(values, count, 0.025);
    if (isinf(found.low))
        return found;
    double squares = 0;
    for (int i = 0; i < BLOCKS; i++) {
        int from = count * i / BLOCKS, to = count * (i + 1) / BLOCKS;
        squares += pow(estimate_centre(values + from, to - from, 0).centre - found.centre, 2);
    }
    double reach = student_t(1.96, BLOCKS - 1) * sqrt(squares / (BLOCKS - 1) / BLOCKS);
    return (confidence_interval){found.centre, fmin(found.low, found.centre - reach),
                                 fmax(found.high, found.centre + reach)};
}

confidence_interval estimate_mean_ratio(const double *base_means, const double *new_means,
                                        int count) {
    double base = 0, new = 0, squares = 0;
    for (int i = 0; i < count; i++) {
        base += base_means[i];
        new += new_means[i];
    }
    double ratio = new / base;
    if (count < 2)
        return (confidence_interval){log(ratio), -INFINITY, INFINITY};
    for (int i = 0; i < count; i++)
        squares += pow(new_means[i] - ratio * base_means[i], 2);
    /* The standard error of the logarithm comes from the delta method. */
    double freedom = count - 1, error = sqrt(squares / freedom * count) / new;
    double t = student_t(3, freedom);
    return (confidence_interval){log(ratio), log(ratio) - t * error, log(ratio) + t * error};
}

/* The false-alarm rate is divided among the problems, the looks (with the one when time runs out),
 * and the two tests. n pairs that all agree have a chance of 2^-n, which gives the least number of
 * pairs. */
sequential_test sequential_test_for(int problems, double threshold_percent) {
    int count = G_N_ELEMENTS(looks);
    double risk = FALSE_ALARM_RATE / MAX(problems, 1) / (count + 1) / 2;
    int least = (int)ceil(-log2(risk));
    return (sequential_test){log1p(threshold_percent / 100), log(slowdown_limit(threshold_percent)),
                             risk, least, least * looks[count - 1] / 2};
}

bool is_look(const sequential_test *test, int pairs) {
    for (size_t i = 0; i < G_N_ELEMENTS(looks); i++)
        if (pairs == test->least_pairs * looks[i] / 2)
            return true;
    return false;
}

/* `slower` needs a rank test to be significant, since only those are exact for any noise. The mean
 * is noisier than the typical call, so for the mean a whole interval must be beyond the
 * threshold. */
verdict verdict_of(const sequential_test *test, evidence e) {
    double threshold = test->threshold;
    if ((e.typical.low > 0 && e.typical.centre > threshold) ||
        (e.mean.low > 0 && fmax(e.mean.low, e.pooled.low) > threshold))
        return VERDICT_SLOWER;
    if (e.mean.centre > threshold || !(e.pooled.high <= test->limit))
        return VERDICT_INCONCLUSIVE;
    if (e.typical.high < 0 && e.typical.centre < -threshold)
        return VERDICT_FASTER;
    return e.typical.low >= -threshold && e.typical.high <= threshold ? VERDICT_SAME
                                                                      : VERDICT_INCONCLUSIVE;
}
