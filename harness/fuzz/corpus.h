/* Chooses the next problem from what became of the earlier ones. */
#pragma once

#include "harness/fuzz/traits.h"
#include "harness/worker/protocol.h"

typedef struct corpus corpus;

/* For one driver, or for all if `only` is NULL. It borrows `random`. */
corpus *corpus_new(GRand *random, const driver *only);
void corpus_free(corpus *s);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(corpus, corpus_free)

/* Returns how many of the backend's implementations to pass over. */
int corpus_draw(corpus *s, problem *p, trait_set *traits);

/* `impl_index` is what corpus_draw() returned for the problem. */
void corpus_record(corpus *s, const driver *d, const char *text, const trait_set *traits,
                   int impl_index, const outcome *o);
