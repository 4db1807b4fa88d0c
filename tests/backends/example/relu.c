/* A backend that has only relu on f32 vectors. */
#include <qbench/backend.h>

#include <stdio.h>
#include <string.h>

static qb_status open_backend(const char *isa, void **backend, qb_identity *id, qb_text *reason) {
    (void)isa, (void)backend, (void)reason;
    *id = (qb_identity){.name = {"example"}, .version = {"1.0"}, .isa = {"any"}};
    return QB_OK;
}

static bool is_f32_vector(const qb_tensor *t) {
    return t->type == QB_F32 && t->rank == 1 && t->layout.block_count == 0 &&
           t->layout.strides[0] == 1 && t->layout.offset == 0;
}

static qb_status create(void *backend, const qb_op *op, void **kernel, qb_text *answer) {
    (void)backend;
    if (op->implementation > 0)
        return QB_EXHAUSTED;
    bool is_mine = strcmp(op->driver, "eltwise") == 0 && op->function.algorithm == QB_RELU &&
                   op->direction <= QB_INFERENCE && op->tensor_count == 2 &&
                   op->post_op_count == 0 && op->parameter_count == 0 &&
                   is_f32_vector(qb_find(op, QB_SRC, 0)) && is_f32_vector(qb_find(op, QB_DST, 0));
    snprintf(answer->text, sizeof answer->text, is_mine ? "my_relu" : "only relu on f32 vectors");
    *kernel = (void *)op;
    return is_mine ? QB_OK : QB_UNSUPPORTED;
}

static qb_status execute(void *kernel, qb_text *reason) {
    (void)reason;
    const qb_op *op = kernel;
    const float *src = qb_find(op, QB_SRC, 0)->data;
    float *dst = qb_find(op, QB_DST, 0)->data;
    int64_t count = qb_element_count(qb_find(op, QB_DST, 0));
    for (int64_t i = 0; i < count; i++)
        dst[i] = src[i] > 0 ? src[i] : src[i] * op->function.alpha;
    return QB_OK;
}

static void destroy(void *kernel) { (void)kernel; }

const qb_backend qbench_backend = {.version = QB_BACKEND_VERSION,
                                   .open = open_backend,
                                   .create = create,
                                   .execute = execute,
                                   .destroy = destroy};
