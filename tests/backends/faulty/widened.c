/* Plants the faults in padding and in broadcasts. */
#include "widened.h"

#include "tensors.h"

#include "harness/data/elements.h"
#include "references/common/window.h"

enum { BEFORE, AFTER };

/* Whether the positions of `t` are the steps of the window. Otherwise it slides over them. */
static bool has_steps(const qb_op *op, const qb_tensor *t) {
    return (t->role == QB_SRC) == is_deconvolution(op);
}

/* How many positions the copy has beyond one edge of the spatial dim `d`. */
static int64_t margin(const kernel *k, const qb_tensor *t, int d, int side) {
    fault_kind kind = fault_in(k->fault, t);
    qb_window w = k->op->windows[d];
    int64_t in_reach = has_steps(k->op, t) ? (window_extent(w) - 1) / w.stride
                       : side == BEFORE    ? w.left_padding
                                           : MAX(w.right_padding, 0);
    if (kind == FAULT_padding_is)
        return in_reach;
    return 2 * d + side == (int)k->fault->n ? MIN(in_reach, 1) : 0;
}

static bool has_margins(const kernel *k, const qb_tensor *t) {
    fault_kind kind = fault_in(k->fault, t);
    return (kind == FAULT_padding_is || kind == FAULT_edge_repeats) && k->op->windows[0].taps > 0 &&
           (t->role == QB_SRC || t->role == QB_DIFF_DST);
}

static bool has_flat_batch(const kernel *k, const qb_tensor *t) {
    return fault_in(k->fault, t) == FAULT_flat_batch && !t->is_output;
}

void widen(kernel *k, qb_tensor *copy) {
    for (int d = 0; d < copy->rank - 2 && has_flat_batch(k, copy); d++)
        copy->dims[d] = qb_find(k->op, QB_DST, 0)->dims[d];
    for (int d = 0; d < copy->rank - 2 && has_margins(k, copy); d++) {
        int64_t before = margin(k, copy, d, BEFORE), after = margin(k, copy, d, AFTER);
        qb_window *w = &k->passed.windows[d];
        int64_t padding_per_position = has_steps(k->op, copy) ? w->stride : -1;
        copy->dims[2 + d] += before + after;
        w->left_padding += before * padding_per_position;
        w->right_padding += after * padding_per_position;
    }
}

/* The element of `t` that is nearest to an element of the copy, and whether they are the same. */
static int64_t nearest(const kernel *k, const qb_tensor *t, const qb_tensor *copy, int64_t index,
                       bool *is_same) {
    int64_t at[QB_MAX_RANK], own = 0;
    coordinates_of(copy, index, at);
    *is_same = true;
    for (int d = 0; d < t->rank; d++) {
        int64_t position = at[d] - (d < 2 ? 0 : margin(k, t, d - 2, BEFORE));
        *is_same &= position >= 0 && position < t->dims[d];
        own = own * t->dims[d] + CLAMP(position, 0, t->dims[d] - 1);
    }
    return own;
}

double *load_widened(const kernel *k, const qb_tensor *t, const qb_tensor *copy) {
    g_autofree double *own = load(k->fault, t);
    int64_t own_count = qb_element_count(t), count = qb_element_count(copy);
    if (count <= own_count)
        return g_steal_pointer(&own);
    double *values = new_values(count);
    for (int64_t i = 0; i < count && own_count > 0; i++) {
        bool is_same = true;
        values[i] = own[has_margins(k, t) ? nearest(k, t, copy, i, &is_same) : i % own_count];
        if (!is_same && k->fault->kind == FAULT_padding_is)
            values[i] = k->fault->n;
    }
    return values;
}
