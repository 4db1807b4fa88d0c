/* The sizes of windows in benchdnn's keys, as in ih56oh28kh3sh2dh0ph1: for each of the dims d, h
 * and w, the input, the output, the taps, the stride, the dilation and the left padding. */
#pragma once

#include "harness/problem/problem.h"
#include "references/common/window.h"

enum { KEYS_PER_WINDOW = 6, WINDOW_KEY_COUNT = QB_MAX_WINDOWS * KEYS_PER_WINDOW };

#define WINDOW_KEYS                                                                                \
    "id", "od", "kd", "sd", "dd", "pd", "ih", "oh", "kh", "sh", "dh", "ph", "iw", "ow", "kw",      \
        "sw", "dw", "pw"

/* As in g2mb8ic16oc32ih56kh3sh2ph1. An operation that keeps the channels leaves `oc` and `groups`
 * at 0. */
typedef struct {
    shape src; /* mb, ic and the input's spatial sizes */
    int64_t oc, output[QB_MAX_WINDOWS];
    int64_t groups; /* 0 if the weights have no dim for them */
    qb_window windows[QB_MAX_WINDOWS];
} window_sizes;

window_sizes join_sizes(int64_t mb, int64_t ic, const spatial_sizes *spatial);
spatial_sizes spatial_part(const window_sizes *s, bool is_transposed);

/* The drop_dim() of a driver with such sizes. */
void drop_window(problem *p, int dim);

/* From the numbers that read_size_keys() gives WINDOW_KEYS. The caller sets `is_transposed`. */
bool read_windows(const int64_t *numbers, spatial_sizes *s, GError **error);

/* Leaves out what benchdnn would deduce. */
void print_windows(const spatial_sizes *s, GString *out);

/* Random windows for inputs of about the sizes that `s` has. */
void draw_windows(GRand *random, spatial_sizes *s);
