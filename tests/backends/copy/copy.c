/* The speed of memcpy, for `ab --mode=perf` to compare a kernel with. It computes nothing: it
 * reads and writes as many bytes in all as the problem does. */
#include "qbench/backend.h"

#include <omp.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

enum { HUGE_PAGE = 2 << 20, LINE = 64 };

typedef struct {
    char *memory; /* for each thread, its source and then its destination */
    size_t share; /* the bytes that each thread copies */
} copier;

static qb_status open_backend(const char *isa, void **backend, qb_identity *id, qb_text *reason) {
    (void)isa, (void)backend, (void)reason;
    *id = (qb_identity){.name = {"copy"}, .version = {"1"}, .isa = {"libc"}};
    return QB_OK;
}

static void destroy(void *kernel) {
    free(((copier *)kernel)->memory);
    free(kernel);
}

static qb_status create(void *backend, const qb_op *op, void **kernel, qb_text *answer) {
    (void)backend;
    size_t bytes = 0;
    for (int i = 0; i < op->tensor_count; i++)
        bytes += op->tensors[i]->size;
    size_t span = (bytes / HUGE_PAGE + 1) * HUGE_PAGE;
    copier *c = malloc(sizeof *c);
    if (!c)
        return QB_ERROR;
    *c = (copier){aligned_alloc(HUGE_PAGE, span),
                  bytes / 2 / (size_t)omp_get_max_threads() / LINE * LINE};
    if (!c->memory) {
        destroy(c);
        return QB_ERROR;
    }
    madvise(c->memory, span, MADV_HUGEPAGE); /* qbench's tensors are on huge pages too */
#pragma omp parallel
    memset(c->memory + 2 * c->share * (size_t)omp_get_thread_num(), 1, 2 * c->share);
    snprintf(answer->text, sizeof answer->text, "memcpy");
    *kernel = c;
    return QB_OK;
}

static qb_status execute(void *kernel, qb_text *reason) {
    (void)reason;
    const copier *c = kernel;
#pragma omp parallel
    {
        char *from = c->memory + 2 * c->share * (size_t)omp_get_thread_num();
        memcpy(from + c->share, from, c->share);
    }
    return QB_OK;
}

const qb_backend qbench_backend = {.version = QB_BACKEND_VERSION,
                                   .open = open_backend,
                                   .create = create,
                                   .execute = execute,
                                   .destroy = destroy};
