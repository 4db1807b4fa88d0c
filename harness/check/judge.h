/* Judges every element of the outputs, and every byte around them. */
#pragma once

#include "harness/data/fill.h"
#include "harness/problem/driver.h"
#include "references/common/types.h"

typedef struct {
    const operand *output;
    int64_t index;
    double got;
    interval accepted;
} mismatch;

typedef enum {
    SYMPTOM_VALUE,
    SYMPTOM_PADDING, /* padding that is not zero */
    SYMPTOM_STRAY,   /* a write outside the tensor */
    SYMPTOM_ERROR,   /* the backend reported one */
    SYMPTOM_CRASH,
    SYMPTOM_HANG,
    SYMPTOM_STATE, /* a change to the caller's state, such as its rounding mode */
    SYMPTOM_LEAK
} symptom;

/* Whether a known issue explains a fault. */
typedef enum {
    EXPLAINED_NOT,
    EXPLAINED_ORDINARY, /* by a shipped known issue, on ordinary data: the gate may still fail it */
    EXPLAINED_AWAY      /* by the user's own, or on extreme inputs */
} explanation;

/* Says whether a known issue explains a fault. `wrong` is NULL unless `kind` is SYMPTOM_VALUE. */
typedef struct {
    explanation (*excuses)(void *context, symptom kind, const mismatch *wrong);
    void *context;
    /* Optional, and much faster for wrong elements of one chunk, in ascending order. If one known
     * issue explains them all, it sets `each` and returns true. */
    bool (*excuses_all)(void *context, const mismatch *wrong, int count, explanation *each);
} known_issue_filter;

/* What the judge has found in all the passes of a problem so far. */
typedef struct {
    int64_t elements;
    int64_t unjudged; /* elements that could be anything, as they follow from a NaN or overflow */
    int64_t faults;   /* that no known issue explains */
    int64_t excused;
    bool memory_damaged;
    worst_errors worst;
    const char *occasion;  /* NULL, or what sets this execution apart, as the end of a sentence */
    GString *report;       /* a line for each kind of fault, and under it the worst elements */
    GString *known_report; /* the same, of what is EXPLAINED_ORDINARY */
} check_totals;

/* Adds the results of one pass to `found`. It overwrites the outputs to check the bytes around
 * them. */
void judge(const tensor_buffers *w, known_issue_filter filter, check_totals *found);

/* The next three are in memory.c. This one is a part of judge(), and overwrites the output. */
void judge_padding_and_gaps(const plan *pl, const operand *output, known_issue_filter filter,
                            check_totals *found);

/* Another part: the inputs must be unchanged, and so must the bytes outside each tensor. It is all
 * that is left to judge if the outputs have the same bytes as some that were judged before. */
void judge_other_memory(const tensor_buffers *w, known_issue_filter filter, check_totals *found);

/* Adds a fault that concerns no one element, with a line of text. */
void report_fault(symptom kind, known_issue_filter filter, check_totals *found, const char *format,
                  ...) G_GNUC_PRINTF(4, 5);

/* Recomputes the element by the checker's plain loop, whose value replaces `accepted.value`. False
 * if that loop disagrees with the fast path. The fault is then qbench's own, and a line in `report`
 * says so. */
bool confirm_mismatch(const plan *pl, mismatch *m, GString *report);

/* Whether each element of `output` has one element of `o` among its inputs, which a report can
 * show. */
bool is_input_of(const operand *o, const operand *output);

/* Whether one of the element's inputs is not finite, or has at least this magnitude. */
#define EXTREME_MAGNITUDE 0x1p24
bool has_extreme_input(const plan *pl, const mismatch *m);

/* The same for each element of a chunk. */
void mark_extreme_inputs(const plan *pl, const operand *output, chunk part, bool *is_extreme);

/* From the first of these wrong elements to the last. */
static inline chunk span_of(const mismatch *wrong, int count) {
    return (chunk){wrong->index, (int)(wrong[count - 1].index - wrong->index + 1)};
}
