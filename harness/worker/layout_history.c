/* Detects when oneDNN's primitive cache may have handed a problem another problem's kernel.
 *
 * The cache treats two layouts as equal if they differ only in the strides of dims of size 1. The
 * kernels do depend on those strides, so a problem may get an earlier problem's kernel, and that
 * can hide a defect in its own. */
#include "harness/worker/worker.h"

#include "harness/base/hash.h"

/* The table maps the hash of a layout without those strides to the hash of those strides, or to
 * this value once several have been seen. */
enum { MIXED = 1 };

bool may_share_cached_kernel(GHashTable *seen, const plan *pl) {
    bool found = false;
    for (int i = 0; i < pl->op.tensor_count; i++) {
        const qb_tensor *t = pl->tensors[i];
        uint64_t layout = t->type, unit_strides = 0;
        for (int d = 0; d < t->rank; d++) {
            uint64_t *part = t->dims[d] == 1 ? &unit_strides : &layout;
            layout = hash_word(layout, (uint64_t)t->dims[d]);
            *part = hash_word(*part, (uint64_t)t->layout.strides[d]);
        }
        if (!unit_strides)
            continue;
        size_t before = GPOINTER_TO_SIZE(g_hash_table_lookup(seen, GSIZE_TO_POINTER(layout)));
        bool has_twin = before && before != unit_strides;
        g_hash_table_insert(seen, GSIZE_TO_POINTER(layout),
                            GSIZE_TO_POINTER(has_twin ? MIXED : unit_strides));
        found |= has_twin;
    }
    return found;
}
