/* The gate's private state. gate.c keeps the counts, and last_line.c puts them into words. */
#pragma once

#include "harness/gate/coverage.h"
#include "harness/gate/gate.h"

typedef struct {
    const char *allowed_by; /* the word of --allow that accepts it, or "" */
    const char *what;       /* if it begins with a space, it is printed after a count of problems */
    const char *remedy;
} undecided_text;

extern const undecided_text undecided_texts[UNDECIDED_COUNT];

struct gate {
    gate_options options;
    int64_t statuses[STATUS_COUNT]; /* of the new side */
    int64_t verdicts[VERDICT_COUNT], effects[EFFECT_COUNT];
    int64_t undecided[UNDECIDED_COUNT]; /* leaving out what --allow covers */
    int64_t timed;                      /* rows with a time; for two sides, with a ratio */
    int64_t special_changes;            /* rows whose special results differ from the base's */
    GString *base, *new;                /* each side's backend and version */
    /* Lists of words, joined by commas. */
    GString *isas, *threads, *drivers, *drivers_that_ran;
    GString *later_drivers; /* those with a problem that only a later release must run */
    GString *defects;       /* the ids of the known issues that failed the gate */
    bool is_unseen_release; /* another release's known issues stood in for the library's */
    coverage coverage;
    GArray *totals; /* of counted_total */
    bool is_total_slower;
};

typedef struct {
    total_time total;
    const char *isa;
    int threads;
} counted_total;

/* Whether the rows stand for too little of their log, and --allow does not cover that. */
bool lacks_coverage(const gate *g);

/* The drivers that have rows, but none that ran. The list is empty if --allow covers that, or if
 * UNDECIDED_UNJUDGED already explains it. */
GString *idle_drivers(const gate *g);

/* The number of compared rows, leaving out those that the base lacks or that neither side ran. */
int64_t count_compared(const gate *g);
