/* Setting, completing and printing a problem through its driver's table. */
#include "harness/problem/problem.h"

#include "harness/problem/driver.h"

#include <string.h>

void problem_init(problem *p, const driver *d) {
    /* Strides and views are long lists, which mean nothing past their counts. */
    memset(p, 0, offsetof(problem, strides.items));
    p->views.count = 0;
    p->driver = d;
    fields_set_defaults(d->fields, p);
}

void problem_copy(problem *to, const problem *from) {
    memcpy(to, from,
           offsetof(problem, strides.items) + (size_t)from->strides.count * sizeof(shape));
    memcpy(&to->views, &from->views,
           offsetof(view_list, items) + (size_t)from->views.count * sizeof(view));
}

bool problem_set(problem *p, const char *name, const char *text, GError **error) {
    const field *f = field_find(p->driver->fields, name, "key", error);
    return f && field_set(f, p, text, error);
}

void *problem_value(problem *p, const char *name) {
    return (char *)p + field_find(p->driver->fields, name, "", NULL)->offset;
}

char *unhonoured_word(const char *option, const char *value, char word[WORD_SIZE]) {
    g_snprintf(word, WORD_SIZE, "%s%s%s", option, *value ? ":" : "", value);
    return g_strcanon(word, G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "-+:.", '_');
}

const driver_tensor *driver_tensor_find(const driver *d, qb_role role, int index) {
    const driver_tensor *first = NULL;
    for (const driver_tensor *t = d->tensors; t->name; t++)
        if (t->role == role && (!first || t->index == index))
            first = t;
    return first;
}

int literal_policy_mask(const problem *p, qb_role tensor, int policy) {
    (void)p;
    if (policy == PER_OC)
        return tensor == QB_WEIGHTS ? 1 : 2;
    return policy == PER_OCIC ? 3 : policy;
}

int usual_policy_mask(const problem *p, qb_role tensor, int policy) {
    return policy == EVERY_DIM ? (1 << p->dims.rank) - 1 : literal_policy_mask(p, tensor, policy);
}

int policy_mask(const problem *p, qb_role tensor, int policy) {
    return (p->driver->policy_mask ? p->driver->policy_mask : usual_policy_mask)(p, tensor, policy);
}

/* Policies that name the same dims must give the same id. A mask of all dims becomes per_tensor,
 * and the output channels of weights and of a post-op's operand become per_oc. */
static int canonical_policy(const problem *p, qb_role tensor, int policy) {
    int mask = policy_mask(p, tensor, policy);
    if (mask == policy_mask(p, tensor, EVERY_DIM))
        return EVERY_DIM;
    bool has_per_oc = tensor == QB_WEIGHTS || tensor == QB_OPERAND;
    return has_per_oc && mask == policy_mask(p, tensor, PER_OC) ? PER_OC : mask;
}

static void make_canonical(const problem *p, quantizers *all) {
    for (int i = 0; i < QUANTIZED_COUNT; i++)
        if (all->of[i].mask)
            all->of[i].mask = canonical_policy(p, quantized_role(i), all->of[i].mask);
}

bool problem_finish(problem *p, GError **error) {
    if (p->dims.rank == 0)
        return fail(error, "dims is missing");
    if (p->minibatch > 0)
        p->dims.dims[0] = p->minibatch;
    p->minibatch = 0;
    if (p->driver->normalize)
        p->driver->normalize(p);
    make_canonical(p, &p->scales);
    make_canonical(p, &p->zero_points);
    for (post_op *op = p->post_ops.items; op < p->post_ops.items + p->post_ops.count; op++)
        op->mask = canonical_policy(p, QB_OPERAND, op->mask);
    return check_element_count(&p->dims, error) || fail_within(error, "mb: ");
}

void problem_print(const problem *p, GString *out) { problem_print_over(p, NULL, out); }

void problem_print_over(const problem *p, const problem *defaults, GString *out) {
    const field *dims = p->driver->fields;
    g_string_append(out, p->driver->name);
    for (const field *f = dims + 1; f->name; f++) {
        if (defaults && !f->type->item &&
            memcmp((char *)p + f->offset, (char *)defaults + f->offset, f->type->size) == 0)
            continue;
        size_t start = out->len;
        g_string_append_c(g_string_append(g_string_append(out, " --"), f->name), '=');
        size_t value = out->len;
        field_print(f, p, p->dims.rank, out);
        if (strcmp(out->str + value, f->default_text) == 0)
            g_string_truncate(out, start);
    }
    field_print(dims, p, 0, g_string_append_c(out, ' '));
}
