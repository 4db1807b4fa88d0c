/* The summary of many comparisons, for the console and for a pull request. */
#pragma once

#include "harness/gate/comparison.h"

enum { DIGEST_SECTIONS = 7 };

typedef struct {
    GHashTable *causes; /* how many failures each has */
    int64_t timed;
    double log_ratios;          /* their sum */
    double base_load, new_load; /* times by calls, where the calls are known */
    GPtrArray *notes;
    struct {
        int64_t count;
        GPtrArray *first; /* the few that are shown */
    } sections[DIGEST_SECTIONS];
} digest;

digest digest_new(void);
void digest_add(digest *d, const comparison *c, effect on_gate, const char *cause,
                const char *changes);
void digest_print(const digest *d, GString *out);
void digest_print_markdown(const digest *d, const char *last_line, GString *out);
void digest_clear(digest *d);
