/* The list of drivers. Each NAME has a folder drivers/NAME/, which defines NAME_driver in driver.c
 * and describe_NAME() in onednn.c. */
#pragma once

#define DRIVERS(X) X(sum) X(eltwise) X(quantize) X(inner_product) X(softmax)
