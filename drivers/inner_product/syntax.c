/* How benchdnn and verbose logs write an inner product. */
#include "drivers/common/layer_syntax.h"

const driver_syntax inner_product_syntax = {"dir,dt,bia-dt,stag,wtag,dtag",
                                            layer_signs,
                                            "dt",
                                            .adjust = adjust_layer_bias,
                                            .for_benchdnn = layer_bias_for_benchdnn,
                                            .read_log = read_layer_log};
