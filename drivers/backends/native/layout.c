/* Analyses layouts, and lays scales and zero points out in the order of memory. */
#include "kernel.h"

#include <stdlib.h>

/* If the channel changes more often than every MIN_RUN elements, the tables get an entry for each
 * element, so that the loops stay long. */
enum { MIN_RUN = 128 };

/* One level of a layout in memory. Each step along it moves `stride` elements, and adds `weight` to
 * the coordinate in `dim`. A plain dim has one subdim, and a blocked dim has one more for each
 * block. */
typedef struct {
    int dim;
    int64_t size, stride, weight;
} subdim;

typedef struct {
    int count;
    subdim items[2 * QB_MAX_RANK]; /* innermost first; at most one for each dim and each block */
} subdims;

static void add_subdim(subdims *all, subdim a) {
    if (a.size == 1)
        return;
    int i = all->count++;
    for (; i > 0 && all->items[i - 1].stride > a.stride; i--)
        all->items[i] = all->items[i - 1];
    all->items[i] = a;
}

static subdims subdims_of(const qb_tensor *t) {
    const qb_layout *layout = &t->layout;
    subdims all = {0};
    for (int d = 0; d < t->rank; d++) {
        int64_t tile = 1, weight = 1;
        for (int j = layout->block_count - 1; j >= 0; tile *= layout->block_sizes[j--])
            if (layout->block_dims[j] == d) {
                add_subdim(&all, (subdim){d, layout->block_sizes[j], tile, weight});
                weight *= layout->block_sizes[j];
            }
        add_subdim(&all,
                   (subdim){d, (t->dims[d] + weight - 1) / weight, layout->strides[d], weight});
    }
    return all;
}

bool native_is_dense(const qb_tensor *t) {
    subdims all = subdims_of(t);
    int64_t span = 1;
    for (int i = 0; i < all.count; span *= all.items[i++].size)
        if (all.items[i].stride != span)
            return false;
    return t->layout.offset == 0 && span == qb_element_count(t);
}

bool native_same_order(const qb_tensor *a, const qb_tensor *b) {
    subdims x = subdims_of(a), y = subdims_of(b);
    bool same = x.count == y.count;
    for (int i = 0; same && i < x.count; i++)
        same = x.items[i].dim == y.items[i].dim && x.items[i].size == y.items[i].size;
    return same;
}

static bool allocate(channels *c, int64_t run, int64_t period) {
    float *entries = malloc(3 * (size_t)period * sizeof *entries);
    if (entries)
        *c = (channels){entries, entries + period, entries + 2 * period, run, period};
    return entries != NULL;
}

bool native_linear_channels(channels *c, float alpha, float beta) {
    if (!allocate(c, INT64_MAX, 1))
        return false;
    *c->zero = 0;
    *c->scale = alpha;
    *c->shift = beta;
    return true;
}

/* The scale or zero point of the element at offset `place` in memory. */
static float entry_at(const qb_tensor *table, const subdims *all, int64_t place, float if_absent) {
    if (!table)
        return if_absent;
    int64_t point[QB_MAX_RANK] = {0}, index = 0;
    for (const subdim *a = all->items; a < all->items + all->count; a++)
        if (table->mask >> a->dim & 1)
            point[a->dim] += place / a->stride % a->size * a->weight;
    for (int d = 0; d < table->rank; d++) {
        int64_t group = d >= table->rank - 2 ? table->groups[d - (table->rank - 2)] : 0;
        index += (group ? point[d] / group : point[d]) * table->layout.strides[d];
    }
    return table->type == QB_F32 ? ((const float *)table->data)[index]
                                 : (float)((const int32_t *)table->data)[index];
}

bool native_quantize_channels(channels *c, const qb_op *op) {
    const qb_tensor *dst = qb_find(op, QB_DST, 0);
    int mask = 0;
    for (int i = 0; i < op->tensor_count; i++)
        if (op->tensors[i]->role == QB_SCALES || op->tensors[i]->role == QB_ZERO_POINTS)
            mask |= op->tensors[i]->mask;

    /* The entry changes with each step of the innermost masked subdim, and the entries repeat
     * beyond the outermost one. */
    subdims all = subdims_of(dst);
    int64_t run = INT64_MAX, cycle = INT64_MAX;
    for (const subdim *a = all.items; a < all.items + all.count; a++)
        if (mask >> a->dim & 1) {
            run = a->stride < run ? a->stride : run;
            cycle = a->stride * a->size;
        }
    if (run < MIN_RUN) {
        run = 1;
        cycle *= 4 * MIN_RUN / cycle + 1;
    }
    if (!allocate(c, run, cycle / run))
        return false;

    const qb_tensor *src_zero = qb_find(op, QB_ZERO_POINTS, QB_SRC),
                    *dst_zero = qb_find(op, QB_ZERO_POINTS, QB_DST),
                    *src_scale = qb_find(op, QB_SCALES, QB_SRC),
                    *dst_scale = qb_find(op, QB_SCALES, QB_DST);
    for (int64_t i = 0; i < c->period; i++) {
        c->zero[i] = entry_at(src_zero, &all, i * run, 0);
        c->scale[i] = entry_at(src_scale, &all, i * run, 1) / entry_at(dst_scale, &all, i * run, 1);
        c->shift[i] = entry_at(dst_zero, &all, i * run, 0);
    }
    return true;
}
