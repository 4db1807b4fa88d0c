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

double take_parameter(kernel *k, const char *name) {
    for (int i = 0; i < k->op->parameter_count; i++)
        if (strcmp(k->op->parameters[i].name, name) == 0) {
            k->parameters_used++;
            return k->op->parameters[i].value;
        }
    return 0;
}
