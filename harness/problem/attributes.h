/* Scales, zero points, post-ops and maths modes, in benchdnn's grammar. */
#pragma once

#include "harness/problem/tag.h"

enum { MAX_POST_OPS = 32, QUANTIZED_COUNT = QB_SRC1 + 1 };

/* A policy says along which dims a scale, a zero point or an operand varies. It is a mask with a
 * bit for each of those dims, or one of these three, whose dims depend on the driver and the sizes.
 * policy_mask() turns any policy into a mask. */
enum { PER_OC = -1, PER_OCIC = -2, EVERY_DIM = (1 << QB_MAX_RANK) - 1 };

/* The scales or the zero points of one tensor. */
typedef struct {
    bool given;
    int mask;     /* a policy */
    double value; /* if the mask is 0; per-channel values are generated */
    qb_type type;
    int64_t groups[2];
    bool is_host_scalar; /* a common value that the library gets by value, and not in a tensor */
} quantizer;

typedef struct {
    quantizer of[QUANTIZED_COUNT]; /* by the index of a QB_SCALES tensor */
} quantizers;

typedef struct {
    qb_post_op op;
    /* These describe the operand of a binary or a prelu. */
    int mask; /* a policy */
    qb_type operand_type;
    tag layout;
} post_op;

typedef struct {
    int count;
    post_op items[MAX_POST_OPS];
} post_op_list;

typedef struct {
    qb_fpmath mode;
    bool on_integers;
} fpmath;

extern const value_type scales_value, zero_points_value, post_ops_value, algorithm_value,
    fpmath_value;

extern const char *const quantized_tensor_names[QUANTIZED_COUNT];
extern const char *const post_op_names[QB_POST_PRELU + 1];
extern const char *const binary_names[QB_SELECT + 2]; /* ends with NULL */

static inline bool is_select(const qb_post_op *op) {
    return op->kind == QB_POST_BINARY && op->binary == QB_SELECT;
}

static inline qb_role quantized_role(int index) {
    return index == QB_SRC1 ? QB_SRC : (qb_role)index;
}

/* A name such as per_oc, or a decimal mask. */
bool parse_policy(const char *text, int *policy, GError **error);
void print_policy(GString *out, int policy);
