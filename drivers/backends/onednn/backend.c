/* The module's entry point. It is not linked to oneDNN: the worker has loaded that already. */
#include "drivers/backends/onednn/descriptor.h"
#include "drivers/backends/onednn/framework.h"
#include "drivers/backends/onednn/thread_pool.h"

#include <stdio.h>

typedef struct {
    library library;
    framework *framework;
} state;

/* One of the two is set. */
typedef struct {
    kernel *kernel;
    node *node;
} handle;

static void close_library(void *backend) {
    state *s = backend;
    framework_free(s->framework);
    dnnl_stream_destroy(s->library.stream);
    dnnl_engine_destroy(s->library.engine);
    g_hash_table_unref(s->library.tags);
    g_free(s);
}

static qb_status open_library(const char *isa, void **backend, qb_identity *identity,
                              qb_text *reason) {
    const dnnl_version_t *version = dnnl_version();
    g_strlcpy(identity->name.text, "onednn", sizeof identity->name);
    snprintf(identity->version.text, sizeof identity->version, "%d.%d.%d", version->major,
             version->minor, version->patch);
    identity->softmax_rounds_twice = version->major == 2 || version->minor < 5;
    identity->takes_new_quantizers = version->major > 2;
    /* A second caller would be outside the worker's TBB arena, and have other threads. */
    identity->shares_kernels = version->cpu_runtime != DNNL_RUNTIME_TBB;
    identity->follows_openmp = version->cpu_runtime == DNNL_RUNTIME_OMP || thread_pool();
    if (!cap_isa(isa, identity, reason))
        return QB_ERROR;
    state *s = g_new0(state, 1);
    library *lib = &s->library;
    lib->tags = list_tags();
    s->framework = framework_new(lib);
    if (dnnl_engine_create(&lib->engine, dnnl_cpu, 0) != dnnl_success ||
        create_stream(&lib->stream, lib->engine) != dnnl_success) {
        g_strlcpy(reason->text, "this oneDNN cannot create a CPU engine and stream",
                  sizeof *reason);
        close_library(s);
        return QB_ERROR;
    }
    *backend = s;
    return QB_OK;
}

static void destroy(void *created) {
    handle *h = created;
    if (h->kernel)
        kernel_destroy(h->kernel);
    g_free(h->node);
    g_free(h);
}

static qb_status create(void *backend, const qb_op *op, void **created, qb_text *answer) {
    state *s = backend;
    handle *h = g_new0(handle, 1);
    qb_status status = needs_framework(op)
                           ? node_create(s->framework, op, &h->node, answer)
                           : kernel_describe(&s->library, op, ADOPT_LAYOUTS, &h->kernel, answer);
    const handle *shared = op->shared_kernel;
    if (h->kernel)
        status = kernel_build(h->kernel, shared ? shared->kernel : NULL, answer);
    if (status == QB_OK)
        *created = h;
    else
        destroy(h);
    return status;
}

static qb_status bind(void *created, qb_text *reason) {
    handle *h = created;
    if (h->kernel)
        return kernel_bind(h->kernel, reason);
    node_bind(h->node);
    return QB_OK;
}

static qb_status execute(void *created, qb_text *reason) {
    handle *h = created;
    return h->kernel ? kernel_execute(h->kernel, reason) : node_execute(h->node, reason);
}

__attribute__((visibility("default"))) const qb_backend qbench_backend = {
    QB_BACKEND_VERSION, open_library, create, bind, execute, destroy, close_library};
