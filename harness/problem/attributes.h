/* Scales, zero points, post-ops and maths modes, in benchdnn's grammar. */
#pragma once

#include "harness/problem/tag.h"

enum { MAX_POST_OPS = 32, EVERY_DIM = (1 << QB_MAX_RANK) - 1 };

/* The scales or the zero points of one tensor. */
typedef struct {
    bool given;
    int mask;
    double value; /* if the mask is 0; per-channel values are generated */
    qb_type type;
    int64_t groups[2];
} quantizer;

typedef struct {
    quantizer of[QB_DST + 1];
} quantizers;

typedef struct {
    qb_post_op op;
    int mask; /* this and the rest describe the operand of a binary or a prelu */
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

extern const char *const quantized_tensor_names[QB_DST + 1];
extern const char *const binary_names[QB_GE + 1];

/* A policy such as per_oc, or a decimal mask. per_oc is dim 0 of weights and dim 1 of the rest. */
bool parse_policy(const char *text, qb_role role, int *mask, GError **error);
void print_policy(GString *out, qb_role role, int mask);
