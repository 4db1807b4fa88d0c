/* The data and the expected values of a softmax. */
#include "drivers/common/post_ops.h"
#include "harness/base/hash.h"
#include "harness/data/buffer_cache.h"
#include "harness/data/elements.h"
#include "harness/data/special_values.h"
#include "references/common/types.h"
#include "references/softmax.h"

static int axis_of(const plan *pl) { return (int)plan_parameter_value(pl, "axis"); }
static bool is_log(const plan *pl) { return plan_parameter_value(pl, "log") != 0; }
static bool is_backward(const plan *pl) { return pl->op.direction == QB_BACKWARD_DATA; }

/* Element i of the tensor is at index i / stride % length on the axis. */
typedef struct {
    int64_t count, length, stride;
} row_shape;

static row_shape rows_of(const plan *pl) {
    const qb_tensor *t = pl->tensors[0];
    int axis = axis_of(pl);
    row_shape rows = {.length = t->dims[axis], .stride = 1};
    rows.count = rows.length ? qb_element_count(t) / rows.length : 0;
    for (int d = axis + 1; d < t->rank; d++)
        rows.stride *= t->dims[d];
    return rows;
}

/* Each special value has a row of its own, in whose middle it lies. The first and the last row,
 * where faults gather, stay without one. */
static special_places row_specials(const plan *pl) {
    row_shape rows = rows_of(pl);
    if (rows.count < MIN_FOR_SPECIAL_VALUES || rows.length < 2)
        return (special_places){0};
    /* The rows are counted along the dims before the axis if there are enough, or else after it. */
    int64_t outer = rows.count / rows.stride, count = outer > SPECIAL_COUNT ? outer : rows.stride;
    int64_t next_row = outer > SPECIAL_COUNT ? rows.length * rows.stride : 1;
    int64_t first = next_row + rows.length / 2 * rows.stride;
    int64_t step = (count - 1) / SPECIAL_COUNT * next_row;
    return (special_places){first, step, first, step};
}

static fill_spec backward_fill_spec(const plan *pl, const operand *o, data_kind kind) {
    bool is_dst = o->tensor.role == QB_DST;
    double low = !is_dst ? -1 : is_log(pl) ? -8 : 0, high = is_dst && is_log(pl) ? 0 : 1;
    /* The product of the two steps is the 2^-7 at which gradient_sum() is exact. */
    return kind == DATA_EXACT ? fill_grid(o->initial_type, is_dst ? 0x1p-4 : 0x1p-3, low, high)
                              : fill_uniform(o->initial_type, low, high);
}

static fill_spec softmax_fill_spec(const plan *pl, const operand *o, data_kind kind) {
    qb_type type = o->initial_type;
    if (is_backward(pl))
        return backward_fill_spec(pl, o, kind);
    if (o->tensor.is_output || kind == DATA_ORDINARY)
        return fill_uniform(type, -4, 4);
    /* The values lie close together, so that every term counts in the sum. They lie so far from 0
     * that the exponentials underflow if a kernel takes a 0 of padding, or no value at all, for the
     * maximum. */
    double centre = types[type].lowest < 0 ? larger(-100, types[type].lowest + 2)
                                           : smaller(100, types[type].highest - 2);
    if (kind == DATA_EXACT)
        return fill_grid(type, 0x1p-12, centre - 2, centre + 2);
    /* Here they lie so far apart that the exponentials overflow if the maximum misses an element.
     * The most negative ones are what attention masks add. */
    fill_spec wide = fill_wide(type, 100, 100);
    if (!types[type].is_integer)
        wide.low = larger(types[type].lowest, -FLT_MAX);
    fill_add_edge_value(&wide, wide.low);
    if (takes_special_values(o, kind))
        wide.specials = row_specials(pl);
    return wide;
}

typedef struct {
    double max; /* of src, in the forward pass */
    union {
        row_sum partial;
        interval sum; /* once the row is complete: the denominator, or the sum of the gradient */
    };
} row;

typedef struct {
    row *rows;
} prepared_rows;

/* The inputs of a chunk, and the row that each element belongs to. */
typedef struct {
    row *rows[CHUNK];
    /* src or dst. After shift_and_exponentiate(), it is src minus its row's maximum. */
    double data[CHUNK];
    double diff_dst[CHUNK];
    interval exponentials[CHUNK];
} inputs;

static void read_inputs(const plan *pl, chunk part, inputs *in) {
    row_shape extent = rows_of(pl);
    int64_t inner = part.first % extent.stride, along = part.first / extent.stride % extent.length;
    row *first = PREPARED(const prepared_rows, pl)->rows +
                 part.first / extent.stride / extent.length * extent.stride;
    for (int i = 0; i < part.count; i++) {
        in->rows[i] = first + inner;
        if (++inner < extent.stride)
            continue;
        inner = 0;
        along = along + 1 < extent.length ? along + 1 : 0;
        first += along == 0 ? extent.stride : 0;
    }
    read_initial(pl->operands, pl->tensors[0], part, in->data);
    if (is_backward(pl))
        read_initial(plan_find(pl, QB_DIFF_DST, 0), pl->tensors[0], part, in->diff_dst);
}

static void shift_and_exponentiate(inputs *in, int count) {
    for (int i = 0; i < count; i++)
        in->data[i] -= in->rows[i]->max;
    softmax_exponentials(in->data, count, in->exponentials);
}

