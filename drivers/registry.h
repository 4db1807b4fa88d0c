#pragma once

/* Each NAME has a NAME_driver in drivers/NAME.c, and a binding in drivers/backends/onednn/NAME.c.
 */
#define DRIVERS(X) X(sum) X(eltwise) X(quantize) X(inner_product)
