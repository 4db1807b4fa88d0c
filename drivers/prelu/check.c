/* The data and the expected values of a prelu. */
#include "drivers/common/tables.h"
#include "harness/data/special_values.h"
#include "references/common/types.h"
#include "references/prelu.h"

static const operand *diff_dst_of(const plan *pl) { return plan_find(pl, QB_DIFF_DST, 0); }

/* The elements of src that share a weight. */
static grouping weight_groups(const plan *pl) {
    return grouping_by(pl->tensors[0], pl->tensors[1]);
}

/* Backward, src and diff_dst are multiples of this step within 1 of 0, or whole numbers in an
 * integer type. The step is coarse enough for the sums of their products to be exact. */
static double gradient_step(const plan *pl) {
    double steps = binade(sqrt(0x1p23 / larger((double)weight_groups(pl).members, 1)));
    return types[pl->tensors[0]->type].is_integer ? 1 : 1 / CLAMP(steps, 1, 16);
}

static fill_spec prelu_fill_spec(const plan *pl, const operand *o, data_kind kind) {
    qb_type type = o->initial_type;
    if (o->tensor.role == QB_WEIGHTS)
        return kind == DATA_EXACT ? fill_grid(type, 0x1p-5, -3, 3) : fill_uniform(type, -3, 3);
    if (diff_dst_of(pl)) {
        double size = types[type].is_integer ? 4 : 1;
        return kind == DATA_EXACT ? fill_grid(type, gradient_step(pl), -size, size)
                                  : fill_uniform(type, -size, size);
    }
    fill_spec spec = fill_spanning(type, kind, typical_size(type) / 3, FLT_MAX / 4);
    spec.specials = elementwise_specials(o, kind, 0);
    return spec;
}

/* For each weight: the sum of its gradient's terms, and after all those, of their magnitudes. */
typedef struct {
    double *sums;
} weight_sums;

static double table_memory(const plan *pl) {
    return diff_dst_of(pl) ? 2 * sizeof(double) * (double)weight_groups(pl).count : 0;
}

static bool prepare_sums(plan *pl, buffer_cache *memory) {
    if (!diff_dst_of(pl))
        return true;
    grouping g = weight_groups(pl);
    bool is_new;
    double *sums = PREPARED(weight_sums, pl)->sums = get_tables(pl, memory, 2 * g.count, &is_new);
    for (int64_t n = 0, elements = g.count * g.members; is_new && n < chunk_count(elements); n++) {
        chunk part = nth_chunk(elements, n);
        double src[CHUNK], terms[CHUNK], sizes[CHUNK];
        read_elements(pl->operands, part.first, part.count, src);
        read_elements(diff_dst_of(pl), part.first, part.count, terms);
        for (int i = 0; i < part.count; i++)
            sizes[i] = fabs(terms[i] *= smaller(src[i], 0));
        group_runs runs;
        find_runs(&g, part.first, part.count, &runs);
        fold_groups(&runs, QB_ADD, terms, sums);
        fold_groups(&runs, QB_ADD, sizes, sums + g.count);
    }
    return sums;
}

static void expect_prelu(const plan *pl, const operand *output, chunk part, interval *expected) {
    if (output->tensor.role == QB_DIFF_WEIGHTS) {
        grouping g = weight_groups(pl);
        const double *sums = PREPARED(const weight_sums, pl)->sums + part.first;
        double step = pl->has_exact_data ? gradient_step(pl) : 0;
        for (int i = 0; i < part.count; i++)
            expected[i] = prelu_weight_gradient_interval((double)g.members, step * step, sums[i],
                                                         sums[g.count + i]);
        return;
    }
    double src[CHUNK], weights[CHUNK], diff_dst[CHUNK];
    read_initial(pl->operands, &output->tensor, part, src);
    read_initial(&pl->operands[1], &output->tensor, part, weights);
    if (diff_dst_of(pl))
        read_initial(diff_dst_of(pl), &output->tensor, part, diff_dst);
    prelu_intervals(src, weights, diff_dst_of(pl) ? diff_dst : src, part.count, expected);
}

static double reference_element(const plan *pl, const operand *output, int64_t index) {
    const qb_tensor *t = &output->tensor;
    if (t->role == QB_DIFF_WEIGHTS) {
        grouping g = weight_groups(pl);
        g_autofree double *src = read_group(pl->operands, &g, index),
                          *diff_dst = read_group(diff_dst_of(pl), &g, index);
        return reference_prelu_weight_gradient(src, diff_dst, g.members);
    }
    double src = read_element(pl, QB_SRC, 0, 0, t, index),
           weight = read_element(pl, QB_WEIGHTS, 0, 0, t, index);
    return t->role == QB_DST ? reference_prelu(src, weight)
                             : reference_prelu_backward(
                                   src, weight, read_element(pl, QB_DIFF_DST, 0, 0, t, index));
}

const checker prelu_checker = {.fill_spec = prelu_fill_spec,
                               .prepare = prepare_sums,
                               .expect = expect_prelu,
                               .reference = reference_element,
                               .extra_memory = table_memory};
