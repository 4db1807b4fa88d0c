/* The summary of many comparisons, for the console and for a pull request. */
#pragma once

#include "harness/gate/comparison.h"

enum { SUMMARY_SECTIONS = 7 };

typedef struct {
    GHashTable *causes; /* how many failures each has */
    int64_t timed;
    double log_ratios;                  /* their sum */
    double base_total_us, new_total_us; /* times by calls, where the calls are known */
    GPtrArray *notes;
    struct {
        int64_t count;
        GPtrArray *first; /* the few that are shown */
    } sections[SUMMARY_SECTIONS];
} comparison_summary;

comparison_summary comparison_summary_new(void);
void comparison_summary_add(comparison_summary *d, const comparison *c, effect on_gate,
                            const char *cause, const char *changes);
void comparison_summary_print(const comparison_summary *d, GString *out);
void comparison_summary_print_markdown(const comparison_summary *d, const char *last_line,
                                       GString *out);
void comparison_summary_clear(comparison_summary *d);
