/* Walks a tensor's layout in runs of evenly spaced elements, and copies them in or out. */
#include "harness/data/elements.h"

#include "harness/problem/layout.h"
#include "references/common/types.h"
#include "references/common/vectorize.h"

typedef struct {
    int64_t extent;
    int64_t stride; /* of a linear axis */
    int dim;        /* LINEAR, or the dim that is blocked or grouped */
    int64_t group;  /* neighbouring indices that are one element */
} walk_axis;

enum { LINEAR = -1 };

/* A position in a tensor, as an index along each axis. The axes are the dims, less those of size 1,
 * and with dense neighbours merged. `step` is the share of `offset` that each axis has. */
typedef struct {
    const qb_layout *layout;
    int count;
    walk_axis axes[QB_MAX_RANK];
    int64_t index[QB_MAX_RANK], step[QB_MAX_RANK];
    int64_t offset;
} layout_walk;

static void add_axis(layout_walk *w, walk_axis next) {
    walk_axis *last = w->count > 0 ? &w->axes[w->count - 1] : NULL;
    if (last && last->dim == LINEAR && next.dim == LINEAR &&
        last->stride == next.stride * next.extent) {
        last->extent *= next.extent;
        last->stride = next.stride;
    } else {
        w->axes[w->count++] = next;
    }
}

static inline void move_to(layout_walk *w, int a, int64_t index) {
    const walk_axis *x = &w->axes[a];
    int64_t step = x->dim == LINEAR ? index * x->stride
                                    : layout_step(w->layout, x->dim, quotient(index, x->group));
    w->offset += step - w->step[a];
    w->step[a] = step;
    w->index[a] = index;
}

static void walk_start(layout_walk *w, const qb_tensor *t, const qb_tensor *over, int64_t first) {
    w->layout = &t->layout;
    w->offset = t->layout.offset;
    w->count = 0;
    for (int d = 0; d < over->rank; d++) {
        int own = d - (over->rank - t->rank);
        int64_t extent = over->dims[d];
        if (extent == 1)
            continue;
        if (own < 0 || t->dims[own] == 1)
            add_axis(w, (walk_axis){extent, 0, LINEAR, 1});
        else if (t->dims[own] == extent && layout_block(&t->layout, own) == 1)
            add_axis(w, (walk_axis){extent, t->layout.strides[own], LINEAR, 1});
        else
            add_axis(w, (walk_axis){extent, 0, own, extent / t->dims[own]});
    }
    if (w->count == 0)
        add_axis(w, (walk_axis){1, 0, LINEAR, 1});
    for (int a = w->count - 1; a >= 0; a--) {
        w->step[a] = 0;
        move_to(w, a, first % w->axes[a].extent);
        first /= w->axes[a].extent;
    }
}

/* Elements an equal distance apart. */
typedef struct {
    int64_t offset, stride;
    int count;
} element_run;

static inline element_run next_run(layout_walk *w, int most) {
    int a = w->count - 1;
    const walk_axis *x = &w->axes[a];
    int64_t index = w->index[a], length = x->extent - index, stride = x->stride;
    if (x->dim != LINEAR && x->group > 1) {
        length = x->group - index % x->group;
    } else if (x->dim != LINEAR) {
        int j = w->layout->block_count - 1;
        for (stride = 1; w->layout->block_dims[j] != x->dim; j--)
            stride *= w->layout->block_sizes[j];
        int64_t block = w->layout->block_sizes[j];
        length = MIN(length, (quotient(index, block) + 1) * block - index);
    }
    element_run r = {w->offset, stride, (int)MIN(length, most)};
    for (index += r.count; a > 0 && index == w->axes[a].extent; index = w->index[--a] + 1)
        move_to(w, a, 0);
    move_to(w, a, index);
    return r;
}

