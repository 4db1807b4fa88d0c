/* What the files of the convolution and deconvolution drivers share. */
#pragma once

#include "drivers/common/layer.h"
#include "drivers/common/windows.h"
#include "references/convolution.h"

extern const value_type convolution_sizes_value, deconvolution_sizes_value;
extern const struct value_kind convolution_sizes_kind, deconvolution_sizes_kind;

convolution_geometry geometry_of(const problem *p);
