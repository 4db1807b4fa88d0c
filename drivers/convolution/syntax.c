/* How benchdnn and verbose logs write a convolution or a deconvolution. */
#include "drivers/common/layer_syntax.h"
#include "drivers/convolution/convolution.h"

/* From convolution_direct, deconvolution_winograd and the like. */
static char *respell(const char *option, const char *value) {
    const char *name = strchr(value, '_');
    if (strcmp(option, "alg") != 0 || !name || !strcasestr(value, "convolution_"))
        return NULL;
    return g_strdup(same_word(name + 1, "winograd") ? "wino" : name + 1);
}

/* 2.x takes a key without a number for 0, and the padding in one of its own files has none. */
static char *with_missing_padding(const char *text, bool is_grouped) {
    (void)is_grouped;
    const char *gap = strstr(text, "phdh");
    return gap && gap < strchrnul(text, 'n')
               ? g_strdup_printf("%.*sph0%s", (int)(gap - text), text, gap + 2)
               : NULL;
}

/* benchdnn prints one key for all dims before the next key, and one dim for all that are alike. */
static void print_sizes(const problem *p, GString *out) {
    enum { INPUT, OUTPUT, TAPS, STRIDE, PADDING, DILATION, KEY_COUNT };
    const window_sizes *s = SIZES_OF(window_sizes, p);
    int rank = s->src.rank - 2;
    int64_t sizes[QB_MAX_WINDOWS][KEY_COUNT];
    bool all_alike = true, is_shown[KEY_COUNT] = {true, true, true, false, true, false};
    for (int d = 0; d < rank; d++) {
        qb_window w = s->windows[d];
        const int64_t own[] = {s->src.dims[2 + d], s->output[d],   w.taps,
                               w.stride,           w.left_padding, w.dilation};
        memcpy(sizes[d], own, sizeof own);
        all_alike &= memcmp(sizes[0], own, sizeof own) == 0;
        is_shown[STRIDE] |= w.stride != 1;
        is_shown[DILATION] |= w.dilation != 0;
    }
    if (s->groups)
        g_string_append_printf(out, "g%" G_GINT64_FORMAT, s->groups);
    if (s->src.dims[0] != 2)
        g_string_append_printf(out, "mb%" G_GINT64_FORMAT, s->src.dims[0]);
    for (int key = 0; key < KEY_COUNT; key++) {
        if (key <= OUTPUT)
            g_string_append_printf(out, "%cc%" G_GINT64_FORMAT, "io"[key],
                                   key == INPUT ? s->src.dims[1] : s->oc);
        for (int d = 0; is_shown[key] && d < rank && (d == 0 || !all_alike); d++)
            g_string_append_printf(out, "%c%c%" G_GINT64_FORMAT, "iokspd"[key],
                                   "dhw"[QB_MAX_WINDOWS - rank + d], sizes[d][key]);
    }
}

/* Up to 2.2, the sizes of a 1-D problem are logged with a height of 1, which its tensors lack. */
static bool read_log(logged_call *call, GError **error) {
    problem *p = &call->problem;
    const logged_tensor *src = find_logged_tensor(call, "src", NULL);
    if (src && p->dims.rank == 4 && p->dims.dims[2] == 1 && strpbrk(src->layout.text, "cC") &&
        !strpbrk(src->layout.text, "dD")) {
        p->dims = (shape){3, {p->dims.dims[0], p->dims.dims[1], p->dims.dims[3]}};
        p->driver->drop_dim(p, 2);
    }
    return read_layer_log(call, error);
}

const driver_syntax convolution_syntax = {"dir,dt,bia-dt,stag,wtag,dtag,alg",
                                          layer_signs,
                                          "dt",
                                          .respell = respell,
                                          .respell_sizes = with_missing_padding,
                                          .print_sizes = print_sizes,
                                          .adjust = adjust_layer_bias,
                                          .for_benchdnn = layer_bias_for_benchdnn,
                                          .read_log = read_log};
