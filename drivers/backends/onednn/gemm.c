/* The gemm functions compute C = alpha (A - a) (B - b) + beta C + c. Here alpha is the common scale
 * of src, beta is that of a sum post-op, and a, b and c are common zero points, for int8 only. */
#include "drivers/backends/onednn/gemm.h"

#include "drivers/backends/onednn/elements.h"
#include "drivers/backends/onednn/thread_pool.h"

#include <math.h>

/* Exported with C linkage, though no header has it. */
dnnl_status_t gemm_bf16(char trans_a, char trans_b, int64_t m, int64_t n, int64_t k, float alpha,
                        const void *a, int64_t lda, const void *b, int64_t ldb, float beta,
                        float *c, int64_t ldc) IF_PRESENT(dnnl_gemm_bf16bf16f32);

/* In a thread-pool build those run on one thread. Each has a twin that also takes the pool. */
#define POOLED(name, ...)                                                                          \
    dnnl_status_t pooled_##name(__VA_ARGS__, void *pool) IF_PRESENT(dnnl_threadpool_interop_##name)
#define FLOAT_GEMM(name)                                                                           \
    POOLED(name, char, char, int64_t, int64_t, int64_t, float, const void *, int64_t,              \
           const void *, int64_t, float, float *, int64_t)
#define INT8_GEMM(name, a_type)                                                                    \
    POOLED(name, char, char, char, int64_t, int64_t, int64_t, float, const a_type *, int64_t,      \
           a_type, const int8_t *, int64_t, int8_t, float, int32_t *, int64_t, const int32_t *)
FLOAT_GEMM(sgemm);
FLOAT_GEMM(gemm_bf16bf16f32);
INT8_GEMM(gemm_u8s8s32, uint8_t);
INT8_GEMM(gemm_s8s8s32, int8_t);
#define GEMM(plain, pooled, ...)                                                                   \
    (thread_pool() ? CALL_IF_PRESENT(pooled, __VA_ARGS__, thread_pool()) : plain(__VA_ARGS__))

typedef struct {
    char trans; /* 'N' if the rows are dense, 'T' if the columns are, and 0 if neither are */
    int64_t leading_dim;
    void *first;
} matrix;

static matrix matrix_of(const qb_op *op, qb_role role) {
    const qb_tensor *t = qb_find(op, role, 0);
    const int64_t *strides = t->layout.strides;
    int64_t size = (int64_t)dnnl_data_type_size(data_type(t->type));
    void *first = t->data ? (char *)t->data + t->layout.offset * size : NULL;
    for (int inner = 1; inner >= 0 && t->rank == 2 && t->layout.block_count == 0; inner--)
        if (strides[inner] == 1 && strides[1 - inner] >= t->dims[inner])
            return (matrix){inner ? 'N' : 'T', strides[1 - inner], first};
    return (matrix){0};
}

static int32_t zero_point(const qb_op *op, qb_role of) {
    const qb_tensor *t = qb_find(op, QB_ZERO_POINTS, (int)of);
    return t ? *(const int32_t *)t->data : 0;
}

static dnnl_status_t call_gemm(const qb_op *op) {
    const qb_tensor *src = qb_find(op, QB_SRC, 0), *scale = qb_find(op, QB_SCALES, QB_SRC);
    matrix a = matrix_of(op, QB_SRC), b = matrix_of(op, QB_WEIGHTS), c = matrix_of(op, QB_DST);
    int64_t m = src->dims[0], length = src->dims[1], n = qb_find(op, QB_DST, 0)->dims[1];
    float alpha = scale ? *(const float *)scale->data : 1;
    float beta = op->post_op_count ? op->post_ops[0]->scale : 0;
    if (src->type == QB_F32)
        return GEMM(dnnl_sgemm, pooled_sgemm, a.trans, b.trans, m, n, length, alpha, a.first,
                    a.leading_dim, b.first, b.leading_dim, beta, c.first, c.leading_dim);
    if (src->type == QB_BF16)
        return GEMM(gemm_bf16, pooled_gemm_bf16bf16f32, a.trans, b.trans, m, n, length, alpha,
                    a.first, a.leading_dim, b.first, b.leading_dim, beta, c.first, c.leading_dim);
    int32_t a_zero = zero_point(op, QB_SRC), c_zero = zero_point(op, QB_DST);
    int8_t b_zero = (int8_t)zero_point(op, QB_WEIGHTS);
    if (src->type == QB_U8)
        return GEMM(dnnl_gemm_u8s8s32, pooled_gemm_u8s8s32, a.trans, b.trans, 'F', m, n, length,
                    alpha, a.first, a.leading_dim, (uint8_t)a_zero, b.first, b.leading_dim, b_zero,
                    beta, c.first, c.leading_dim, &c_zero);
    return GEMM(dnnl_gemm_s8s8s32, pooled_gemm_s8s8s32, a.trans, b.trans, 'F', m, n, length, alpha,
                a.first, a.leading_dim, (int8_t)a_zero, b.first, b.leading_dim, b_zero, beta,
                c.first, c.leading_dim, &c_zero);
}

