/* Describes tensors by tag, strides or view, and takes over the layouts that oneDNN chooses. */
#include "drivers/backends/onednn/descriptor.h"

#include <oneapi/dnnl/dnnl_debug.h>

/* The loaded library's list may be shorter or longer than that of the headers. */
GHashTable *list_tags(void) {
    GHashTable *tags = g_hash_table_new(g_str_hash, g_str_equal);
    for (int tag = dnnl_a;; tag++) {
        const char *name = dnnl_fmt_tag2str((dnnl_format_tag_t)tag);
        if (strstr(name, "last") || strstr(name, "unknown"))
            return tags;
        g_hash_table_insert(tags, (gpointer)name, GINT_TO_POINTER(tag));
    }
}

bool is_open(const qb_tensor *t) {
    return strcmp(t->tag, "any") == 0 || strcmp(t->tag, "undef") == 0;
}

static dnnl_status_t by_tag(descriptor *md, const library *lib, const qb_tensor *t,
                            const int64_t *dims) {
    if (is_open(t))
        return api_by_tag(md, t, dims, dnnl_format_tag_any);
    int tag = GPOINTER_TO_INT(g_hash_table_lookup(lib->tags, t->tag));
    return tag ? api_by_tag(md, t, dims, (dnnl_format_tag_t)tag) : api_by_unlisted_tag(md, t, dims);
}

descriptor describe_tensor(kernel *k, const qb_tensor *t, int runtime_mask) {
    if (DNNL_VERSION_MAJOR == 2 && t->type > QB_U8)
        refuse(k, "oneDNN 2 has no 8-bit floats and no 4-bit types");
    if (!is_ok(k))
        return NULL;
    dnnl_dims_t dims = {0};
    for (int d = 0; d < t->rank; d++)
        dims[d] = runtime_mask >> d & 1 ? DNNL_RUNTIME_DIM_VAL
                  : t->is_view          ? t->parent_dims[d]
                                        : t->dims[d];
    descriptor whole = NULL, view = NULL;
    succeeds(k, t->tag[0] ? by_tag(&whole, k->library, t, dims) : api_by_strides(&whole, t, dims),
             "a type or a layout");
    if (!t->is_view || !is_ok(k))
        return whole;
    succeeds(k, api_view(&view, whole, t), "the view");
    api_free(whole);
    return view;
}

descriptor describe_plain(kernel *k, const qb_tensor *t) {
    descriptor md = NULL;
    succeeds(k, api_by_strides(&md, t, t->dims), "a type or a layout");
    return md;
}

size_t span_in_bytes(const qb_tensor *t, const qb_layout *layout) {
    int64_t tile = 1, span = 1;
    for (int d = 0; d < t->rank; d++) {
        int64_t block = block_of(layout, d), blocks = padded_size(layout, d, t->dims[d]) / block;
        tile *= block;
        span = MAX(span, blocks > 1 ? blocks * layout->strides[d] : 1);
    }
    return (size_t)MAX(span, tile) * dnnl_data_type_size(data_type(t->type));
}

bool adopt_layout(qb_tensor *t, const_descriptor chosen) {
    qb_layout layout = {0};
    if (qb_element_count(t) == 0)
        return true;
    /* In 3.x, the size is the only sign of a compensation. */
    size_t size = dnnl_memory_desc_get_size(chosen);
    if (!api_layout(chosen, &layout) || size > span_in_bytes(t, &layout))
        return false;
    t->layout = layout;
    t->size = size;
    return true;
}

void require_alike(kernel *k, const_descriptor input, const_descriptor output) {
    if (DNNL_VERSION_MAJOR > 2 || !is_ok(k))
        return;
    bool is_forward = k->op->direction < QB_BACKWARD_DATA;
    const qb_tensor *in = qb_find(k->op, is_forward ? QB_SRC : QB_DIFF_DST, 0);
    const qb_tensor *out = qb_find(k->op, is_forward ? QB_DST : QB_DIFF_SRC, 0);
    if (is_open(out) ? in->type != out->type : !dnnl_memory_desc_equal(input, output))
        refuse(k, "this oneDNN takes one descriptor for the input and the output");
}
