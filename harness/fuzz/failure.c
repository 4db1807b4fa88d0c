/* Makes a failure from an outcome, and derives its signature. */
#include "harness/fuzz/failure.h"

#include "harness/fuzz/kinds.h"

/* "jit:avx2" and "jit:sse41" are the same kernel, but "jit:uni" and "jit:blk" are not. So only the
 * parts that name an ISA are dropped. */
static void print_impl_without_isa(GString *out, const char *impl, const qb_identity *identity) {
    g_auto(GStrv) isas = split(identity->all_isas.text, ",");
    g_auto(GStrv) parts = split(impl, ":");
    for (char **part = parts; *part; part++)
        if (find_row(isas, sizeof *isas, SIZE_MAX, *part, "", NULL) < 0)
            g_string_append_printf(out, "%s:", *part);
}

static qb_text signature_of(const char *text, const outcome *o, const qb_identity *identity) {
    g_autoptr(GString) signature = g_string_new_len(text, (gssize)strcspn(text, " ") + 1);
    print_impl_without_isa(signature, o->impl.text, identity);
    g_string_append(signature, status_names[o->status]);
    /* Only a wrong result adds its reason, without the numbers. A crash's reason says where the
     * stray access landed, which changes with the sizes. */
    for (const char *c = o->reason; *c && *c != '\n' && o->status == STATUS_FAIL; c++)
        if (!g_ascii_isdigit(*c))
            g_string_append_c(signature, *c);
    qb_text made;
    g_strlcpy(made.text, signature->str, sizeof made.text);
    return made;
}

failure *failure_new(const target_pool *pool, const trial *t, const outcome *o) {
    failure *fault = g_new(failure, 1);
    *fault = (failure){*t, o->status, g_strdup(o->reason), o->impl,
                       *target_pool_backend_info(pool, t->target)};
    fault->trial.text = g_strdup(t->text);
    fault->signature = signature_of(t->text, o, &fault->info.identity);
    return fault;
}

failure *failure_copy(const failure *fault) {
    failure *copy = g_memdup2(fault, sizeof *fault);
    copy->trial.text = g_strdup(fault->trial.text);
    copy->reason = g_strdup(fault->reason);
    return copy;
}

bool failure_recurs(const failure *fault, const outcome *o) {
    return status_is_wrong(o->status) &&
           strcmp(signature_of(fault->trial.text, o, &fault->info.identity).text,
                  fault->signature.text) == 0;
}

void failure_name_implementation(failure *fault) {
    problem p;
    g_autofree char *exact = g_strconcat(fault->impl.text, ".", NULL);
    if (fault->trial.impl_index == 0 || !*fault->impl.text ||
        !problem_parse(&p, fault->trial.text, NULL) || !problem_set(&p, "impl", exact, NULL))
        return;
    g_free(fault->trial.text);
    fault->trial.text = problem_text(&p);
    fault->trial.impl_index = 0;
}

void failure_free(failure *fault) {
    g_free(fault->trial.text);
    g_free(fault->reason);
    g_free(fault);
}
