/* The native backend with a fault that does not depend on the problem, like a race: every Nth
 * kernel fails to execute, where N is $FLAKY_PERIOD. Kernels are counted over all processes, by the
 * length of the file "kernels". */
#include "qbench/backend.h"

#include "harness/base/paths.h"

#include <dlfcn.h>
#include <fcntl.h>
#include <glib.h>
#include <unistd.h>

typedef struct {
    const qb_backend *real;
    void *state;
    bool fails; /* for a kernel */
} wrapped;

static qb_status open_flaky(const char *isa, void **backend, qb_identity *identity,
                            qb_text *reason) {
    g_autofree char *path = installed_path("backend-native.so");
    void *module = dlopen(path, RTLD_NOW);
    g_assert(module);
    wrapped w = {dlsym(module, "qbench_backend")};
    qb_status status = w.real->open(isa, &w.state, identity, reason);
    *backend = status == QB_OK ? g_memdup2(&w, sizeof w) : NULL;
    return status;
}

static bool is_turn_to_fail(void) {
    int file = open("kernels", O_WRONLY | O_CREAT | O_APPEND, 0666);
    off_t count = write(file, ".", 1) == 1 ? lseek(file, 0, SEEK_CUR) : 0;
    close(file);
    return count % g_ascii_strtoll(g_getenv("FLAKY_PERIOD"), NULL, 10) == 0;
}

static qb_status create(void *backend, const qb_op *op, void **kernel, qb_text *answer) {
    const wrapped *w = backend;
    wrapped k = {w->real};
    qb_status status = w->real->create(w->state, op, &k.state, answer);
    if (status == QB_OK) {
        k.fails = is_turn_to_fail();
        *kernel = g_memdup2(&k, sizeof k);
    }
    return status;
}

static qb_status bind_data(void *kernel, qb_text *reason) {
    const wrapped *k = kernel;
    return k->real->bind ? k->real->bind(k->state, reason) : QB_OK;
}

static qb_status execute(void *kernel, qb_text *reason) {
    const wrapped *k = kernel;
    *reason = (qb_text){"a flaky error"};
    return k->fails ? QB_ERROR : k->real->execute(k->state, reason);
}

static void destroy(void *kernel) {
    g_autofree wrapped *k = kernel;
    k->real->destroy(k->state);
}

static void close_flaky(void *backend) {
    g_autofree wrapped *w = backend;
    if (w->real->close)
        w->real->close(w->state);
}

const qb_backend qbench_backend = {
    QB_BACKEND_VERSION, open_flaky, create, bind_data, execute, destroy, close_flaky};
