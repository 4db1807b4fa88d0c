/* One execution in a verbose log, as a problem. */
#pragma once

#include "harness/input/benchdnn/spelling.h"
#include "harness/problem/problem.h"

/* The fields of a call's line, from its engine to its sizes. The time follows them. */
enum { LOGGED_FIELDS = 8 };

/* What a log leaves open, or qbench cannot say. */
typedef enum {
    ASSUMED_SCALE,
    ASSUMED_ZERO_POINT,
    ASSUMED_SUM_SCALES,
    ASSUMED_NOT_IN_PLACE,
    ASSUMED_FIXED_LAYOUT,
    ASSUMED_DENSE,
    ASSUMED_LIKE_DATA,
    ASSUMED_NO_ADJUSTMENT,
    ASSUMED_DEFAULTS,
    ASSUMED_CPU,
    ASSUMPTION_COUNT
} assumption;

extern const char *const assumption_texts[ASSUMPTION_COUNT];

typedef struct {
    problem problem;
    spelling spelling;    /* of the library that wrote the log */
    unsigned assumptions; /* a bit for each */
} logged_call;

typedef struct {
    char name[16], type[16], strides[256], compensations[64];
    tag layout;
} logged_tensor;

typedef struct {
    int count;
    logged_tensor items[MAX_INPUTS + 1];
    const char *pass;
    GStrv details; /* NAME:VALUE each */
} logged_operation;

static inline void assume(logged_call *call, assumption a) { call->assumptions |= 1U << a; }

/* For an option or a value that qbench lacks. The call stays a problem, with the option's default,
 * so that a run tells that it was left out. */
void mark_unsupported(logged_call *call, const char *option, const char *value);

/* `record` is the line from its engine to its sizes. `call->spelling` must be set. */
bool read_call(const char *record, const driver *d, logged_call *call, GError **error);

/* These read a record's tensors and its attributes, in the form of any version. */
bool read_tensors(const char *text, logged_operation *op, logged_call *call, GError **error);
void read_attributes(const char *text, logged_call *call);
