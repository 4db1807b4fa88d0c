/* An element's offset is a sum with one step for each dim. So two short tables give the offsets of
 * a whole tile: one with an entry for each vector, and one with an entry for each term. */
#include "drivers/common/packing.h"

#include "harness/data/elements.h"

_Static_assert((int)TILE_WIDTH <= CHUNK && TILE_LENGTH <= TILE_WIDTH, "a line must fit in a chunk");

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

typedef struct {
    const operand *of;
    int64_t base, vectors[TILE_WIDTH], terms[TILE_LENGTH];
} tile_offsets;

static void locate(const factor_box *box, const operand *o, tile_span span, tile_offsets *table) {
    table->of = o;
    if (!o)
        return;
    list_offsets(box, &o->tensor, ~(box->vector_dims | box->term_dims), 0, 1, &table->base);
    list_offsets(box, &o->tensor, box->vector_dims, span.first, span.count, table->vectors);
    list_offsets(box, &o->tensor, box->term_dims, span.first_k, span.length, table->terms);
}

static void read_line(const tile_offsets *table, tile_span span, bool is_vector, int index,
                      double *values) {
    if (is_vector)
        read_at(table->of, table->base + table->vectors[index], table->terms, span.length, values);
    else
        read_at(table->of, table->base + table->terms[index], table->vectors, span.count, values);
}

void put_line(tile_span span, tile out, bool is_vector, int index, const double *values) {
    double *first = is_vector ? tile_at(span, out, index, 0) : tile_at(span, out, 0, index);
    int count = is_vector ? span.length : span.count;
    if (is_vector != span.is_right)
        memcpy(first, values, (size_t)count * sizeof *values);
    else
        for (int i = 0; i < count; i++)
            first[i * out.stride] = values[i];
}

/* Lines follow the order of memory, unless that would make them very short. */
static bool reads_by_vector(const tile_offsets *table, tile_span span) {
    enum { SHORT_LINE = 8 };
    if (MIN(span.count, span.length) < SHORT_LINE)
        return span.length > span.count;
    return table->terms[1] - table->terms[0] < table->vectors[1] - table->vectors[0];
}

void pack_box(const factor_box *box, tile_span span, tile out) {
    tile_offsets source, zero_points, scales;
    locate(box, box->source, span, &source);
    locate(box, box->zero_points, span, &zero_points);
    locate(box, box->scales, span, &scales);
    bool is_vector = reads_by_vector(&source, span);
    int lines = is_vector ? span.count : span.length, count = is_vector ? span.length : span.count;
    for (int line = 0; line < lines; line++) {
        double values[TILE_WIDTH], other[TILE_WIDTH];
        read_line(&source, span, is_vector, line, values);
        if (zero_points.of) {
            read_line(&zero_points, span, is_vector, line, other);
            for (int i = 0; i < count; i++)
                values[i] -= other[i];
        }
        if (scales.of) {
            read_line(&scales, span, is_vector, line, other);
            for (int i = 0; i < count; i++)
                values[i] *= other[i];
        }
        put_line(span, out, is_vector, line, values);
    }
}
