/* The data and the expected values of pooling. */
#include "drivers/common/planes.h"
#include "drivers/common/post_ops.h"
#include "drivers/common/reduced_data.h"
#include "references/common/types.h"
#include "references/pooling.h"

static pooling_algorithm algorithm_of(const plan *pl) {
    return (pooling_algorithm)plan_parameter_value(pl, "average");
}

/* oneDNN's documentation lets a bf16 average accumulate in bf16. Under a relaxed accumulation mode,
 * so may the gradients of a maximum; and before 3.5, which is when a backend sets
 * softmax_rounds_twice, there was no other mode. */
static qb_type accumulator_of(const plan *pl) {
    qb_type type = pl->tensors[1]->type;
    bool is_relaxed = pl->op.accumulation == QB_ACCUMULATE_RELAXED ||
                      pl->op.accumulation == QB_ACCUMULATE_ANY ||
                      (pl->identity && pl->identity->softmax_rounds_twice);
    if (is_backward(pl) && is_relaxed && (type == QB_BF16 || type == QB_F16))
        return type;
    return algorithm_of(pl) != POOL_MAX && pl->tensors[0]->type == QB_BF16 && type == QB_BF16
               ? QB_BF16
               : QB_F32;
}

static double term_count(const plan *pl) {
    spatial_sizes s = plane_sizes(pl);
    return larger(is_backward(pl) ? overlapping_windows(&s) : (double)tap_count(&s), 1);
}

/* Exact data has sums that the accumulator holds exactly, even if most terms must then be 0. The
 * terms of an average's gradient are rounded anyway, so with a narrow accumulator only a few are
 * not 0, and each stands out from the bound. */
static fill_spec exact_terms(const plan *pl) {
    qb_type type = pl->tensors[0]->type, accumulator = accumulator_of(pl);
    double terms = term_count(pl), room = two_to(types[accumulator].mantissa_bits + 1);
    double steps = CLAMP(binade(room / terms), 1, 4096),
           size = binade(result_size(pl, pl->tensors[1]->type));
    size = types[type].is_integer ? smaller(2 * size, steps) : size;
    bool is_rounded = is_backward(pl) && algorithm_of(pl) != POOL_MAX && accumulator != QB_F32;
    return fill_sparse(fill_grid(type, size / steps, -size / 2, size),
                       (is_rounded ? 3 : room) / terms);
}

static fill_spec pooling_fill_spec(const plan *pl, const operand *o, data_kind kind) {
    qb_type type = o->initial_type;
    double size = result_size(pl, pl->tensors[1]->type), terms = term_count(pl);
    spatial_sizes s = plane_sizes(pl);
    bool is_compared = algorithm_of(pl) == POOL_MAX && o->tensor.role == QB_SRC;
    if (o->tensor.is_output)
        return fill_old_dst(pl, o);
    if (kind == DATA_ORDINARY)
        return fill_default(type, kind, size / 4);
    if (is_compared && (kind == DATA_EXACT || is_backward(pl))) {
        fill_spec range = fill_uniform(type, -size, size);
        return fill_peaks(range.low, range.high, (double)tap_count(&s));
    }
    if (kind == DATA_EXACT)
        return exact_terms(pl);
    /* In a long sum, values of every magnitude would leave only the largest few to count. */
    double limit = is_compared ? FLT_MAX : (types[type].is_integer ? 0x1p30 : FLT_MAX / 2) / terms;
    fill_spec spec = is_compared || (terms <= 16 && !is_backward(pl))
                         ? fill_wide(type, size, limit)
                         : fill_default(type, kind, smaller(size, limit));
    if (!is_backward(pl))
        spec.specials = plane_specials(pl, kind);
    return spec;
}

static int64_t list_links(int algorithm, const spatial_sizes *s, int d, position_link *links) {
    return pooling_links((pooling_algorithm)algorithm, s, d, links);
}

