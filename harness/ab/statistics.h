/* From times to a verdict, with no clock. docs/ab.md has the method. */
#pragma once

#include "harness/gate/gate.h"

/* The chance that a run of identical sides finds any of its problems slower, at the most. */
#define FALSE_ALARM_RATE 0.01

/* What one pair of processes says: log(new / base), from turns that were taken side by side. */
enum { MAX_ROUNDS = 64 };
double pair_log_ratio(const double *base_times, const double *new_times, int rounds);

/* Whether another of a side's turns came near its best, which disturbed turns seldom do. */
bool best_is_confirmed(const double *times, int rounds);

/* The Hodges-Lehmann estimate of the centre of a symmetric distribution. Each end of its interval
 * is wrong with a chance of at most `risk`, and is infinite if the values are too few for that. */
typedef struct {
    double centre, low, high;
} confidence_interval;
confidence_interval estimate_centre(const double *values, int count, double risk);

/* The ratio of the sums of two sides' mean times, one of each for a pair. Unlike a rank test it
 * gives a rare long stall its full weight. Each end of its interval is wrong with a chance of about
 * 1 in 800, so all of a problem's looks together have 1 in 100. These are logarithms too. */
confidence_interval estimate_mean_ratio(const double *base_means, const double *new_means,
                                        int count);

/* A sequential test, which looks at a problem's pairs at a few counts that are fixed beforehand,
 * and once more if time runs out. */
typedef struct {
    double threshold; /* the logarithm of the least ratio that matters */
    double limit;     /* and of the slowdown that must be ruled out */
    double risk;      /* of each look, at the typical call or at the mean */
    int least_pairs;  /* fewer can show nothing */
    int most_pairs;
} sequential_test;

sequential_test sequential_test_for(int problems, double threshold_percent);
bool is_look(const sequential_test *test, int pairs);

/* What a problem's pairs show of log(new / base). */
typedef struct {
    confidence_interval typical, mean; /* from estimate_centre(), at the test's risk */
    confidence_interval pooled;        /* from estimate_mean_ratio() */
} evidence;

/* Slower, faster, same or inconclusive. */
verdict verdict_of(const sequential_test *test, evidence e);
