/* The sizes of a concat, and the scales of its inputs. */
#pragma once

#include "harness/fuzz/kinds.h"

enum { NO_DIM = -1 };

/* The inputs differ in at most one dim. */
typedef struct {
    shape first;
    int count;
    int dim;                     /* or NO_DIM */
    int64_t lengths[MAX_INPUTS]; /* along that dim */
} concat_sizes;

typedef struct {
    float of[MAX_INPUTS]; /* 1 for an input that has none */
} input_scales;

extern const value_type concat_sizes_value, input_scales_value;
extern const value_kind concat_sizes_kind, input_scales_kind;

shape input_shape(const concat_sizes *sizes, int input);
