/* Runs random problems, and shrinks and groups those that fail. See docs/fuzzing.md. */
#pragma once

#include "harness/fuzz/triage.h"

/* One run of the fuzzer: its settings, and then what it has found. */
typedef struct {
    target_pool *pool;  /* owned by the campaign */
    base_build base;    /* and so is its pool */
    const driver *only; /* the one driver to fuzz, or NULL for all */
    uint32_t seed;
    double seconds; /* drawing stops after this long, or after `problems`, whichever is first */
    int64_t problems;

    GPtrArray *findings;
    GHashTable *implementations; /* counts by "DRIVER IMPL" */
    GHashTable *known_hits;      /* counts by id */
    int64_t counts[STATUS_COUNT];
} campaign;

campaign campaign_new(void);
void campaign_clear(campaign *c);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(campaign, campaign_clear)

bool campaign_run(campaign *c, finding_sink *sink, void *context, GError **error);
