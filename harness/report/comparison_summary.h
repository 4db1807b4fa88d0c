/* The summary of `ab` and `compare`, for the console and as Markdown for a pull request. */
#pragma once

#include "harness/gate/comparison.h"

enum { SUMMARY_SECTIONS = 9 };

typedef struct {
    GHashTable *causes; /* the number of failures with each cause */
    int64_t timed;
    double log_ratios; /* summed over the timed problems, for the geometric mean */
    /* Sums of time multiplied by call count, over the problems whose count is known. */
    double base_total_us, new_total_us;
    double base_create_us, new_create_us; /* summed over the problems, each created once */
    GPtrArray *notes;
    struct {
        int64_t count;
        GPtrArray *first; /* the few entries that are shown */
    } sections[SUMMARY_SECTIONS];
} comparison_summary;

comparison_summary comparison_summary_new(void);
void comparison_summary_add(comparison_summary *d, const comparison *c, effect on_gate,
                            const char *cause, const char *changes);
void comparison_summary_print(const comparison_summary *d, GString *out);
void comparison_summary_print_markdown(const comparison_summary *d, const char *last_line,
                                       GString *out);
void comparison_summary_clear(comparison_summary *d);
