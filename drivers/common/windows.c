/* Reads, prints and draws windows. The rules for sizes that are left out are benchdnn's. */
#include "drivers/common/windows.h"

#include "drivers/common/size_keys.h"
#include "harness/fuzz/random.h"

#include <string.h>

enum { INPUT, OUTPUT, TAPS, STRIDE, DILATION, PADDING };

/* Far above any real size, and low enough that no product of two overflows. */
#define MAX_WINDOW_SIZE (INT64_C(1) << 30)

static const char letters[] = "dhw";

window_sizes join_sizes(int64_t mb, int64_t ic, const spatial_sizes *spatial) {
    window_sizes s = {{2 + spatial->count, {mb, ic}}};
    for (int d = 0; d < spatial->count; d++) {
        s.src.dims[2 + d] = spatial->input[d];
        s.output[d] = spatial->output[d];
        s.windows[d] = spatial->windows[d];
    }
    return s;
}

spatial_sizes spatial_part(const window_sizes *s, bool is_transposed) {
    spatial_sizes spatial = {is_transposed, MAX(s->src.rank - 2, 0)};
    memcpy(spatial.input, &s->src.dims[2], sizeof spatial.input);
    memcpy(spatial.output, s->output, sizeof spatial.output);
    memcpy(spatial.windows, s->windows, sizeof spatial.windows);
    return spatial;
}

void drop_window(problem *p, int dim) {
    window_sizes *s = (window_sizes *)p->sizes;
    for (int d = MAX(dim - 2, 0); d + 1 < QB_MAX_WINDOWS; d++) {
        s->output[d] = s->output[d + 1];
        s->windows[d] = s->windows[d + 1];
    }
}

/* The output that has equal padding on both sides, or less on the right. */
static int64_t usual_output(bool is_transposed, int64_t input, qb_window w) {
    int64_t overhang = window_extent(w) - 2 * w.left_padding;
    return is_transposed ? (input - 1) * w.stride + overhang : (input - overhang) / w.stride + 1;
}

/* The padding of both sides together. */
static int64_t total_padding(const spatial_sizes *s, int d) {
    int64_t steps = s->is_transposed ? s->input[d] : s->output[d];
    int64_t covered = s->is_transposed ? s->output[d] : s->input[d];
    return (steps - 1) * s->windows[d].stride + window_extent(s->windows[d]) - covered;
}

static bool is_given(const int64_t *keys) {
    return keys[INPUT] != ABSENT || keys[OUTPUT] != ABSENT || keys[TAPS] != ABSENT ||
           keys[STRIDE] > 1 || keys[DILATION] > 0 || keys[PADDING] > 0;
}

static bool add_window(const int64_t *keys, char letter, spatial_sizes *s, GError **error) {
    if (keys[INPUT] == ABSENT || keys[TAPS] == ABSENT)
        return fail(error, "give both i%c and k%c, or no size of that dimension", letter, letter);
    if (keys[TAPS] == 0 || keys[STRIDE] == 0)
        return fail(error, "k%c and s%c must be at least 1", letter, letter);
    for (int key = 0; key < KEYS_PER_WINDOW; key++)
        if (keys[key] > MAX_WINDOW_SIZE)
            return fail(error, "a size of the dimension %c is too large; the most is 2^30", letter);
    int d = s->count++;
    qb_window *w = &s->windows[d];
    *w = (qb_window){keys[TAPS], MAX(keys[STRIDE], 1), MAX(keys[DILATION], 0),
                     MAX(keys[PADDING], 0)};
    s->input[d] = keys[INPUT];
    s->output[d] =
        keys[OUTPUT] == ABSENT ? usual_output(s->is_transposed, keys[INPUT], *w) : keys[OUTPUT];
    if (s->output[d] < 0 || s->output[d] > MAX_WINDOW_SIZE)
        return fail(error, "these sizes make o%c %" G_GINT64_FORMAT, letter, s->output[d]);
    if (keys[OUTPUT] != ABSENT && keys[PADDING] == ABSENT)
        w->left_padding = total_padding(s, d) / 2;
    if (w->left_padding < 0)
        return fail(error, "these sizes make p%c negative; give it", letter);
    w->right_padding = total_padding(s, d) - w->left_padding;
    return true;
}

bool read_windows(const int64_t *numbers, spatial_sizes *s, GError **error) {
    const int64_t *keys[QB_MAX_WINDOWS], *last = NULL;
    for (ptrdiff_t d = 0; d < QB_MAX_WINDOWS; d++)
        keys[d] = is_given(numbers + d * KEYS_PER_WINDOW) ? numbers + d * KEYS_PER_WINDOW : NULL;
    if (keys[0] && !keys[1] != !keys[2])
        return fail(error, "with the dimension d, give both h and w, or neither");
    s->count = 0;
    /* A dim that is left out repeats the one before it. */
    for (int d = 0; d < QB_MAX_WINDOWS; d++)
        if ((last = keys[d] ? keys[d] : last) && !add_window(last, letters[d], s, error))
            return false;
    return s->count > 0 || fail(error, "it needs a spatial dimension, as in ih8kh3");
}

static void print_window(const spatial_sizes *s, int d, GString *out) {
    qb_window w = s->windows[d];
    bool is_usual = s->output[d] == usual_output(s->is_transposed, s->input[d], w);
    const int64_t values[] = {s->input[d], s->output[d], w.taps,
                              w.stride,    w.dilation,   w.left_padding};
    const bool is_shown[] = {true,          !is_usual,       true,
                             w.stride != 1, w.dilation != 0, !is_usual || w.left_padding != 0};
    for (int key = 0; key < KEYS_PER_WINDOW; key++)
        if (is_shown[key])
            g_string_append_printf(out, "%c%c%" G_GINT64_FORMAT, "ioksdp"[key],
                                   letters[QB_MAX_WINDOWS - s->count + d], values[key]);
}

void print_windows(const spatial_sizes *s, GString *out) {
    bool all_alike = true;
    for (int d = 1; d < s->count; d++)
        all_alike &= s->input[d] == s->input[0] && s->output[d] == s->output[0] &&
                     memcmp(&s->windows[d], &s->windows[0], sizeof(qb_window)) == 0;
    for (int d = 0; d < (all_alike ? MIN(s->count, 1) : s->count); d++)
        print_window(s, d, out);
}

/* Mostly the padding that keeps the size, or none, and now and then more than the window spans. */
static qb_window any_window(GRand *random) {
    static const int taps[] = {1, 1, 1, 2, 3, 3, 3, 3, 4, 5, 7, 11},
                     strides[] = {1, 1, 1, 1, 2, 2, 3, 4};
    qb_window w = {PICK(random, taps), PICK(random, strides),
                   one_in(random, 6) ? 1 + below(random, 3) : 0};
    int extent = (int)window_extent(w);
    w.left_padding =
        one_in(random, 4) ? below(random, extent + 2) : below(random, 2) * (extent / 2);
    return w;
}

void draw_windows(GRand *random, spatial_sizes *s) {
    for (int d = 0; d < s->count; d++) {
        qb_window w = s->windows[d] =
            d > 0 && one_in(random, 2) ? s->windows[d - 1] : any_window(random);
        s->input[d] =
            MAX(s->input[d], s->is_transposed ? 1 : window_extent(w) - 2 * w.left_padding);
        s->output[d] = usual_output(s->is_transposed, s->input[d], w);
        s->output[d] += one_in(random, 6) ? below(random, 4) - 1 : 0;
        s->output[d] = MAX(s->output[d], 1);
    }
}
