/* The list of drivers. Each NAME has a folder drivers/NAME/, or shares that of a close relative. It
 * defines NAME_driver in driver.c, and describe_NAME() in onednn.c. */
#pragma once

/* clang-format off */
#define DRIVERS(X) \
    X(sum) X(eltwise) X(quantize) X(inner_product) X(softmax) X(matmul) X(convolution) \
    X(deconvolution) X(binary) X(layer_norm) X(batch_norm) X(group_norm) X(pooling) X(reduction) \
    X(concat) X(resampling) X(prelu)
/* clang-format on */
