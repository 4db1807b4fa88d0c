/* oneDNN, with every execution going wrong. Its version, layouts and implementation names are those
 * of the library of --onednn, so the shipped known issues fit the same problems as without it.
 * $QBENCH_BROKEN says what goes wrong:
 *
 *   all     every element of every output is changed
 *   last    the last element of every output is
 *   crash   the process dies of SIGSEGV if any known issue fits the problem, and else the problem
 *           fails without being executed */
#include "harness/data/elements.h"
#include "harness/worker/protocol.h"
#include "references/common/types.h"
#include "tests/onednn_module.h"

#include <dlfcn.h>
#include <fenv.h>
#include <signal.h>
#include <unistd.h>

typedef enum { CHANGE_ALL, CHANGE_LAST, CRASH } fault;

typedef struct {
    const qb_backend *real;
    void *state; /* the real backend's, or its kernel's */
    fault fault;
    const qb_op *op;
} wrapper;

static const qb_backend *load_onednn_module(void) {
    g_autofree char *path = loaded_onednn_module();
    void *module = path ? dlopen(path, RTLD_NOW) : NULL;
    return module ? dlsym(module, "qbench_backend") : NULL;
}

static qb_status open_wrapper(const char *isa, void **backend, qb_identity *identity,
                              qb_text *reason) {
    static const char *const names[] = {"all", "last", "crash"};
    const char *name = g_getenv("QBENCH_BROKEN");
    int chosen = name ? FIND_ROW(names, name, "", NULL) : -1;
    wrapper w = {.real = load_onednn_module(), .fault = (fault)chosen};
    if (chosen < 0 || !w.real) {
        *reason = (qb_text){"give --onednn, and set QBENCH_BROKEN to all, last or crash"};
        return QB_ERROR;
    }
    /* A problem that ends early gets no second run without the cache, so the first must already
     * have the problem's own kernel. oneDNN reads this when it first creates one. */
    if (w.fault == CRASH)
        g_setenv("DNNL_PRIMITIVE_CACHE_CAPACITY", "0", true);
    qb_status got = w.real->open(isa, &w.state, identity, reason);
    /* The real backend would take this wrapper's kernel for one of its own. */
    identity->shares_kernels = false;
    if (got == QB_OK)
        *backend = g_memdup2(&w, sizeof w);
    return got;
}

static void close_wrapper(void *backend) {
    wrapper *w = backend;
    w->real->close(w->state);
    g_free(w);
}

static qb_status create(void *backend, const qb_op *op, void **kernel, qb_text *answer) {
    const wrapper *w = backend;
    wrapper k = {.real = w->real, .fault = w->fault, .op = op};
    qb_status got = w->real->create(w->state, op, &k.state, answer);
    if (got == QB_OK)
        *kernel = g_memdup2(&k, sizeof k);
    return got;
}

static void destroy(void *kernel) {
    wrapper *k = kernel;
    k->real->destroy(k->state);
    g_free(k);
}

static bool fits_a_known_issue(void) {
    char first = 0;
    return pread(ACTIVITY_FD, &first, 1, offsetof(activity, known_matched)) != 1 || first;
}

/* Where no known issue fits the problem, none can excuse it, so a crash or a whole check would show
 * nothing. A changed rounding mode ends the check at once, and unlike an error it costs no new
 * process. */
static qb_status bind(void *kernel, qb_text *reason) {
    const wrapper *k = kernel;
    if (k->fault == CRASH && !fits_a_known_issue()) {
        fesetround(FE_UPWARD);
        return QB_OK;
    }
    return k->real->bind(k->state, reason);
}

/* Flips the highest bit below the sign, which changes a value of any type by far more than its
 * bound. */
static void change(const qb_tensor *t, chunk part) {
    uint32_t codes[CHUNK];
    read_codes(t, t->data, t, part, codes);
    for (int i = 0; i < part.count; i++)
        codes[i] ^= 1U << (types[t->type].bits - 2);
    write_codes(t, t->data, part, codes);
}

static void change_output(const qb_tensor *t, fault f) {
    int64_t count = qb_element_count(t);
    if (f == CHANGE_ALL)
        for (int64_t n = 0; n < chunk_count(count); n++)
            change(t, nth_chunk(count, n));
    else if (count > 0)
        change(t, (chunk){count - 1, 1});
}

static qb_status execute(void *kernel, qb_text *reason) {
    const wrapper *k = kernel;
    if (k->fault == CRASH)
        raise(SIGSEGV);
    qb_status got = k->real->execute(k->state, reason);
    for (int i = 0; i < k->op->tensor_count; i++)
        if (k->op->tensors[i]->is_output)
            change_output(k->op->tensors[i], k->fault);
    return got;
}

const qb_backend qbench_backend = {QB_BACKEND_VERSION, open_wrapper, create, bind, execute, destroy,
                                   close_wrapper};
