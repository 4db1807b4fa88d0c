#pragma once

#include "harness/report/comparison_report.h"

typedef struct {
    comparison_options files;
    float threshold_pct, noise_pct;
    bool keep_order;
} compare_options;

/* Gates the last report on the others, which are runs of the baseline. */
exit_code compare_reports(char **paths, const compare_options *options, GError **error);
