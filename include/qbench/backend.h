/* The interface between qbench and the kernels under test. See docs/backends.md.
 *
 * A backend is a shared object that exports a `const qb_backend qbench_backend`.
 * Enums and structs here only ever grow at their end, so a built module keeps working. */
#ifndef QBENCH_BACKEND_H
#define QBENCH_BACKEND_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

enum { QB_BACKEND_VERSION = 1, QB_MAX_RANK = 12, QB_MAX_TENSORS = 112, QB_TEXT_SIZE = 256 };

/* Element k of a 4-bit type is in byte k / 2; an even k is in the low nibble. */
typedef enum {
    QB_NO_TYPE,
    QB_F32,
    QB_BF16,
    QB_F16,
    QB_S32,
    QB_S8,
    QB_U8,
    QB_F8_E5M2,
    QB_F8_E4M3,
    QB_S4,
    QB_U4,
    QB_F4_E2M1,
    QB_F4_E3M0,
    QB_E8M0,
    QB_F64
} qb_type;

typedef enum {
    QB_SRC, /* index: which of several inputs */
    QB_WEIGHTS,
    QB_DST,
    QB_BIAS,
    QB_DIFF_SRC,
    QB_DIFF_WEIGHTS,
    QB_DIFF_DST,
    QB_DIFF_BIAS,
    QB_OPERAND,      /* index: the position of its binary or prelu post-op */
    QB_SCALES,       /* index: QB_SRC, QB_WEIGHTS, QB_DST or QB_SRC1 */
    QB_ZERO_POINTS,  /* index: likewise */
    QB_COMPENSATION, /* index: a qb_compensation */
    QB_RANGE,        /* {min, max} as given; index: a qb_range */
    QB_OUTPUT_RANGE, /* {min, max} of dst, as the operator reports it */
    QB_CONDITION,    /* index: the position of its select post-op */
    QB_MEAN,
    QB_VARIANCE,
    QB_GAMMA, /* a normalization's scale */
    QB_BETA,  /* and its shift */
    QB_DIFF_GAMMA,
    QB_DIFF_BETA,
    QB_INPUT_SCALE /* index: which input of a concat */
} qb_role;

/* The index of the scales or zero points of a second source. */
enum { QB_SRC1 = QB_DST + 1 };

typedef enum { QB_S8S8_COMPENSATION, QB_ZERO_POINT_COMPENSATION } qb_compensation;

typedef enum {
    QB_SRC_RANGE,
    QB_SRC1_RANGE,
    QB_WEIGHTS_RANGE,
    QB_BIAS_RANGE,
    QB_SUM_RANGE,
    QB_DST_RANGE
} qb_range;

/* A blocked layout, as in oneDNN. All quantities are in elements. To find the element at
 * coordinates p:
 *
 * For j from block_count - 1 down to 0, take p[block_dims[j]] modulo block_sizes[j] as the next
 * digit (least significant first) of its position in the innermost block, and divide that
 * coordinate by block_sizes[j]. To that position, add `offset` and the sum of p[i] * strides[i]. */
typedef struct {
    int64_t offset;
    int64_t strides[QB_MAX_RANK];
    int block_count;
    int block_dims[QB_MAX_RANK];
    int64_t block_sizes[QB_MAX_RANK];
} qb_layout;

typedef struct {
    qb_role role;
    int index;
    qb_type type;
    bool is_output;
    int rank;
    int64_t dims[QB_MAX_RANK];
    /* A format tag such as "acdb" or "aBcd16b", or "" for explicit strides. For "any" and "undef"
     * the layout is row-major, and create() may replace it with the one that the kernel prefers. */
    char tag[48];
    qb_layout layout;
    size_t size;  /* the bytes at `data`; create() may raise it */
    bool is_view; /* a sub-tensor, at `view_offsets` in a tensor of `parent_dims` */
    int64_t parent_dims[QB_MAX_RANK];
    int64_t view_offsets[QB_MAX_RANK];
    int mask;            /* for a per-channel tensor: bit i is set if it varies along dim i */
    int64_t groups[2];   /* how many elements of the last two dims share an entry, or zeros */
    void *data;          /* aligned only to its element's size; read-only unless is_output */
    bool is_host_scalar; /* a scale or a zero point that is to be passed by value */
} qb_tensor;

