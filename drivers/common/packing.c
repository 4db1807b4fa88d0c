/* Reads a tile as a grid, with one list of offsets for its vectors and one for its terms. */
#include "drivers/common/packing.h"

#include "harness/data/grid.h"

_Static_assert((int)TILE_WIDTH <= CHUNK && TILE_LENGTH <= TILE_WIDTH, "a tile must fit in a grid");

const operand *inner_quantizer(const plan *pl, qb_role role, qb_role of) {
    const operand *o = of <= QB_WEIGHTS ? plan_find(pl, role, (int)of) : NULL;
    return o && o->is_reduced ? o : NULL;
}

factor_box whole_factor(const plan *pl, const operand *source, int vector_dims, int term_dims) {
    const qb_tensor *t = &source->tensor;
    factor_box box = {source, inner_quantizer(pl, QB_ZERO_POINTS, t->role),
                      inner_quantizer(pl, QB_SCALES, t->role), vector_dims, term_dims};
    memcpy(box.extent, t->dims, sizeof box.extent);
    return box;
}

/* The steps in `t` along the masked dims of the box, for `count` of its places from `first` on. */
static void list_offsets(const factor_box *box, const qb_tensor *t, int dims, int64_t first,
                         int count, int64_t *offsets) {
    const qb_tensor *over = &box->source->tensor;
    int64_t at[QB_MAX_RANK], steps[QB_MAX_RANK], sum = 0;
    for (int d = over->rank - 1; d >= 0; d--)
        if (dims >> d & 1) {
            at[d] = first % box->extent[d];
            first /= box->extent[d];
            sum += steps[d] = broadcast_step(t, over, d, box->origin[d] + at[d]);
        }
    for (int i = 0; i < count; i++) {
        offsets[i] = sum;
        for (int d = over->rank - 1; d >= 0; d--) {
            if (!(dims >> d & 1))
                continue;
            at[d] = at[d] + 1 < box->extent[d] ? at[d] + 1 : 0;
            sum -= steps[d];
            sum += steps[d] = broadcast_step(t, over, d, box->origin[d] + at[d]);
            if (at[d] > 0)
                break;
        }
    }
}

static void read_tile(const factor_box *box, const operand *o, tile_span span, tile out) {
    int64_t base, vectors[TILE_WIDTH], terms[TILE_LENGTH];
    list_offsets(box, &o->tensor, ~(box->vector_dims | box->term_dims), 0, 1, &base);
    list_offsets(box, &o->tensor, box->vector_dims, span.first, span.count, vectors);
    list_offsets(box, &o->tensor, box->term_dims, span.first_k, span.length, terms);
    base += o->tensor.layout.offset;
    read_grid(o,
              span.is_right ? (grid){base, terms, vectors, span.length, span.count}
                            : (grid){base, vectors, terms, span.count, span.length},
              out.at, out.stride, 1);
}

/* Subtracts the zero points from a tile, or multiplies it by the scales. */
static void apply(const factor_box *box, const operand *applied, tile_span span, tile out) {
    int64_t height = span.is_right ? span.length : span.count,
            width = span.is_right ? span.count : span.length;
    g_autofree double *values = g_new(double, (gsize)(height * width));
    read_tile(box, applied, span, (tile){values, width});
    bool are_scales = applied->tensor.role == QB_SCALES;
    for (int64_t r = 0; r < height; r++)
        for (int64_t c = 0; c < width; c++) {
            double *x = &out.at[r * out.stride + c];
            *x = are_scales ? *x * values[r * width + c] : *x - values[r * width + c];
        }
}

void pack_box(const factor_box *box, tile_span span, tile out) {
    read_tile(box, box->source, span, out);
    if (box->zero_points)
        apply(box, box->zero_points, span, out);
    if (box->scales)
        apply(box, box->scales, span, out);
}
