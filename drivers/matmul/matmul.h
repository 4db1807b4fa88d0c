/* What the files of the matmul driver share. */
#pragma once

#include "drivers/common/layer.h"

/* As in 2x3x4:1x4x5. */
typedef struct {
    shape src, weights;
} matmul_sizes;

extern const value_type matmul_sizes_value;
extern const struct value_kind matmul_sizes_kind;

shape matmul_dst(const matmul_sizes *sizes);

/* The dims of src and of the weights that are given only at execution, as masks. */
typedef struct {
    int64_t src, weights;
} runtime_masks;

typedef struct {
    layer layer;
    runtime_masks runtime;
    int64_t bias_mask;
    int calls_gemm;
} matmul;

/* In schemes.c. */
void coordinate_matmul(GRand *random, problem *p);
