/* The codes that both major versions of oneDNN share. */
#pragma once

#include "qbench/backend.h"

#include <oneapi/dnnl/dnnl.h>

dnnl_data_type_t data_type(qb_type type);

/* The argument that a tensor of scales or zero points belongs to. */
int quantized_argument(const qb_tensor *quantizer);

/* A dnnl_fpmath_mode_t, which older headers lack. */
int fpmath_code(qb_fpmath mode);

dnnl_alg_kind_t common_algorithm(qb_algorithm algorithm);
