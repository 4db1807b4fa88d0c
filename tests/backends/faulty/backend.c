/* A backend that wraps a real one, and plants one fault around it.
 *
 * QBENCH_FAULT chooses the fault, as "KIND [TENSOR or NAME] [N]". fault.h lists the kinds.
 * TENSOR is ROLE or ROLE:INDEX, in the words of qb_role; without it, the fault is in every tensor.
 * NAME is that of a qb_parameter. For example:
 *
 *   set_parameter axis 0    the real backend gets 0 for the parameter "axis"
 *   ignore scales:dst 1     the dst scale is read as 1, and so is dropped
 *   skip_post_op 0          the first post-op is dropped
 *   narrow diff_dst 10      diff_dst keeps 10 mantissa bits
 *   none                    as when the variable is unset
 *
 * The real backend is the module at the path QBENCH_WRAPPED. By default it is oneDNN's, on the
 * library of --onednn or else the newest that the build found. Its name, version and implementation
 * names are passed on, so its known issues apply. tests/cli/faults.sh has the tests' helpers. */
#include "bare.h"
#include "whole.h"

#include "harness/base/clock.h"
#include "tests/onednn_module.h"

#include <dlfcn.h>
#include <math.h>
#include <signal.h>
#include <unistd.h>

typedef struct {
    const qb_backend *real;
    void *real_state;
    fault fault;
} wrapper;

static qb_status error_with(const char *text, qb_text *reason) {
    g_strlcpy(reason->text, text, sizeof reason->text);
    return QB_ERROR;
}

/* The path of oneDNN's module, or NULL. The worker has loaded a library only under --onednn. */
static char *onednn_module(void) {
    if (!dlsym(RTLD_DEFAULT, "dnnl_version") && !dlopen(NEWEST_ONEDNN, RTLD_LAZY | RTLD_GLOBAL))
        return NULL;
    return loaded_onednn_module();
}

static bool is_timed(const fault *f) {
    return f->kind == FAULT_slow || f->kind == FAULT_crash_after;
}

static qb_status open_wrapper(const char *isa, void **backend, qb_identity *identity,
                              qb_text *reason) {
    g_autofree wrapper *w = g_new0(wrapper, 1);
    g_autoptr(GError) error = NULL;
    if (!parse_fault(g_getenv("QBENCH_FAULT"), &w->fault, &error))
        return error_with(error->message, reason);
    const char *chosen = g_getenv("QBENCH_WRAPPED");
    g_autofree char *path = chosen ? g_strdup(chosen) : onednn_module();
    void *module = path ? dlopen(path, RTLD_NOW) : NULL;
    w->real = module ? dlsym(module, "qbench_backend") : NULL;
    if (!w->real)
        return error_with(dlerror(), reason);
    /* Capped at AVX2, oneDNN runs the same kernels on nearly any CPU, so the tests give the same
     * results. */
    bool is_capped = !chosen && !is_timed(&w->fault) && __builtin_cpu_supports("avx2");
    qb_status status =
        w->real->open(is_capped && !*isa ? "avx2" : isa, &w->real_state, identity, reason);
    identity->shares_kernels = false;
    if (is_capped)
        g_strlcpy(identity->all_isas.text, "sse41,avx,avx2", sizeof identity->all_isas);
    if (status == QB_OK)
        *backend = g_steal_pointer(&w);
    return status;
}

static void close_wrapper(void *backend) {
    wrapper *w = backend;
    if (w->real->close)
        w->real->close(w->real_state);
    g_free(w);
}

static void pass_settings(kernel *k) {
    const fault *f = k->fault;
    if (f->kind == FAULT_positive_alpha)
        k->passed.function.alpha = fabsf(k->op->function.alpha);
    k->passed.parameters = k->parameters = g_new(qb_parameter, (gsize)k->op->parameter_count);
    k->passed.parameter_count = 0;
    for (int i = 0; i < k->op->parameter_count; i++) {
        qb_parameter parameter = k->op->parameters[i];
        bool is_named = strcmp(parameter.name, f->name.text) == 0;
        if (is_named)
            parameter.value = f->n;
        /* A gemm function lacks the f32 dst of a bare problem. */
        if (k->is_bare && strcmp(parameter.name, "gemm") == 0)
            continue;
        if (!is_named || f->kind == FAULT_set_parameter)
            k->parameters[k->passed.parameter_count++] = parameter;
    }
}

static void free_kernel(kernel *k) {
    g_ptr_array_unref(k->copies);
    g_free(k->parameters);
    g_free(k);
}

static qb_status create(void *backend, const qb_op *op, void **made, qb_text *answer) {
    const wrapper *w = backend;
    kernel *k = g_new(kernel, 1);
    *k = (kernel){.real = w->real, .fault = &w->fault, .op = op, .passed = *op};
    k->copies = g_ptr_array_new_with_free_func(g_free);
    k->passed.tensors = k->tensors;
    /* What is timed must be the real kernel on the real problem. */
    k->is_bare = !is_timed(&w->fault) && !is_framework_operator(op);
    pass_settings(k);
    if (k->is_bare)
        describe_bare(k);
    else
        describe_whole(k);
    qb_status status = w->real->create(w->real_state, &k->passed, &k->real_kernel, answer);
    if (status == QB_OK)
        *made = k;
    else
        free_kernel(k);
    return status;
}

static void destroy(void *made) {
    kernel *k = made;
    k->real->destroy(k->real_kernel);
    free_kernel(k);
}

static qb_status bind(void *made, qb_text *reason) {
    const kernel *k = made;
    return k->is_bare ? QB_OK : bind_real(k, reason);
}

/* Reading the clock takes time, so a wait overshoots. The next call waits that much less, unless
 * the overshoot was so long that another process must have had the CPU. */
static qb_status execute_slowly(kernel *k, qb_text *reason) {
    enum { MAX_OVERSHOOT_NS = 200 };
    int64_t started = now_ns();
    qb_status status = execute_whole(k, reason);
    int64_t ended = now_ns(), now = ended;
    k->delay_owed_ns += k->fault->n / 100 * (double)(ended - started);
    while ((double)(now - ended) < k->delay_owed_ns)
        now = now_ns();
    k->delay_owed_ns -= (double)(now - ended);
    if (k->delay_owed_ns < -MAX_OVERSHOOT_NS)
        k->delay_owed_ns = 0;
    return status;
}

static qb_status execute(void *made, qb_text *reason) {
    kernel *k = made;
    const fault *f = k->fault;
    if (f->kind == FAULT_error)
        return error_with("a planted error", reason);
    if (f->kind == FAULT_crash)
        raise(f->n > 0 ? (int)f->n : SIGSEGV);
    if (f->kind == FAULT_crash_after && ++k->calls == (int64_t)f->n)
        raise(SIGKILL);
    while (f->kind == FAULT_hang)
        pause();
    if (f->kind == FAULT_slow)
        return execute_slowly(k, reason);
    return k->is_bare ? execute_bare(k, reason) : execute_whole(k, reason);
}

const qb_backend qbench_backend = {QB_BACKEND_VERSION, open_wrapper, create, bind, execute, destroy,
                                   close_wrapper};
