/* Makes an operation's tensors the arguments of its primitive, and counts what has been used. */
#include "drivers/backends/onednn/descriptor.h"

descriptor add_argument(kernel *k, qb_tensor *t, descriptor md, int id) {
    k->arguments[k->count] = (argument){t, md};
    k->memories[k->count++].arg = id;
    k->tensors_used += t != NULL;
    return md;
}

descriptor take(kernel *k, qb_role role, int index, int id) {
    qb_tensor *t = role == QB_BIAS ? bias_of(k) : qb_find(k->op, role, index);
    return t ? add_argument(k, t, describe_tensor(k, t, 0), id) : NULL;
}

descriptor take_flat(kernel *k, qb_tensor *t, int id) {
    qb_tensor flat = {.type = t->type, .rank = 1, .dims = {qb_element_count(t)}, .tag = "a"};
    return add_argument(k, t, describe_tensor(k, &flat, 0), id);
}

void keep_for_workspace(kernel *k, qb_role role) {
    k->tensors_used += qb_find(k->op, role, 0) != NULL;
}

void take_sources(kernel *k, source_list *sources) {
    for (sources->count = 0; is_ok(k) && qb_find(k->op, QB_SRC, sources->count); sources->count++) {
        descriptor md = take(k, QB_SRC, sources->count, DNNL_ARG_MULTIPLE_SRC + sources->count);
#if DNNL_VERSION_MAJOR == 2
        sources->items[sources->count] = md ? *md : (dnnl_memory_desc_t){0};
#else
        sources->items[sources->count] = md;
#endif
    }
}

double take_parameter(kernel *k, const char *name) {
    for (int i = 0; i < k->op->parameter_count; i++)
        if (strcmp(k->op->parameters[i].name, name) == 0) {
            k->parameters_used++;
            return k->op->parameters[i].value;
        }
    return 0;
}

window_lists list_windows(const qb_op *op) {
    window_lists all = {0};
    for (int d = 0; d < QB_MAX_WINDOWS; d++) {
        all.taps[d] = op->windows[d].taps;
        all.strides[d] = op->windows[d].stride;
        all.dilations[d] = op->windows[d].dilation;
        all.left_padding[d] = op->windows[d].left_padding;
        all.right_padding[d] = op->windows[d].right_padding;
    }
    return all;
}
