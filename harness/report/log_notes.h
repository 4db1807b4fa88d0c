/* Tells how a run differs from the log that its problems came from. Its memory does not grow with
 * the number of rows. */
#pragma once

#include "harness/problem/result.h"

enum { OTHER_IMPLS_SHOWN = 3 };

/* All zeros at first. */
typedef struct {
    log_facts log;   /* its texts are NULL until a row of a log is added */
    log_facts other; /* what the run had, where the log had something else */
    int64_t other_impls;
    char *examples[OTHER_IMPLS_SHOWN];
} log_notes;

/* `base` is the same problem on the other side, or NULL. Only what both sides do otherwise than the
 * log is noted, since the new side is expected to differ. */
void log_notes_add(log_notes *n, const result *base, const result *r);

/* Passes each line to `note`, and frees the examples. */
void log_notes_finish(log_notes *n, void (*note)(void *context, const char *line), void *context);
