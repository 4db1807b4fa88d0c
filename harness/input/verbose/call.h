/* One execution in a verbose log, and the steps that turn it into a problem. */
#pragma once

#include "harness/input/benchdnn/syntax.h"

enum { NO_MASK = -1 };

typedef struct {
    char name[16], type[16], strides[256], compensations[64];
    tag layout;
    tag chosen; /* what the library made of a layout of "any"; else empty */
    int mask;   /* of a bias, or NO_MASK */
} logged_tensor;

struct logged_call {
    problem problem;
    spelling spelling; /* of the library that wrote the log */
    const char *primitive, *pass;
    qb_text impl;
    char *attributes; /* as logged; they are read last */
    GStrv details;    /* NAME:VALUE each */
    int tensor_count;
    logged_tensor tensors[MAX_INPUTS + 1];
    GPtrArray *all_assumptions; /* the texts that the log's calls have assumed so far */
    uint64_t assumptions;       /* a bit for each of those that this call assumes */
};

/* Notes something that the log leaves open, or that qbench cannot express, for the summary of the
 * import. `text` must be a literal. */
void assume(logged_call *call, const char *text);

#define ASSUMED_DENSE "a tensor with an offset, or with gaps that strides cannot give, is dense"
#define ASSUMED_DEFAULTS "attributes, alpha and beta that 1.x does not log are at their defaults"

/* For an option or a value that qbench lacks. The call stays a problem, with the option's default,
 * so that a run tells that it was left out. */
void mark_unsupported(logged_call *call, const char *option, const char *value);

/* The first tensor that has one of these names, joined by commas, or NULL. */
logged_tensor *find_logged_tensor(logged_call *call, const char *names, GError **error);

/* The value of the detail NAME:VALUE, or NULL. */
const char *logged_detail(const logged_call *call, const char *name);

/* Removes an attribute NAME:VALUE that only one driver has. Returns a copy of its value, or NULL.
 */
char *take_attribute(logged_call *call, const char *name);

/* Sets the types, layouts and strides by the driver's list of tensors, `dir` from the pass, and the
 * field that each detail names. */
bool read_as_declared(logged_call *call, GError **error);

/* The rest is for the reader of logs. A record is the line of one execution, from its engine to its
 * sizes. */
enum { RECORD_FIELDS = 8 };

/* The caller sets `spelling` and `all_assumptions` of the call. Afterwards its `problem`, its
 * `impl` and its `assumptions` are valid. */
bool read_record(const char *record, const driver *d, logged_call *call, GError **error);

/* These read a record's tensors and its attributes, in the form of any version. */
bool read_tensors(const char *text, logged_call *call, GError **error);
void read_attributes(const char *text, logged_call *call);
