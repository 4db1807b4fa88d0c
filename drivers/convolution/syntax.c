/* How benchdnn and verbose logs write a convolution or a deconvolution. */
#include "drivers/common/layer_syntax.h"

/* From convolution_direct, deconvolution_winograd and the like. */
static char *respell(const char *option, const char *value) {
    const char *name = strchr(value, '_');
    if (strcmp(option, "alg") != 0 || !name || !strcasestr(value, "convolution_"))
        return NULL;
    return g_strdup(same_word(name + 1, "winograd") ? "wino" : name + 1);
}

const driver_syntax convolution_syntax = {"dir,dt,bia-dt,stag,wtag,dtag,alg",
                                          layer_signs,
                                          "dt",
                                          .respell = respell,
                                          .adjust = adjust_layer_bias,
                                          .read_log = read_layer_log};