/* The long dense case stands apart so that the compiler vectorizes it. */
#define FOR_RUN(r, statement)                                                                      \
    if ((r).stride == 1 && (r).count > 8)                                                          \
        for (int64_t i = 0, at = (r).offset; i < (r).count; i++, at++)                             \
            (statement);                                                                           \
    else                                                                                           \
        for (int64_t i = 0, at = (r).offset; i < (r).count; i++, at += (r).stride)                 \
        (statement)

VECTORIZED static void gather(layout_walk *w, int bits, const void *restrict data, int count,
                              uint32_t *restrict codes) {
    const uint8_t *bytes = data;
    while (count > 0) {
        element_run r = next_run(w, count);
        if (bits == 32) {
            FOR_RUN(r, codes[i] = ((const uint32_t *)data)[at]);
        } else if (bits == 16) {
            FOR_RUN(r, codes[i] = ((const uint16_t *)data)[at]);
        } else if (bits == 8) {
            FOR_RUN(r, codes[i] = bytes[at]);
        } else {
            FOR_RUN(r, codes[i] = bytes[at >> 1] >> (at & 1) * 4 & 15);
        }
        codes += r.count;
        count -= r.count;
    }
}

VECTORIZED static void scatter(layout_walk *w, int bits, void *restrict data, int count,
                               const uint32_t *restrict codes) {
    while (count > 0) {
        element_run r = next_run(w, count);
        if (bits == 32) {
            FOR_RUN(r, ((uint32_t *)data)[at] = codes[i]);
        } else if (bits == 16) {
            FOR_RUN(r, ((uint16_t *)data)[at] = (uint16_t)codes[i]);
        } else if (bits == 8) {
            FOR_RUN(r, ((uint8_t *)data)[at] = (uint8_t)codes[i]);
        } else {
            FOR_RUN(r, put_nibble(data, at, codes[i]));
        }
        codes += r.count;
        count -= r.count;
    }
}

void read_codes(const qb_tensor *t, const void *data, const qb_tensor *over, chunk part,
                uint32_t *codes) {
    layout_walk w;
    walk_start(&w, t, over, part.first);
    gather(&w, types[t->type].bits, data, part.count, codes);
}

void write_codes(const qb_tensor *t, void *data, chunk part, const uint32_t *codes) {
    layout_walk w;
    walk_start(&w, t, t, part.first);
    scatter(&w, types[t->type].bits, data, part.count, codes);
}

void list_places(const qb_tensor *t, chunk part, int64_t *offsets) {
    layout_walk w;
    walk_start(&w, t, t, part.first);
    for (int done = 0; done < part.count;) {
        element_run r = next_run(&w, part.count - done);
        FOR_RUN(r, offsets[done + i] = at);
        done += r.count;
    }
}

void read_initial(const operand *o, const qb_tensor *over, chunk part, double *values) {
    uint32_t codes[CHUNK];
    read_codes(&o->tensor, o->initial, over, part, codes);
    type_decode(o->initial_type, codes, part.count, values);
}

void read_optional(const plan *pl, qb_role role, int index, double absent, const qb_tensor *over,
                   chunk part, double *values) {
    const operand *o = plan_find(pl, role, index);
    if (o && o->initial_type)
        read_initial(o, over, part, values);
    else
        for (int i = 0; i < part.count; i++)
            values[i] = absent;
}

double read_element(const plan *pl, qb_role role, int index, double absent, const qb_tensor *over,
                    int64_t position) {
    double value;
    read_optional(pl, role, index, absent, over, (chunk){position, 1}, &value);
    return value;
}

void read_current(const qb_tensor *t, chunk part, double *values) {
    uint32_t codes[CHUNK];
    read_codes(t, t->data, t, part, codes);
    type_decode(t->type, codes, part.count, values);
}

void coordinates_of(const qb_tensor *t, int64_t index, int64_t *coordinates) {
    for (int d = t->rank - 1; d >= 0; d--) {
        coordinates[d] = index % t->dims[d];
        index /= t->dims[d];
    }
}
