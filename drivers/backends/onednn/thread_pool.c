/* A pool of the worker's own OpenMP threads, so it has their number, CPUs and wait policy.
 *
 * The library expects a C++ object. This one is laid out in C by the platform's C++ ABI, because
 * a class derived from the header's would fit only the releases before 3.11 or only those since. */
#include "drivers/backends/onednn/thread_pool.h"

#include <omp.h>

dnnl_status_t create_pool_stream(dnnl_stream_t *stream, dnnl_engine_t engine, void *pool)
    IF_PRESENT(dnnl_threadpool_interop_stream_create);
dnnl_status_t set_max_concurrency(int threads)
    IF_PRESENT(dnnl_threadpool_interop_set_max_concurrency);

/* A std::function<void(int, int)> of libstdc++. */
typedef struct task {
    void *captured[2], *manager;
    void (*invoke)(const struct task *self, int *part, int *parts);
} task;

/* The virtual methods, in their order. Before 3.11 the last slot is a destructor, which the library
 * never calls. */
typedef struct {
    int (*get_num_threads)(const void *self);
    bool (*get_in_parallel)(const void *self);
    void (*parallel_for)(const void *self, int parts, const task *t);
    uint64_t (*get_flags)(const void *self);
    void (*wait)(const void *self);
} pool_methods;

static int count_threads(const void *self) { return (void)self, omp_get_max_threads(); }

static bool is_in_task(const void *self) { return (void)self, omp_get_level() > 0; }

static void run_parts(const void *self, int parts, const task *t) {
    (void)self;
    if (parts == 1) {
        t->invoke(t, &(int){0}, &(int){1});
        return;
    }
#pragma omp parallel for schedule(static, 1)
    for (int part = 0; part < parts; part++)
        t->invoke(t, &(int){part}, &(int){parts});
}

/* The pool is synchronous, so it has no flags and nothing to wait for. */
static uint64_t no_flags(const void *self) { return (void)self, 0; }

static void no_wait(const void *self) { (void)self; }

void *thread_pool(void) {
    static const pool_methods methods = {count_threads, is_in_task, run_parts, no_flags, no_wait};
    static const pool_methods *const pool = &methods;
    return dnnl_version()->cpu_runtime == DNNL_RUNTIME_THREADPOOL ? (void *)&pool : NULL;
}

dnnl_status_t create_stream(dnnl_stream_t *stream, dnnl_engine_t engine) {
    return thread_pool() ? CALL_IF_PRESENT(create_pool_stream, stream, engine, thread_pool())
                         : dnnl_stream_create(stream, engine, dnnl_stream_default_flags);
}

void announce_threads(void) {
    if (set_max_concurrency)
        set_max_concurrency(omp_get_max_threads());
}
