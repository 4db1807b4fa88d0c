#include "harness/fuzz/failure.h"

/* "jit:avx2" and "jit:sse41" are one kernel, but "jit:uni" and "jit:blk" are two. */
static void print_family(GString *out, const char *impl, const qb_identity *identity) {
    g_auto(GStrv) isas = split(identity->all_isas.text, ",");
    g_auto(GStrv) parts = split(impl, ":");
    for (char **part = parts; *part; part++)
        if (find_row(isas, sizeof *isas, SIZE_MAX, *part, "", NULL) < 0)
            g_string_append_printf(out, "%s:", *part);
}

failure *failure_new(const fleet *f, const trial *t, const outcome *o) {
    failure *fault = g_new(failure, 1);
    *fault = (failure){*t, o->status, g_strdup(o->reason), o->impl, *fleet_greeting(f, t->target)};
    fault->trial.text = g_strdup(t->text);
    g_autoptr(GString) manner = g_string_new_len(t->text, (gssize)strcspn(t->text, " ") + 1);
    print_family(manner, o->impl.text, &fault->hello.identity);
    g_string_append(manner, status_names[o->status]);
    /* Where a stray address lands, and so what is said of a crash, changes with the sizes. */
    for (const char *c = o->reason; *c && *c != '\n' && o->status == STATUS_FAIL; c++)
        if (!g_ascii_isdigit(*c))
            g_string_append_c(manner, *c);
    g_strlcpy(fault->manner.text, manner->str, sizeof fault->manner.text);
    return fault;
}

void failure_free(failure *fault) {
    g_free(fault->trial.text);
    g_free(fault->reason);
    g_free(fault);
}