static void find_maxima(const plan *pl) {
    int64_t elements = qb_element_count(pl->tensors[0]);
    inputs in;
    for (int64_t n = 0; n < chunk_count(elements); n++) {
        chunk part = nth_chunk(elements, n);
        read_inputs(pl, part, &in);
        for (int i = 0; i < part.count; i++)
            in.rows[i]->max = larger(in.rows[i]->max, in.data[i]);
    }
}

static void add_terms(const plan *pl) {
    int64_t elements = qb_element_count(pl->tensors[0]);
    bool logarithmic = is_log(pl);
    inputs in;
    for (int64_t n = 0; n < chunk_count(elements); n++) {
        chunk part = nth_chunk(elements, n);
        read_inputs(pl, part, &in);
        if (!is_backward(pl))
            shift_and_exponentiate(&in, part.count);
        for (int i = 0; i < part.count; i++)
            if (is_backward(pl))
                add_gradient_term(&in.rows[i]->partial, logarithmic, in.data[i], in.diff_dst[i]);
            else
                add_exponential(&in.rows[i]->partial, in.exponentials[i]);
    }
}

static double row_memory(const plan *pl) { return (double)rows_of(pl).count * sizeof(row); }

/* Problems with the same inputs, axis and algorithm share their rows through the cache. */
static bool prepare_rows(plan *pl, buffer_cache *memory) {
    const operand *diff_dst = plan_find(pl, QB_DIFF_DST, 0);
    uint64_t key = hash_word(hash_word(pl->operands[0].content, diff_dst ? diff_dst->content : 0),
                             (uint64_t)axis_of(pl) * 2 + is_log(pl));
    buffer *b = buffer_cache_get(memory, key, (size_t)row_memory(pl), AT_START);
    if (!b)
        return false;
    row *rows = PREPARED(prepared_rows, pl)->rows = (row *)b->data;
    if (!b->is_new)
        return true;
    int64_t count = rows_of(pl).count;
    for (int64_t r = 0; r < count; r++)
        rows[r] = (row){.max = -INFINITY};
    if (!diff_dst)
        find_maxima(pl);
    add_terms(pl);
    bool logarithmic = is_log(pl);
    for (int64_t r = 0; r < count; r++)
        rows[r].sum = diff_dst ? gradient_sum(&rows[r].partial)
                               : softmax_denominator(logarithmic, &rows[r].partial);
    return true;
}

/* Under a relaxed accumulation mode, oneDNN's documentation lets a kernel keep the numerator in
 * dst, if that has the float type of src. Before 3.5 there was no such mode, and kernels always
 * did. */
static qb_type interim_type(const plan *pl, qb_type dst) {
    bool is_relaxed =
        pl->op.accumulation == QB_ACCUMULATE_RELAXED || pl->op.accumulation == QB_ACCUMULATE_ANY;
    bool rounds_twice = (is_relaxed && dst == pl->tensors[0]->type) ||
                        (pl->identity && pl->identity->softmax_rounds_twice);
    return rounds_twice && !types[dst].is_integer ? dst : QB_F32;
}

static void expect_backward(const plan *pl, chunk part, interval *expected) {
    bool logarithmic = is_log(pl);
    inputs in;
    read_inputs(pl, part, &in);
    if (logarithmic)
        softmax_exponentials(in.data, part.count, in.exponentials);
    for (int i = 0; i < part.count; i++)
        expected[i] =
            logarithmic
                ? logsoftmax_backward_interval(in.exponentials[i], in.diff_dst[i], in.rows[i]->sum)
                : softmax_backward_interval(in.data[i], in.diff_dst[i], in.rows[i]->sum);
}

static void expect_softmax(const plan *pl, const operand *output, chunk part, interval *expected) {
    if (is_backward(pl)) {
        expect_backward(pl, part, expected);
        return;
    }
    bool logarithmic = is_log(pl);
    inputs in;
    read_inputs(pl, part, &in);
    shift_and_exponentiate(&in, part.count);
    double scales[CHUNK];
    read_optional(pl, QB_SCALES, QB_SRC, 1, &output->tensor, part, scales);
    qb_type interim = interim_type(pl, output->tensor.type);
    for (int i = 0; i < part.count; i++)
        expected[i] = scaled(
            softmax_interval(logarithmic, in.data[i], in.exponentials[i], in.rows[i]->sum, interim),
            scales[i]);
    apply_epilogue(pl, output, part, expected);
}

static double *read_row(const plan *pl, qb_role role, int64_t first) {
    row_shape extent = rows_of(pl);
    double *values = g_new(double, (gsize)extent.length);
    for (int64_t k = 0; k < extent.length; k++)
        values[k] = read_element(pl, role, 0, 0, pl->tensors[0], first + k * extent.stride);
    return values;
}

static double reference_element(const plan *pl, const operand *output, int64_t index) {
    row_shape extent = rows_of(pl);
    int64_t i = index / extent.stride % extent.length, first = index - i * extent.stride;
    g_autofree double *data = read_row(pl, pl->tensors[0]->role, first);
    if (is_backward(pl)) {
        g_autofree double *diff_dst = read_row(pl, QB_DIFF_DST, first);
        return reference_softmax_backward(is_log(pl), data, diff_dst, extent.length, i);
    }
    epilogue e = read_epilogue(pl, output, index);
    double scale = read_element(pl, QB_SCALES, QB_SRC, 1, &output->tensor, index);
    return reference_epilogue(&e, scale * reference_softmax(is_log(pl), data, extent.length, i));
}

const checker softmax_checker = {.fill_spec = softmax_fill_spec,
                                 .prepare = prepare_rows,
                                 .expect = expect_softmax,
                                 .reference = reference_element,
                                 .extra_memory = row_memory};
