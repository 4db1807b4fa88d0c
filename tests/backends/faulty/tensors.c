#include "faulty.h"

#include "harness/data/elements.h"
#include "harness/problem/layout.h"
#include "references/common/types.h"

double narrowed(double x, double bits) {
    return isnormal(x) ? to_multiple(x, binade(x) * two_to(-(int)bits)) : x;
}

static fault_kind fault_in(const kernel *k, const qb_tensor *t) {
    return k->fault.role < 0 || k->fault.role == (int)t->role ? k->fault.kind : FAULT_none;
}

static qb_tensor as_addressed(const kernel *k, const qb_tensor *t) {
    qb_tensor seen = *t;
    if (fault_in(k, t) == FAULT_no_offset)
        seen.layout.offset = 0;
    if (fault_in(k, t) == FAULT_no_strides && !*t->tag)
        tag_to_layout(tag_for_rank(&(tag){"abx"}, t->rank).text, t->rank, t->dims, &seen.layout,
                      NULL);
    return seen;
}

double *load(const kernel *k, const qb_tensor *t) {
    fault_kind kind = fault_in(k, t);
    qb_tensor seen = as_addressed(k, t);
    if (kind == FAULT_as_signed && t->type == QB_U8)
        seen.type = QB_S8;
    int64_t count = qb_element_count(t), n = (int64_t)k->fault.n;
    double *values = g_new0(double, (size_t)count + 1);
    for (int64_t c = 0; c < chunk_count(count); c++)
        read_current(&seen, nth_chunk(count, c), values + c * CHUNK);

    for (int64_t i = 0; kind != FAULT_none && i < count; i++)
        if (kind == FAULT_narrow)
            values[i] = narrowed(values[i], k->fault.n);
        else if (kind == FAULT_repeat)
            values[i] = values[i % n];
        else if (kind == FAULT_ignore)
            values[i] = k->fault.n;
    volatile uint8_t *bytes = t->data;
    if (kind == FAULT_drop_last && count > n)
        values[count - 1] = 0;
    if (kind == FAULT_read_past)
        (void)bytes[t->size];
    if (kind == FAULT_change_input && count > 0)
        bytes[t->size - 1] ^= 1;
    return values;
}

double *load_over(const kernel *k, qb_role role, int index, double absent, const qb_tensor *over) {
    const qb_tensor *t = qb_find(k->op, role, index);
    g_autofree double *own = t ? load(k, t) : g_memdup2(&absent, sizeof absent);
    int64_t count = qb_element_count(over), columns = over->dims[over->rank - 1];
    double *values = g_new(double, (size_t)count + 1);
    for (int64_t row = 0; row < count; row += columns) {
        int64_t at[QB_MAX_RANK], first = 0, group = columns;
        coordinates_of(over, row, at);
        for (int d = 0; t && d < t->rank; d++) {
            int outer = d + over->rank - t->rank;
            group = over->dims[outer] / t->dims[d];
            first = first * t->dims[d] + at[outer] / group;
        }
        for (int64_t j = 0; j < columns; first++)
            for (int64_t end = j + group; j < end; j++)
                values[row + j] = own[first];
    }
    return values;
}

static double misconverted(const kernel *k, qb_type type, double x) {
    const type_traits *to = &types[type];
    double ulp = type_ulp(to, x), span = to->highest - to->lowest + 1;
    switch (k->fault.kind) {
    case FAULT_ulps:
        return x + k->fault.n * (x == 0 ? 0 : type_ulp(&types[QB_F32], x));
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

static void spoil_memory(const qb_tensor *t, fault_kind kind) {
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

void save(const kernel *k, const qb_tensor *t, double *values) {
    fault_kind kind = fault_in(k, t);
    qb_tensor seen = as_addressed(k, t);
    int64_t count = qb_element_count(t), n = (int64_t)k->fault.n;
    g_autofree double *old = kind == FAULT_add_to_old ? load(k, t) : NULL;
    for (int64_t i = 0; kind != FAULT_none && i < count; i++) {
        if (kind == FAULT_swap_pairs && i >= n && i % 2 == 0 && i + 1 < count) {
            double first = values[i];
            values[i] = values[i + 1];
            values[i + 1] = first;
        }
        values[i] = misconverted(k, t->type, values[i] + (old ? old[i] : 0));
    }
    spoil_memory(t, kind);
    if (kind == FAULT_skip_tail && count > n)
        count -= count % n;
    for (int64_t c = 0; c < chunk_count(count); c++) {
        uint32_t codes[CHUNK];
        chunk part = nth_chunk(count, c);
        type_encode(t->type, values + part.first, part.count, codes);
        write_codes(&seen, t->data, part, codes);
    }
}