/* The formulas are those of oneDNN 3.x. The backward pass of a _DST variant reads dst instead of
 * src. */
typedef enum {
    QB_RELU,
    QB_ELU,
    QB_TANH,
    QB_LOGISTIC,
    QB_EXP,
    QB_SQRT,
    QB_CLIP_V2,
    QB_CLIP,
    QB_ABS,
    QB_SQUARE,
    QB_LINEAR,
    QB_LOG,
    QB_POW,
    QB_SWISH,
    QB_GELU_ERF,
    QB_GELU_TANH,
    QB_MISH,
    QB_ROUND,
    QB_SOFT_RELU,
    QB_HARDSWISH,
    QB_HARDSIGMOID,
    QB_RELU_DST,
    QB_ELU_DST,
    QB_TANH_DST,
    QB_LOGISTIC_DST,
    QB_EXP_DST,
    QB_SQRT_DST,
    QB_CLIP_V2_DST
} qb_algorithm;

typedef struct {
    qb_algorithm algorithm;
    float alpha, beta;
} qb_function;

typedef enum {
    QB_ADD,
    QB_SUB,
    QB_MUL,
    QB_DIV,
    QB_MIN,
    QB_MAX,
    QB_EQ,
    QB_NE,
    QB_LT,
    QB_LE,
    QB_GT,
    QB_GE,
    QB_SELECT /* the first input where the condition is not 0, and else the second */
} qb_binary;

typedef enum { QB_POST_SUM, QB_POST_ELTWISE, QB_POST_BINARY, QB_POST_PRELU } qb_post_op_kind;

typedef struct {
    qb_post_op_kind kind;
    qb_function function; /* eltwise */
    qb_binary binary;     /* binary */
    float scale;          /* sum: adds scale * (old dst - zero_point) */
    int32_t zero_point;
    qb_type type; /* sum: how to read the old dst; QB_NO_TYPE for dst's own type */
} qb_post_op;

/* In a normalization or a prelu, QB_BACKWARD_WEIGHTS gives diff_src too. */
typedef enum { QB_TRAINING, QB_INFERENCE, QB_BACKWARD_DATA, QB_BACKWARD_WEIGHTS } qb_direction;

typedef enum {
    QB_FPMATH_STRICT,
    QB_FPMATH_BF16,
    QB_FPMATH_F16,
    QB_FPMATH_TF32,
    QB_FPMATH_ANY
} qb_fpmath;

typedef enum {
    QB_ACCUMULATE_STRICT,
    QB_ACCUMULATE_RELAXED,
    QB_ACCUMULATE_ANY,
    QB_ACCUMULATE_F32,
    QB_ACCUMULATE_S32,
    QB_ACCUMULATE_F16
} qb_accumulation;

/* A named setting that only some problems have. A backend must answer QB_UNSUPPORTED to a problem
 * with a parameter that it does not know, as it must to a tensor of an unknown role. */
typedef struct {
    const char *name;
    double value;
} qb_parameter;

/* How a window slides along one spatial dim. A dilation of 0 means neighbouring taps. The right
 * padding is negative if the last step ends before the tensor does. */
typedef struct {
    int64_t taps, stride, dilation, left_padding, right_padding;
} qb_window;

enum { QB_MAX_WINDOWS = 3 };

