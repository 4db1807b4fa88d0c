/* The data and the expected values of resampling. */
#include "drivers/common/planes.h"
#include "drivers/common/post_ops.h"
#include "references/common/types.h"
#include "references/resampling.h"

static bool is_linear(const plan *pl) { return plan_parameter_value(pl, "linear") != 0; }

static double term_count(const plan *pl) {
    spatial_sizes s = plane_sizes(pl);
    return resampling_terms(is_linear(pl), &s, is_backward(pl));
}

static fill_spec exact_terms(const plan *pl) {
    qb_type type = pl->tensors[0]->type;
    double size =
        result_size(pl, pl->tensors[1]->type) / (is_backward(pl) ? sqrt(term_count(pl)) : 1);
    size = larger(size, types[type].is_integer);
    return fill_grid(type, binade(size) / CLAMP(binade(0x1p23 / term_count(pl)), 1, 4096), -size,
                     size);
}

/* Where several values make one result, they are of a like size, so that each counts. */
static fill_spec resampling_fill_spec(const plan *pl, const operand *o, data_kind kind) {
    qb_type type = o->initial_type;
    double size = result_size(pl, pl->tensors[1]->type);
    if (o->tensor.is_output)
        return fill_old_dst(pl, o);
    if (kind == DATA_ORDINARY)
        return fill_default(type, kind, size / 4);
    if (kind == DATA_EXACT)
        return exact_terms(pl);
    if (term_count(pl) > 1)
        return fill_default(type, kind, size);
    fill_spec spec = fill_wide(type, size, FLT_MAX);
    if (!is_backward(pl))
        spec.specials = plane_specials(pl, kind);
    return spec;
}

static int64_t list_links(int linear, const spatial_sizes *s, int d, position_link *links) {
    return resampling_links(linear, s, d, links);
}

static void compute_tables(const plan *pl, link_map *map, int64_t first, int64_t planes,
                           plane_tables to, double *scratch) {
    weigh_planes(pl, map, first, planes, to, scratch, true);
}

static bool prepare_resampling(plan *pl, buffer_cache *memory) {
    return prepare_planes(pl, memory,
                          &(plane_method){is_linear(pl),
                                          list_links,
                                          {LINKS_PER_OUTPUT, LINKS_PER_OUTPUT, LINKS_PER_OUTPUT},
                                          compute_tables});
}

static void expect_resampling(const plan *pl, const operand *output, chunk part,
                              interval *expected) {
    const plane_tables *all = PREPARED(const plane_tables, pl);
    bool linear = is_linear(pl);
    double terms = term_count(pl), step = pl->has_exact_data ? exact_terms(pl).step : 0;
    for (int64_t i = 0, at = part.first; i < part.count; i++, at++)
        expected[i] = resampling_interval(linear, terms, step, all->values[at], all->sizes[at],
                                          all->extras[at]);
    if (!is_backward(pl))
        apply_epilogue(pl, output, part, expected);
}

static double reference_element(const plan *pl, const operand *output, int64_t index) {
    spatial_sizes s = plane_sizes(pl);
    int64_t size = plane_size(&s, is_backward(pl) ? s.input : s.output);
    g_autofree double *input = read_planes(pl->operands, index / size, 1);
    if (is_backward(pl))
        return reference_resampling_backward(is_linear(pl), &s, input, index % size);
    epilogue e = read_epilogue(pl, output, index);
    return reference_epilogue(&e, reference_resampling(is_linear(pl), &s, input, index % size));
}

const checker resampling_checker = {.fill_spec = resampling_fill_spec,
                                    .prepare = prepare_resampling,
                                    .expect = expect_resampling,
                                    .reference = reference_element,
                                    .extra_memory = plane_memory};
