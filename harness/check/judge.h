/* Judges every element of the outputs, and every byte around them. */
#pragma once

#include "harness/check/fill.h"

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

/* Says whether a known defect explains a fault. `wrong` is NULL but for SYMPTOM_VALUE. */
typedef struct {
    bool (*excuses)(void *context, symptom kind, const mismatch *wrong);
    void *context;
} advocate;

/* It adds up over the passes of a problem. */
typedef struct {
    int64_t elements;
    int64_t unjudged; /* elements that could be anything, as they follow from a NaN or overflow */
    int64_t faults;   /* that nothing excused */
    int64_t excused;
    bool memory_damaged;
    double max_ulp;
    GString *report; /* a line for each kind of fault, and under it the worst elements */
} findings;

/* Leaves other values in the outputs. */
void judge(const workspace *w, advocate defence, findings *found);

/* Whether an element of `o` went into each element of `output`. */
bool is_input_of(const operand *o, const operand *output);
