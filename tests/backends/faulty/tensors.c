/* Reads and writes tensors of any layout and type, and plants the faults in doing so. */
#include "tensors.h"

#include "harness/data/elements.h"
#include "harness/data/fill.h"
#include "harness/problem/layout.h"
#include "references/common/types.h"

double *new_values(int64_t count) { return g_new0(double, (size_t)count + 1); }

double *read_values(const qb_tensor *t) {
    int64_t count = qb_element_count(t);
    double *values = new_values(count);
    for (int64_t c = 0; c < chunk_count(count); c++)
        read_current(t, nth_chunk(count, c), values + c * CHUNK);
    return values;
}

void write_values(const qb_tensor *t, const double *values, int64_t count) {
    for (int64_t c = 0; c < chunk_count(count); c++) {
        uint32_t codes[CHUNK];
        chunk part = nth_chunk(count, c);
        type_encode(t->type, values + part.first, part.count, codes);
        write_codes(t, t->data, part, codes);
    }
}

void make_row_major(qb_tensor *t) {
    g_strlcpy(t->tag, "abcdefghijkl", (gsize)t->rank + 1);
    tag_to_layout(t->tag, t->rank, t->dims, &t->layout, NULL);
}

double narrowed(double x, double bits) {
    return isnormal(x) ? to_multiple(x, binade(x) * two_to(-(int)bits)) : x;
}

/* The tensor as a kernel with the fault would take it to be. */
static qb_tensor as_addressed(fault_kind kind, const qb_tensor *t) {
    qb_tensor seen = *t;
    if (kind == FAULT_no_offset)
        seen.layout.offset = 0;
    if (kind == FAULT_no_strides && !*t->tag)
        make_row_major(&seen);
    return seen;
}

static void repeat_last_but_one(const qb_tensor *t, int dim, double *values) {
    int64_t step = 1;
    for (int d = dim + 1; d < t->rank; d++)
        step *= t->dims[d];
    for (int64_t i = 0, count = qb_element_count(t); i < count && t->dims[dim] > 1; i++)
        if (i / step % t->dims[dim] == t->dims[dim] - 1)
            values[i] = values[i - step];
}

double *load(const fault *f, const qb_tensor *t) {
    fault_kind kind = fault_in(f, t);
    qb_tensor seen = as_addressed(kind, t);
    if (kind == FAULT_as_signed && t->type == QB_U8)
        seen.type = QB_S8;
    double *values = read_values(&seen);
    int64_t count = qb_element_count(t), n = (int64_t)f->n;
    for (int64_t i = 0; kind != FAULT_none && i < count; i++)
        if (kind == FAULT_narrow)
            values[i] = narrowed(values[i], f->n);
        else if (kind == FAULT_repeat)
            values[i] = values[i % n];
        else if (kind == FAULT_ignore)
            values[i] = f->n;
        else if (kind == FAULT_nudge && values[i] == f->n)
            values[i] += 0x1p-20;
    if (kind == FAULT_drop_last && count > n)
        values[count - 1] = 0;
    if (kind == FAULT_stops_early && n >= 1 && n <= t->rank)
        repeat_last_but_one(t, t->rank - (int)n, values);
    volatile uint8_t *bytes = t->data;
    if (kind == FAULT_read_past)
        (void)bytes[t->size];
    if (kind == FAULT_change_input && count > 0)
        bytes[t->size - 1] ^= 1;
    return values;
}

int64_t broadcast_index(const qb_tensor *t, const qb_tensor *over, int64_t index) {
    int64_t at[QB_MAX_RANK], own = 0;
    coordinates_of(over, index, at);
    for (int d = 0, outer = over->rank - t->rank; d < t->rank; d++, outer++)
        own = own * t->dims[d] + at[outer] / (over->dims[outer] / t->dims[d]);
    return own;
}

double *load_broadcast(const fault *f, const qb_tensor *t, const qb_tensor *over) {
    g_autofree double *own = load(f, t);
    int64_t count = qb_element_count(over), columns = over->dims[over->rank - 1];
    double *values = new_values(count);
    for (int64_t row = 0; row < count; row += columns) {
        const double *first = own + broadcast_index(t, over, row);
        int64_t group = columns / t->dims[t->rank - 1];
        for (int64_t j = 0; j < columns; first++)
            for (int64_t end = j + group; j < end; j++)
                values[row + j] = *first;
    }
    return values;
}

/* A value that the right conversion turns into what the faulty one makes of x. */
static double misconverted(const fault *f, qb_type type, double x) {
    const type_traits *to = &types[type];
    double ulp = type_ulp(to, x), span = to->highest - to->lowest + 1;
    switch (f->kind) {
    case FAULT_ulps:
        return x + f->n * (x == 0 ? 0 : type_ulp(&types[QB_F32], x));
    case FAULT_toward_zero:
        return trunc(x / ulp) * ulp;
    case FAULT_ties_away:
        return round(x / ulp) * ulp;
    case FAULT_wrap_around:
        return to->is_integer ? x - span * floor((rint(x) - to->lowest) / span) : x;
    case FAULT_stop_short:
        return to->is_integer ? larger(x, to->lowest + 1) : x;
    default:
        return x;
    }
}

/* In the layouts that the tests use, the last byte is padding or a gap if any byte is. */
static void write_stray_byte(fault_kind kind, const qb_tensor *t) {
    uint8_t *bytes = t->data;
    bool is_padded = padded_element_count(t) > qb_element_count(t);
    bool has_gaps = t->size > bytes_for(t->type, padded_element_count(t));
    if ((kind == FAULT_dirty_padding && is_padded) || (kind == FAULT_dirty_gaps && has_gaps))
        bytes[t->size - 1] = 1;
    if (kind == FAULT_write_past)
        bytes[t->size] = 0;
    if (kind == FAULT_write_before)
        bytes[-1] = 0;
}

void save(const fault *f, const qb_tensor *t, double *values) {
    fault_kind kind = fault_in(f, t);
    int64_t count = qb_element_count(t), n = (int64_t)f->n;
    g_autofree double *old = kind == FAULT_add_to_old ? read_values(t) : NULL;
    for (int64_t i = 0; kind != FAULT_none && i < count; i++) {
        if (kind == FAULT_swap_pairs && i >= n && i % 2 == 0 && i + 1 < count) {
            double first = values[i];
            values[i] = values[i + 1];
            values[i + 1] = first;
        }
        values[i] = misconverted(f, t->type, old ? values[i] + old[i] : values[i]);
    }
    qb_tensor padded = with_padding(t);
    if (qb_element_count(&padded) > count) {
        g_autofree double *before = read_values(t);
        set_every_element(&padded, t->data, 0);
        write_values(t, before, count);
    }
    write_stray_byte(kind, t);
    if (kind == FAULT_skip_tail && count > n)
        count -= count % n;
    qb_tensor seen = as_addressed(kind, t);
    write_values(&seen, values, count);
}
