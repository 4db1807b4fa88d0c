/* How much of a log's time the rows of a report stand for. */
#pragma once

#include "harness/problem/result.h"

/* A verdict on less than this is not one on the program. */
enum { MIN_COVERAGE_PCT = 90 };

typedef struct {
    GHashTable *shares;   /* each logged problem's percentage, by id; NULL if there is no log */
    const char *left_out; /* see log_facts */
} coverage;

/* A problem may have a row for each ISA and thread count. It counts only if all are covered. */
void coverage_add(coverage *c, const result *r, bool is_covered);
void coverage_clear(coverage *c);

/* Rounded down to a tenth. NAN if there is no log. */
double coverage_pct(const coverage *c);

/* Prints a sentence, after a full stop, that names what is not covered; or nothing. */
void coverage_print_left_out(const coverage *c, GString *out);
