/* Scales, zero points, post-ops and modes. */
#pragma once

#include "drivers/backends/onednn/kernel.h"

void set_attributes(kernel *k);

/* What both major versions spell alike. */

/* The argument that a tensor of scales or zero points belongs to. */
int quantized_argument(const qb_tensor *quantizer);

/* A dnnl_fpmath_mode_t, which older headers lack. */
int fpmath_code(qb_fpmath mode);

dnnl_alg_kind_t common_algorithm(qb_algorithm algorithm);
