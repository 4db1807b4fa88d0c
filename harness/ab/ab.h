/* `qbench ab`: checks two sides, times them against each other, and reports the comparisons.
 * docs/performance.md has the method. */
#pragma once

#include "harness/problem/list.h"
#include "harness/report/comparison_report.h"
#include "harness/run/target.h"

typedef enum { AB_BOTH, AB_CHECK, AB_PERF } ab_mode;
typedef enum { AB_GATE_EACH, AB_GATE_TOTAL } ab_gate;

typedef struct {
    ab_mode mode;
    ab_gate gate;
    const char *base, *new, *label;
    float threshold; /* percent */
    float budget;    /* seconds for all timing, or 0 for the default */
    bool cold, pin;
    int64_t seed;
    target_options target;
    comparison_options outputs;
} ab_options;

exit_code ab_run(const ab_options *options, const problem_list *problems, GError **error);
