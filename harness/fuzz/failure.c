/* Derives the signature of a failure from its outcome. */
#include "harness/fuzz/failure.h"

/* "jit:avx2" and "jit:sse41" are the same kernel, but "jit:uni" and "jit:blk" are not. So only the
 * parts that name an ISA are dropped. */
static void print_impl_without_isa(GString *out, const char *impl, const qb_identity *identity) {
    g_auto(GStrv) isas = split(identity->all_isas.text, ",");
    g_auto(GStrv) parts = split(impl, ":");
    for (char **part = parts; *part; part++)
        if (find_row(isas, sizeof *isas, SIZE_MAX, *part, "", NULL) < 0)
            g_string_append_printf(out, "%s:", *part);
}

failure *failure_new(const target_pool *pool, const trial *t, const outcome *o) {
    failure *fault = g_new(failure, 1);
    *fault = (failure){*t, o->status, g_strdup(o->reason), o->impl,
                       *target_pool_backend_info(pool, t->target)};
    fault->trial.text = g_strdup(t->text);
    g_autoptr(GString) signature = g_string_new_len(t->text, (gssize)strcspn(t->text, " ") + 1);
    print_impl_without_isa(signature, o->impl.text, &fault->info.identity);
    g_string_append(signature, status_names[o->status]);
    /* Only a wrong result adds its reason, without the numbers. A crash's reason says where the
     * stray access landed, which changes with the sizes. */
    for (const char *c = o->reason; *c && *c != '\n' && o->status == STATUS_FAIL; c++)
        if (!g_ascii_isdigit(*c))
            g_string_append_c(signature, *c);
    g_strlcpy(fault->signature.text, signature->str, sizeof fault->signature.text);
    return fault;
}

void failure_free(failure *fault) {
    g_free(fault->trial.text);
    g_free(fault->reason);
    g_free(fault);
}
