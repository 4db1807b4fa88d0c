/* The sizes of windows in benchdnn's keys, as in ih56oh28kh3sh2dh0ph1: for each of the dims d, h
 * and w, the input, the output, the taps, the stride, the dilation and the left padding. */
#pragma once

#include "harness/problem/shape.h"

enum { KEYS_PER_WINDOW = 6, WINDOW_KEY_COUNT = QB_MAX_WINDOWS * KEYS_PER_WINDOW };

#define WINDOW_KEYS                                                                                \
    "id", "od", "kd", "sd", "dd", "pd", "ih", "oh", "kh", "sh", "dh", "ph", "iw", "ow", "kw",      \
        "sw", "dw", "pw"

/* The spatial dims of two tensors, and the window that links them. It slides over the input, or
 * over the output if `is_transposed`. */
typedef struct {
    bool is_transposed;
    int count;
    int64_t input[QB_MAX_WINDOWS], output[QB_MAX_WINDOWS];
    qb_window windows[QB_MAX_WINDOWS];
} spatial_sizes;

/* From the numbers that read_size_keys() gives WINDOW_KEYS. The caller sets `is_transposed`. */
bool read_windows(const int64_t *numbers, spatial_sizes *s, GError **error);

/* Leaves out what benchdnn would deduce. */
void print_windows(const spatial_sizes *s, GString *out);

/* Random windows for inputs of about the sizes that `s` has. */
void draw_windows(GRand *random, spatial_sizes *s);
