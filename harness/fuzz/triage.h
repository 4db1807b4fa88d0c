/* Turns failures into findings, in the order given. It has a thread and workers of its own, since
 * each step of shrinking waits for the one before, and would leave the other cores idle. */
#pragma once

#include "harness/fuzz/findings.h"

typedef struct triage triage;

/* Hears of each new finding, on that thread. After an error, with NULL for `error`. */
typedef bool finding_sink(void *context, const finding *found, GError **error);

/* `findings` is the inquiry's until it ends. */
triage *triage_begin(const target_pool *targets, GPtrArray *findings, finding_sink *sink,
                     void *context);

/* Takes over the failure, which came after `drawn` trials. */
void triage_add(triage *q, failure *fault, const trait_set *traits, int64_t drawn);

bool triage_has_failed(const triage *q);

/* Waits for the failures in hand. In a hurry, it shrinks only those in a new manner. */
bool triage_end(triage *q, bool is_out_of_time, GError **error);
