/* When the fuzzer changes a problem's sizes, this adjusts its tags, masks, strides and views. */
#include "harness/fuzz/simplify.h"

#include "harness/fuzz/kinds.h"

static void drop_from_policy(const problem *p, qb_role tensor, int *policy, int dim) {
    int lower = (1 << dim) - 1, mask = policy_mask(p, tensor, *policy);
    if (*policy != EVERY_DIM)
        *policy = (mask & lower) | (mask >> 1 & ~lower);
}

static void drop_from_tag(tag *t, int dim) {
    if (tag_is_open(t->text) || strchr(t->text, 'x'))
        return;
    char *out = t->text;
    for (const char *c = t->text; *c;) {
        const char *letter = c + strspn(c, G_CSET_DIGITS);
        int d = g_ascii_tolower(*letter) - 'a';
        for (; c <= letter; c++)
            if (d != dim)
                *out++ = (char)(*c - (c == letter && d > dim));
    }
    *out = '\0';
}

static void drop_from_value(const problem *p, const value_type *type, void *value, int dim) {
    if (type == &tag_value)
        drop_from_tag(value, dim);
    for (int i = 0; type == &tag_list_value && i < ((tag_list *)value)->count; i++)
        drop_from_tag(&((tag_list *)value)->items[i], dim);
    for (int i = 0; (type == &scales_value || type == &zero_points_value) && i < QUANTIZED_COUNT;
         i++)
        drop_from_policy(p, quantized_role(i), &((quantizers *)value)->of[i].mask, dim);
    for (int i = 0; type == &post_ops_value && i < ((post_op_list *)value)->count; i++) {
        drop_from_policy(p, QB_OPERAND, &((post_op_list *)value)->items[i].mask, dim);
        drop_from_tag(&((post_op_list *)value)->items[i].layout, dim);
    }
}

void drop_dim(problem *p, int dim) {
    for (int i = 0; i < p->strides.count; i++)
        drop_from_shape(&p->strides.items[i], dim);
    for (int i = 0; i < p->views.count; i++) {
        drop_from_shape(&p->views.items[i].parent, dim);
        drop_from_shape(&p->views.items[i].offsets, dim);
    }
    for (const field *f = p->driver->fields; f->name; f++)
        if (f->rank == 0) /* a tensor's extra dims, such as that of groups, come first */
            drop_from_value(p, f->type, (char *)p + f->offset,
                            dim + field_rank(f, p, p->dims.rank) - p->dims.rank);
    drop_from_shape(&p->dims, dim);
    if (p->driver->drop_dim)
        p->driver->drop_dim(p, dim);
}

static void refit_strides(shape *strides, const qb_tensor *now, const qb_tensor *before,
                          int64_t widest_gap) {
    int64_t span = 1, old_span = 1;
    bool placed[QB_MAX_RANK] = {false};
    for (int n = 0; n < strides->rank; n++) {
        int inner = strides->rank - 1;
        for (int d = strides->rank - 1; d >= 0; d--)
            if (!placed[d] &&
                (placed[inner] || before->layout.strides[d] < before->layout.strides[inner]))
                inner = d;
        placed[inner] = true;
        /* A dim of size 1 is never stepped along, so its stride may be anything. */
        if (before->dims[inner] <= 1 && before->layout.strides[inner] < old_span)
            continue;
        strides->dims[inner] = span + MIN(before->layout.strides[inner] - old_span, widest_gap);
        span = strides->dims[inner] * MAX(now->dims[inner], 1);
        old_span = before->layout.strides[inner] * MAX(before->dims[inner], 1);
    }
}

static void refit_view(view *v, const qb_tensor *now, const qb_tensor *before, int64_t widest_gap) {
    for (int d = 0; d < v->parent.rank; d++) {
        int64_t after = v->parent.dims[d] - v->offsets.dims[d] - before->dims[d];
        v->offsets.dims[d] = MIN(v->offsets.dims[d], widest_gap);
        v->parent.dims[d] = v->offsets.dims[d] + now->dims[d] + MIN(after, widest_gap);
    }
}

void refit_placements(problem *p, const problem *before, bool narrows) {
    plan new_plan, old_plan;
    plan_make(&new_plan, p);
    plan_make(&old_plan, before);
    const qb_tensor *now, *then;
    for (int i = 0; (now = plan_placed(&new_plan, i)) && (then = plan_placed(&old_plan, i)); i++) {
        if (i < p->strides.count && !*then->tag)
            refit_strides(&p->strides.items[i], now, then, narrows ? 1 : INT64_MAX);
        if (i < p->views.count && then->is_view)
            refit_view(&p->views.items[i], now, then, narrows ? 1 : INT64_MAX);
    }
}
