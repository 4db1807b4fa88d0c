#include "faulty.h"

#include "harness/base/text.h"

#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define FAULT_NAME(name) #name,
static const char *const fault_names[] = {FAULTS(FAULT_NAME)};

static const char *const role_names[] = {"src",      "weights",      "dst",         "bias",
                                         "diff_src", "diff_weights", "diff_dst",    "diff_bias",
                                         "operand",  "scales",       "zero_points", "compensation"};

static const struct {
    const char *name;
    void (*compute)(const kernel *k);
} operations[] = {{"sum", compute_sum},
                  {"eltwise", compute_eltwise},
                  {"quantize", compute_quantize},
                  {"inner-product", compute_inner_product}};

static qb_status answer_with(qb_status status, const char *text, qb_text *answer) {
    g_strlcpy(answer->text, text, sizeof answer->text);
    return status;
}

static bool parse_fault(const char *text, fault *f, GError **error) {
    g_auto(GStrv) words = split(text && *text ? text : "none", " ");
    int kind = FIND_ROW(fault_names, words[0], "fault", error);
    *f = (fault){(fault_kind)MAX(kind, 0), .role = -1};
    for (char **word = words + 1; kind >= 0 && *word; word++)
        if (!g_ascii_isalpha(**word))
            f->n = strtod(*word, NULL);
        else if ((f->role = FIND_ROW(role_names, *word, "tensor", error)) < 0)
            return false;
    return kind >= 0;
}

static qb_status open_backend(const char *isa, void **backend, qb_identity *identity,
                              qb_text *reason) {
    (void)isa;
    fault f;
    g_autoptr(GError) error = NULL;
    if (!parse_fault(getenv("QBENCH_FAULT"), &f, &error))
        return answer_with(QB_ERROR, error->message, reason);
    *backend = g_memdup2(&f, sizeof f);
    *identity = (qb_identity){{"faulty"}, {"1.0.0"}, {"scalar"}, {"scalar"}};
    return QB_OK;
}

static qb_status create(void *backend, const qb_op *op, void **made, qb_text *answer) {
    if (op->implementation > 0)
        return QB_EXHAUSTED;
    for (int i = 0; i < op->tensor_count; i++)
        if (op->tensors[i]->role >= G_N_ELEMENTS(role_names))
            return answer_with(QB_UNSUPPORTED, "no operators by range", answer);
    for (int i = 0; i < op->parameter_count; i++)
        if (strcmp(op->parameters[i].name, "runtime-dim-mask") != 0)
            return answer_with(QB_UNSUPPORTED, op->parameters[i].name, answer);
    *made = g_memdup2(&(kernel){op, *(fault *)backend}, sizeof(kernel));
    return answer_with(QB_OK, "plain", answer);
}

static qb_status execute(void *made, qb_text *reason) {
    const kernel *k = made;
    if (planted(k, FAULT_error))
        return answer_with(QB_ERROR, "a planted error", reason);
    if (planted(k, FAULT_crash))
        raise(k->fault.n > 0 ? (int)k->fault.n : SIGSEGV);
    while (planted(k, FAULT_hang))
        pause();
    operations[FIND_ROW(operations, k->op->driver, "driver", NULL)].compute(k);
    return QB_OK;
}

const qb_backend qbench_backend = {
    QB_BACKEND_VERSION, open_backend, create, NULL, execute, g_free, g_free};
