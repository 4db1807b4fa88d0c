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

dnnl_data_type_t data_type(qb_type type) {
    /* Numbers stand for the types that older headers do not name. */
    static const int codes[] = {
        [QB_F32] = dnnl_f32, [QB_BF16] = dnnl_bf16, [QB_F16] = dnnl_f16, [QB_S32] = dnnl_s32,
        [QB_S8] = dnnl_s8,   [QB_U8] = dnnl_u8,     [QB_F64] = 7,        [QB_F8_E5M2] = 9,
        [QB_F8_E4M3] = 10,   [QB_S4] = 11,          [QB_U4] = 12,        [QB_E8M0] = 13,
        [QB_F4_E2M1] = 14,   [QB_F4_E3M0] = 15};
    return type < G_N_ELEMENTS(codes) ? (dnnl_data_type_t)codes[type] : dnnl_data_type_undef;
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
    if (!is_sound(k))
        return NULL;
    dnnl_dims_t dims = {0};
    for (int d = 0; d < t->rank; d++)
        dims[d] = runtime_mask >> d & 1 ? DNNL_RUNTIME_DIM_VAL
                  : t->is_view          ? t->parent_dims[d]
                                        : t->dims[d];
    descriptor whole = NULL, view = NULL;
    succeeds(k, t->tag[0] ? by_tag(&whole, k->library, t, dims) : api_by_strides(&whole, t, dims),
             "a type or a layout");
    if (!t->is_view || !is_sound(k))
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

static int64_t block_of(const qb_layout *layout, int dim) {
    int64_t block = 1;
    for (int j = 0; j < layout->block_count; j++)
        if (layout->block_dims[j] == dim)
            block *= layout->block_sizes[j];
    return block;
}

int64_t padded_size(const qb_layout *layout, int dim, int64_t size) {
    int64_t block = block_of(layout, dim);
    return (size + block - 1) / block * block;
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