/* Backward from a maximum, the extras say how much gradient may go to another tap that ties. */
static void compute_tables(const plan *pl, link_map *map, int64_t first, int64_t planes,
                           plane_tables to, double *scratch) {
    if (algorithm_of(pl) != POOL_MAX) {
        weigh_planes(pl, map, first, planes, to, scratch, false);
        return;
    }
    const spatial_sizes *s = &map->sizes;
    int64_t inputs = plane_size(s, s->input), outputs = plane_size(s, s->output);
    g_autofree double *src = read_planes(plan_find(pl, QB_SRC, 0), first, planes);
    g_autofree double *dst = is_backward(pl) ? g_new(double, (gsize)(planes * outputs + 1)) : NULL;
    map->is_backward = false;
    follow_links(map, BY_MAXIMUM, planes, src, dst ? dst : to.values, scratch);
    g_autofree double *diff_dst = dst ? read_planes(pl->operands, first, planes) : NULL;
    for (int64_t i = 0; dst && i < planes; i++)
        add_won_gradients(
            s, src + i * inputs, dst + i * outputs, diff_dst + i * outputs,
            (won_gradients){to.values + i * inputs, to.sizes + i * inputs, to.extras + i * inputs});
}

static bool prepare_pooling(plan *pl, buffer_cache *memory) {
    plane_method method = {(int)algorithm_of(pl), list_links, .compute = compute_tables};
    for (int d = 0; d < QB_MAX_WINDOWS; d++)
        method.links_per_output[d] = pl->op.windows[d].taps;
    return prepare_planes(pl, memory, &method);
}

static pooling_sum sum_of(const plan *pl) {
    spatial_sizes s = plane_sizes(pl);
    pooling_algorithm algorithm = algorithm_of(pl);
    double divisor = algorithm == POOL_MAX ? 1 : (double)tap_count(&s);
    double step = types[pl->tensors[0]->type].is_integer ? 1
                  : pl->has_exact_data                   ? exact_terms(pl).step
                                                         : 0;
    pooling_sum how = {term_count(pl), step, divisor, is_power_of_two(divisor), accumulator_of(pl)};
    for (int d = 0; d < s.count && algorithm == POOL_AVERAGE_OF_REAL; d++)
        how.divides_exactly &= s.windows[d].left_padding == 0 && s.windows[d].right_padding <= 0;
    return how;
}

static void expect_pooling(const plan *pl, const operand *output, chunk part, interval *expected) {
    const plane_tables *all = PREPARED(const plane_tables, pl);
    const double *values = all->values + part.first, *sizes = all->sizes + part.first;
    pooling_sum how = sum_of(pl);
    if (is_backward(pl)) {
        pooling_gradient_intervals(&how, values, sizes, all->extras + part.first, part.count,
                                   expected);
        return;
    }
    if (algorithm_of(pl) == POOL_MAX)
        maximum_intervals(pl->tensors[0]->type, output->tensor.type, values, part.count, expected);
    else
        average_intervals(&how, values, sizes, part.count, expected);
    apply_epilogue(pl, output, part, expected);
}

static double reference_element(const plan *pl, const operand *output, int64_t index) {
    spatial_sizes s = plane_sizes(pl);
    int64_t size = plane_size(&s, is_backward(pl) ? s.input : s.output);
    const operand *compared = plan_find(pl, QB_SRC, 0);
    g_autofree double *src = compared ? read_planes(compared, index / size, 1) : NULL;
    if (is_backward(pl)) {
        g_autofree double *diff_dst = read_planes(pl->operands, index / size, 1);
        return reference_pooling_backward(algorithm_of(pl), &s, src, diff_dst, index % size);
    }
    epilogue e = read_epilogue(pl, output, index);
    return reference_epilogue(&e, reference_pooling(algorithm_of(pl), &s, src, index % size));
}

const checker pooling_checker = {.fill_spec = pooling_fill_spec,
                                 .prepare = prepare_pooling,
                                 .expect = expect_pooling,
                                 .reference = reference_element,
                                 .extra_memory = plane_memory};