typedef struct {
    const char *driver; /* as docs/drivers.md names it, such as "sum" or "inner-product" */
    qb_direction direction;
    int tensor_count;
    qb_tensor *const *tensors;
    bool in_place;        /* the output's data is the first input's (backward: diff_dst's) */
    const float *scales;  /* sum: one for each input */
    qb_function function; /* eltwise */
    int post_op_count;
    const qb_post_op *const *post_ops;
    int parameter_count;
    const qb_parameter *parameters;
    qb_fpmath fpmath;
    bool fpmath_on_integers;
    qb_accumulation accumulation;
    bool user_scratchpad;
    bool deterministic;
    int implementation; /* how many of the backend's implementations to skip */
    /* NULL, or a kernel of the same operation on other tensors. The new kernel shares its code, and
     * two threads will execute the two at once. See qb_identity.shares_kernels. */
    void *shared_kernel;
    qb_window windows[QB_MAX_WINDOWS]; /* one for each spatial dim, outermost first */
} qb_op;

typedef enum {
    QB_OK,
    QB_UNSUPPORTED, /* the row is skipped, with the reason */
    QB_ERROR,       /* the row fails, with the reason */
    QB_EXHAUSTED    /* from create(): skipping op->implementation leaves no implementation */
} qb_status;

typedef struct {
    char text[QB_TEXT_SIZE];
} qb_text;

typedef struct {
    qb_text name;
    qb_text version;
    qb_text isa;      /* the one in effect */
    qb_text all_isas; /* the ISA caps that this CPU can run, joined by commas */
    /* Set it if the sum of two neighbouring int8 products may saturate in 16 bits, as on x86
     * without VNNI. qbench then avoids data that would. */
    bool int8_pairs_saturate;
    /* Implementations that may saturate even if that is not set, as words for --impl. */
    qb_text saturating_impls;
    /* Set it if a softmax keeps its numerators in a float dst even under strict accumulation.
     * Pooling may then add its 16-bit gradients in their own type, too. */
    bool softmax_rounds_twice;
    /* Set it if scales and zero points may have new values and new memory at each bind(). */
    bool takes_new_quantizers;
    /* Set it if create() honours qb_op.shared_kernel, or else refuses. Both kernels then have
     * user_scratchpad set, and the one that is shared is destroyed last. */
    bool shares_kernels;
    /* Set it if omp_set_num_threads() chooses the threads of the kernels that are created next. */
    bool follows_openmp;
} qb_identity;

typedef struct {
    int version; /* QB_BACKEND_VERSION */
    /* Called once in a process. `isa` is an ISA cap in lower case, or "". OMP_NUM_THREADS is
     * set. */
    qb_status (*open)(const char *isa, void **backend, qb_identity *identity, qb_text *reason);
    /* Creates a kernel. Only scales and zero points have their data yet, and their values will not
     * change unless the identity allows it. `op` outlives the kernel. `answer` receives the
     * implementation's name, or else the reason for the refusal or error. */
    qb_status (*create)(void *backend, const qb_op *op, void **kernel, qb_text *answer);
    /* Called whenever the tensors have new data, in the same memory or in other. It is not timed,
     * so repack weights here. May be NULL. */
    qb_status (*bind)(void *kernel, qb_text *reason);
    /* The call that is timed. The outputs must be complete when it returns, with zeros in the
     * padding of a blocked layout. */
    qb_status (*execute)(void *kernel, qb_text *reason);
    void (*destroy)(void *kernel);
    void (*close)(void *backend); /* may be NULL */
} qb_backend;

extern const qb_backend qbench_backend;

/* NULL if the operation has no such tensor. */
static inline qb_tensor *qb_find(const qb_op *op, qb_role role, int index) {
    for (int i = 0; i < op->tensor_count; i++)
        if (op->tensors[i]->role == role && op->tensors[i]->index == index)
            return op->tensors[i];
    return NULL;
}

static inline int64_t qb_element_count(const qb_tensor *tensor) {
    int64_t count = 1;
    for (int d = 0; d < tensor->rank; d++)
        count *= tensor->dims[d];
    return count;
}

#ifdef __cplusplus
}
#endif
#endif
