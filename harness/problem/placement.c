/* From a tag, explicit strides or a view to a tensor's layout. */
#include "harness/problem/problem.h"

#include "harness/problem/layout.h"

#include <string.h>

/* Whether no two elements share an address: taken by rising stride, each dim must step over all
 * that the dims before it span. */
static bool strides_are_disjoint(const qb_tensor *t) {
    for (int d = 0; d < t->rank; d++)
        for (int inner = 0; inner < t->rank && t->dims[d] > 1; inner++) {
            int64_t stride = t->layout.strides[d], inner_stride = t->layout.strides[inner];
            if (stride == 0 || (inner != d && t->dims[inner] > 1 && inner_stride <= stride &&
                                stride / t->dims[inner] < inner_stride))
                return false;
        }
    return true;
}

static bool apply_strides(qb_tensor *t, const shape *strides, GError **error) {
    if (strides->rank != t->rank)
        return fail(error, "%d strides for %d dimensions", strides->rank, t->rank);
    t->tag[0] = '\0';
    t->layout = (qb_layout){0};
    for (int d = 0; d < t->rank; d++) {
        t->layout.strides[d] = strides->dims[d];
        if ((double)t->dims[d] * (double)strides->dims[d] > (double)MAX_ELEMENTS)
            return fail(error, "the strides are too large; they may span 2^48 elements");
    }
    return strides_are_disjoint(t) || fail(error, "the strides make elements overlap");
}

static bool apply_view(qb_tensor *t, const char *layout, const view *v, GError **error) {
    if (v->parent.rank != t->rank || v->offsets.rank != t->rank)
        return fail(error, "the view needs %d sizes and %d offsets", t->rank, t->rank);
    if (!tag_to_layout(layout, t->rank, v->parent.dims, &t->layout, error))
        return false;
    g_strlcpy(t->tag, layout, sizeof t->tag);
    t->is_view = true;
    for (int d = 0; d < t->rank; d++) {
        t->parent_dims[d] = v->parent.dims[d];
        t->view_offsets[d] = v->offsets.dims[d];
        int64_t block = layout_block(&t->layout, d);
        if (t->view_offsets[d] + t->dims[d] > t->parent_dims[d])
            return fail(error, "the view reaches outside its parent in dimension %d", d);
        if (t->view_offsets[d] % block || t->dims[d] % block || t->parent_dims[d] % block)
            return fail(error, "the view splits a block in dimension %d", d);
        t->layout.offset += layout_step(&t->layout, d, t->view_offsets[d]);
    }
    return true;
}

bool lay_out(qb_tensor *t, const problem *p, const tag *given, int place, GError **error) {
    const shape *strides = place < p->strides.count ? &p->strides.items[place] : &(shape){0};
    const view *v = place < p->views.count ? &p->views.items[place] : &(view){0};
    tag spelled = tag_for_rank(given, t->rank), row_major = tag_for_rank(&(tag){"abx"}, t->rank);
    const char *layout = tag_is_open(spelled.text) ? row_major.text : spelled.text;
    memcpy(t->tag, spelled.text, sizeof t->tag);
    if (strides->rank > 0 && (v->parent.rank > 0 || strcmp(layout, row_major.text) != 0))
        return fail(error, "give strides, or a tag and a view, but not both");
    if (strides->rank > 0)
        return apply_strides(t, strides, error);
    if (v->parent.rank > 0)
        return apply_view(t, layout, v, error);
    return tag_to_layout(layout, t->rank, t->dims, &t->layout, error);
}
