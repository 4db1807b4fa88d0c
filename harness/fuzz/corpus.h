/* The corpus chooses the fuzzer's next problem from the outcomes of the earlier ones, so that rare
 * kernels are reached and few draws are wasted. See docs/fuzzing.md. */
#pragma once

#include "harness/fuzz/traits.h"
#include "harness/worker/protocol.h"

typedef struct corpus corpus;

/* For one driver, or for all if `only` is NULL. It borrows `random`. */
corpus *corpus_new(GRand *random, const driver *only);
void corpus_free(corpus *s);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(corpus, corpus_free)

/* Draws a problem, and returns the index of the implementation to run it on. */
int corpus_draw(corpus *s, problem *p, trait_set *traits);

/* Learns from an outcome. `impl_index` is what corpus_draw() returned for the problem. */
void corpus_record(corpus *s, const driver *d, const char *text, const trait_set *traits,
                   int impl_index, const outcome *o);
