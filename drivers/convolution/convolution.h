/* What the files of the convolution and deconvolution drivers share. */
#pragma once

#include "drivers/common/layer.h"
#include "references/convolution.h"

/* As in g2mb8ic16oc32ih56kh3sh2ph1. */
typedef struct {
    shape src; /* mb, ic and the input's spatial sizes */
    int64_t oc, output[QB_MAX_WINDOWS];
    int64_t groups; /* 0 if the weights have no dim for them */
    qb_window windows[QB_MAX_WINDOWS];
} convolution_sizes;

extern const value_type convolution_sizes_value, deconvolution_sizes_value;
extern const struct value_kind convolution_sizes_kind, deconvolution_sizes_kind;

convolution_geometry geometry_of(const problem *p);
