/* Special values: the infinities, NaN and -0. Full-range data has one of each, where the checker's
 * fill_spec places them. docs/checks.md says which results of them are judged. */
#pragma once

#include "harness/data/checker.h"

/* Those that are not finite come first. */
typedef enum {
    SPECIAL_INFINITY,
    SPECIAL_MINUS_INFINITY,
    SPECIAL_NAN,
    SPECIAL_SIGNALLING_NAN,
    SPECIAL_MINUS_ZERO,
    SPECIAL_COUNT
} special_value;

extern const char *const special_names[SPECIAL_COUNT];

/* A special value may leave a result unjudged, so a tensor has them only if it has at least this
 * many elements, or rows of elements that depend on each other. */
enum { MIN_FOR_SPECIAL_VALUES = 32 };

bool takes_special_values(const operand *input, data_kind kind);

/* The places for an input of which each element gives one of the output. `nth` tells apart the
 * inputs of one plan, so that their special values seldom meet. */
special_places elementwise_specials(const operand *input, data_kind kind, int nth);

/* Overwrites the codes of those elements of a chunk that are special. */
void place_special_values(special_places places, qb_type type, chunk part, uint32_t *codes);

/* Sets `at` to the positions in the chunk of the input's infinities and NaNs, and returns their
 * number. */
int find_non_finite(const operand *input, chunk part, int at[SPECIAL_COUNT]);

/* What to expect if frameworks rely on `right`, which follows from an infinity or a NaN in a tensor
 * of type `from`. It is anything() unless both types are ones that they rely on it for. */
interval relied_on(qb_type from, qb_type to, interval right);
