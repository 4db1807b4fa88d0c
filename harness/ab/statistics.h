/* The statistics of `ab`, from measured times to a verdict. Nothing here reads a clock.
 * docs/performance.md has the method. */
#pragma once

#include "harness/gate/gate.h"

/* The greatest chance that a run with identical sides finds the calls of any problem slower. */
#define FALSE_ALARM_RATE 0.01

/* One pair's estimate of log(new / base): the median over the rounds in which neither turn was
 * disturbed. `rounds` is at most MAX_ROUNDS. */
enum { MAX_ROUNDS = 64 };
double pair_log_ratio(const double *base_times, const double *new_times, int rounds);

/* Whether a second turn came close to the side's best one, which seldom happens if all are
 * disturbed. */
bool best_is_confirmed(const double *times, int rounds);

/* estimate_centre() gives the Hodges-Lehmann estimate of the centre of a symmetric distribution.
 * Each end of its interval is wrong with a chance of at most `risk`, and is infinite if there are
 * too few values for that. */
typedef struct {
    double centre, low, high;
} confidence_interval;
confidence_interval estimate_centre(const double *values, int count, double risk);

/* The same with a 95% interval, for values in the order of time whose centre may drift. The
 * interval is at least the t interval of the centres of five consecutive blocks. */
confidence_interval estimate_drifting_centre(const double *values, int count);

/* The Student's t that corresponds to a normal deviate, by Wallace's approximation. */
double student_t(double deviate, double freedom);

/* The logarithm of the ratio of the two sides' summed mean times, with one mean of each side for
 * each pair. Unlike a rank test, it gives a rare long stall its full weight. Each end of the
 * interval is wrong with a chance of about 1 in 800, which makes 1 in 100 over a problem's eight
 * looks. */
confidence_interval estimate_mean_ratio(const double *base_means, const double *new_means,
                                        int count);

/* A sequential test. It looks at a problem's data only at a few numbers of pairs that are fixed
 * beforehand, and once more if time runs out. */
typedef struct {
    double threshold; /* the logarithm of the smallest ratio that matters */
    double limit;     /* the logarithm of the slowdown that must be ruled out */
    double risk;      /* the error rate of one test at one look */
    int least_pairs;  /* with fewer, no result can be significant */
    int most_pairs;
} sequential_test;

sequential_test sequential_test_for(int problems, double threshold_percent);
/* Whether the test looks at the data after this many pairs. */
bool is_look(const sequential_test *test, int pairs);

/* What a problem's pairs show of log(new / base). */
typedef struct {
    confidence_interval typical, mean; /* from estimate_centre(), at the test's risk */
    confidence_interval pooled;        /* from estimate_mean_ratio() */
} evidence;

/* Returns slower, faster, same or inconclusive. */
verdict verdict_of(const sequential_test *test, evidence e);
