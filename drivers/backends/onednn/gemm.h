/* A matmul as one call of a gemm function, such as dnnl_sgemm(), in place of a primitive. */
#pragma once

#include "drivers/backends/onednn/kernel.h"

void describe_gemm(kernel *k);
