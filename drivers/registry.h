/* The list of drivers. Each NAME has a folder drivers/NAME/, or shares that of a close relative. It
 * defines NAME_driver in driver.c, and describe_NAME() in onednn.c. */
#pragma once

#define DRIVERS(X)                                                                                 \
    X(sum)                                                                                         \
    X(eltwise) X(quantize) X(inner_product) X(softmax) X(matmul) X(convolution) X(deconvolution)
