/* Shrinks failures and groups them into findings, in the order given. It has a thread and workers
 * of its own, because each step of shrinking waits for the one before, and would leave the other
 * cores idle. */
#pragma once

#include "harness/fuzz/findings.h"
#include "harness/fuzz/regression.h"

typedef struct triage triage;

/* Called on the triage thread for each new finding. After an earlier error, `error` is NULL. */
typedef bool finding_sink(void *context, const finding *found, GError **error);

/* If `base` has a pool, only regressions become findings. The caller must not touch `base` or
 * `findings` until triage_end(). */
triage *triage_begin(const target_pool *targets, base_build *base, GPtrArray *findings,
                     finding_sink *sink, void *context);

/* Takes ownership of the failure. `drawn` is the number of trials so far. */
void triage_add(triage *q, failure *fault, const trait_set *traits, int64_t drawn);

bool triage_has_failed(const triage *q);

/* Waits for the queued failures, and frees the triage. If out of time, it shrinks only those with a
 * new signature. */
bool triage_end(triage *q, bool is_out_of_time, GError **error);
