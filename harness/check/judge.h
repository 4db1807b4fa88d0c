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
    SYMPTOM_HANG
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
} known_issue_filter;

/* What the judge has found in all the passes of a problem so far. */
typedef struct {
    int64_t elements;
    int64_t unjudged; /* elements that could be anything, as they follow from a NaN or overflow */
    int64_t faults;   /* that no known issue explains */
    int64_t excused;
    bool memory_damaged;
    worst_errors worst;
    GString *report;       /* a line for each kind of fault, and under it the worst elements */
    GString *known_report; /* the same, of what is EXPLAINED_ORDINARY */
} check_totals;

/* Adds the results of one pass to `found`. It overwrites the outputs to check the bytes around
 * them. */
void judge(const tensor_buffers *w, known_issue_filter filter, check_totals *found);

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