static bool has_gemm_types(qb_type src, qb_type weights, qb_type dst) {
    if (src == QB_U8 || src == QB_S8)
        return weights == QB_S8 && dst == QB_S32;
    return (src == QB_F32 || src == QB_BF16) && weights == src && dst == QB_F32;
}

/* Whether a gemm function has an argument for this scale or zero point. */
static bool is_argument(const qb_op *op, const qb_tensor *t) {
    if (t->role == QB_SCALES)
        return t->index == QB_SRC && t->mask == 0 && t->type == QB_F32;
    if (t->role != QB_ZERO_POINTS || t->mask || t->type != QB_S32)
        return false;
    qb_type type = qb_find(op, (qb_role)t->index, 0)->type;
    int32_t value = *(const int32_t *)t->data, lowest = type == QB_S8 ? INT8_MIN : 0;
    return type == QB_S32 || (is_integer(type) && value >= lowest && value <= lowest + UINT8_MAX);
}

/* The function for bf16 tells only when it is called that the CPU is too old. */
static bool has_bf16_gemm(void) {
    const uint16_t zero = 0;
    float result = 0;
    return CALL_IF_PRESENT(gemm_bf16, 'N', 'N', 1, 1, 1, 1, &zero, 1, &zero, 1, 0, &result, 1) ==
           dnnl_success;
}

void describe_gemm(kernel *k) {
    const qb_op *op = k->op;
    qb_type src = qb_find(op, QB_SRC, 0)->type;
    if (!has_gemm_types(src, qb_find(op, QB_WEIGHTS, 0)->type, qb_find(op, QB_DST, 0)->type))
        refuse(k, "the gemm functions take f32, bf16:bf16:f32, u8:s8:s32 and s8:s8:s32");
    if (src == QB_BF16 && !has_bf16_gemm())
        refuse(k, "oneDNN does not implement a gemm function for bf16");
    if (!matrix_of(op, QB_SRC).trans || !matrix_of(op, QB_WEIGHTS).trans ||
        matrix_of(op, QB_DST).trans != 'N')
        refuse(k, "a gemm function takes two dims, and dense rows or, in a factor, columns");
    const qb_post_op *sum = op->post_op_count ? op->post_ops[0] : NULL;
    if (op->post_op_count > 1 ||
        (sum && (sum->kind != QB_POST_SUM || sum->zero_point || sum->type)))
        refuse(k, "a gemm function takes no post-op but one sum with a scale");
    if (is_integer(src) &&
        (qb_find(op, QB_SCALES, QB_SRC) || (sum && sum->scale != rintf(sum->scale))))
        refuse(k, "the int8 gemm functions do not say how they round, so qbench gives them no "
                  "scale, and only a whole one for the sum");
    if (op->fpmath || op->fpmath_on_integers || op->accumulation || op->deterministic ||
        op->user_scratchpad)
        refuse(k, "a gemm function has no modes and no scratchpad");
    for (int i = 0; i < op->tensor_count; i++)
        if (op->tensors[i]->role > QB_DST && !is_argument(op, op->tensors[i]))
            refuse(k, "a gemm function takes no bias, one scale of src, and zero points that fit "
                      "their tensors");
    k->tensors_used = op->tensor_count;
    if (wants_first_implementation(k))
        k->function = call_gemm;
}
