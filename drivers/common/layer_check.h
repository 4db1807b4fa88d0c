/* The checker of a layer with weights (see layer.h). A driver says which sums make its result, and
 * supplies its plain loop. The data, the bound and the epilogue are the same for all. */
#pragma once

#include "drivers/common/packing.h"

typedef struct {
    contraction sums; /* its sizes and its pack() */
    /* Where the first factor has its special values, and how many results in a row each may spoil.
     * See row_specials(). */
    special_places specials;
    int64_t spoiled;
    /* A result that a special value spoils is judged only if it is not finite, and may be a NaN in
     * place of an infinity. */
    bool spreads_nans;
    bool halves_weights; /* a kernel whose int8 pairs saturate does so if the first factor is s8 */
    bool scales_early;   /* a kernel may scale float terms or partial sums, and not only the sum */
} layer_sums;

typedef struct {
    checker checker; /* LAYER_CHECKER() */
    layer_sums (*describe)(const plan *pl);
    /* An element of the plan's result by the plain loop. */
    double (*reference)(const plan *pl, const layer_inputs *in, int64_t index);
} layer_checker;

#define LAYER_CHECKER                                                                              \
    {                                                                                              \
        layer_fill_spec, layer_prepare, layer_prepare_slab, layer_expect, layer_reference,         \
            contraction_memory                                                                     \
    }

static inline layer_sums sums_of(const plan *pl) {
    return ((const layer_checker *)pl->checker)->describe(pl);
}

/* Places special values if the first factor has `rows` rows that each lead to one row of the
 * result. `row_step` is how far apart they are, and `middle` is the element of the first that gets
 * one. */
void row_specials(const plan *pl, int64_t rows, int64_t row_step, int64_t middle, layer_sums *s);

/* In layer_data.c: the data, and what the error bound may assume of it. */
fill_spec layer_fill_spec(const plan *pl, const operand *o, data_kind kind);
accumulator_spec layer_accumulator(const plan *pl, const layer_sums *s);

/* In layer_check.c. */
bool layer_prepare(plan *pl, buffer_cache *memory);
void layer_prepare_slab(plan *pl, const operand *output, slab next);
void layer_expect(const plan *pl, const operand *output, chunk part, interval *expected);
double layer_reference(const plan *pl, const operand *output, int64_t index);
