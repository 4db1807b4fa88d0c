/* What a gate has seen so far. gate.c keeps it, and last_line.c puts it into words. */
#pragma once

#include "harness/gate/gate.h"

typedef struct {
    const char *allowed_by; /* a word of --allow, or "" */
    const char *what;       /* after a count of problems, if it begins with a space */
    const char *remedy;
} undecided_text;

extern const undecided_text undecided_texts[UNDECIDED_COUNT];

struct gate {
    gate_options options;
    int64_t statuses[STATUS_COUNT]; /* of the new side */
    int64_t verdicts[VERDICT_COUNT], effects[EFFECT_COUNT];
    int64_t undecided[UNDECIDED_COUNT]; /* that were not allowed */
    int64_t timed;                      /* rows with a time; of two sides, with a ratio */
    GString *base, *new;                /* the backends and their versions */
    /* Lists of words: see has_word(). */
    GString *isas, *threads, *drivers, *drivers_that_ran;
    GString *defects; /* the known ones that failed the gate */
    bool is_unseen_release;
};

/* Those that have rows, but none that ran. It is empty if that is allowed, or told otherwise. */
GString *idle_drivers(const gate *g);

/* The rows of two sides, less those that were only added or that neither side ran. */
int64_t count_compared(const gate *g);
