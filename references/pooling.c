/* Max and average pooling: the formulas, their links, and their error bounds. */
#include "references/pooling.h"

#include "references/common/types.h"
#include "references/common/vectorize.h"

int64_t tap_count(const spatial_sizes *s) {
    int64_t taps = 1;
    for (int d = 0; d < s->count; d++)
        taps *= s->windows[d].taps;
    return taps;
}

/* The position of src under one tap of an output's window, or NO_POSITION. */
static int64_t input_under(const spatial_sizes *s, int64_t output, int64_t tap) {
    int64_t input = 0, stride = 1;
    for (int d = s->count - 1; d >= 0; stride *= s->input[d--]) {
        qb_window w = s->windows[d];
        int64_t position = position_under(w, output % s->output[d], tap % w.taps, s->input[d]);
        if (position == NO_POSITION)
            return NO_POSITION;
        input += position * stride;
        output /= s->output[d];
        tap /= w.taps;
    }
    return input;
}

static double divisor(pooling_algorithm algorithm, const spatial_sizes *s, int64_t output) {
    double taps = 0;
    for (int64_t tap = 0; tap < tap_count(s); tap++)
        taps += algorithm == POOL_AVERAGE_OF_ALL || input_under(s, output, tap) != NO_POSITION;
    return taps;
}

/* The first of the largest positions in the window. */
static int64_t winner(const spatial_sizes *s, const double *src, int64_t output) {
    int64_t best = NO_POSITION;
    for (int64_t tap = 0; tap < tap_count(s); tap++) {
        int64_t input = input_under(s, output, tap);
        if (input != NO_POSITION && (best == NO_POSITION || src[input] > src[best]))
            best = input;
    }
    return best;
}

double reference_pooling(pooling_algorithm algorithm, const spatial_sizes *s, const double *src,
                         int64_t output) {
    double max = -INFINITY, sum = 0;
    for (int64_t tap = 0; tap < tap_count(s); tap++) {
        int64_t input = input_under(s, output, tap);
        if (input != NO_POSITION) {
            max = fmax(max, src[input]);
            sum += src[input];
        }
    }
    return algorithm == POOL_MAX ? max : sum / divisor(algorithm, s, output);
}

double reference_pooling_backward(pooling_algorithm algorithm, const spatial_sizes *s,
                                  const double *src, const double *diff_dst, int64_t input) {
    double sum = 0;
    for (int64_t output = 0; output < plane_size(s, s->output); output++)
        for (int64_t tap = 0; tap < tap_count(s); tap++) {
            if (input_under(s, output, tap) != input)
                continue;
            if (algorithm != POOL_MAX)
                sum += diff_dst[output] / divisor(algorithm, s, output);
            else if (winner(s, src, output) == input)
                sum += diff_dst[output];
        }
    return sum;
}

/* The fast paths. A window's divisor is the product of one for each dim. */

int64_t pooling_links(pooling_algorithm algorithm, const spatial_sizes *s, int d,
                      position_link *links) {
    qb_window w = s->windows[d];
    int64_t count = 0;
    for (int64_t output = 0; output < s->output[d]; output++) {
        int64_t first = count;
        for (int64_t tap = 0; tap < w.taps; tap++) {
            links[count] = (position_link){position_under(w, output, tap, s->input[d]), output};
            count += links[count].input != NO_POSITION;
        }
        for (int64_t i = first; i < count; i++)
            links[i].weight =
                1.0 / (double)(algorithm == POOL_AVERAGE_OF_ALL ? w.taps : count - first);
    }
    return count;
}

/* The taps of one step that are not padding: `count` positions, `spacing` elements apart. */
typedef struct {
    int64_t first, count, spacing;
} real_taps;

/* A dim that the plane lacks has one tap. */
static real_taps taps_of(const spatial_sizes *s, int d, int64_t step, int64_t stride) {
    real_taps taps = {.count = d < 0};
    for (int64_t tap = d < 0 ? 0 : s->windows[d].taps; tap-- > 0;) {
        int64_t position = position_under(s->windows[d], step, tap, s->input[d]);
        if (position != NO_POSITION)
            taps = (real_taps){position * stride, taps.count + 1,
                               (s->windows[d].dilation + 1) * stride};
    }
    return taps;
}

static void add_window_gradient(const real_taps *taps, const double *src, double maximum,
                                double gradient, won_gradients to) {
    int64_t first = NO_POSITION;
    for (int64_t d = 0; d < taps[0].count; d++)
        for (int64_t h = 0; h < taps[1].count; h++) {
            int64_t at = taps[0].first + d * taps[0].spacing + taps[1].first + h * taps[1].spacing +
                         taps[2].first;
            for (int64_t w = 0; w < taps[2].count; w++, at += taps[2].spacing) {
                if (src[at] != maximum)
                    continue;
                to.sizes[at] += fabs(gradient);
                if (first == NO_POSITION) {
                    to.sums[first = at] += gradient;
                    continue;
                }
                to.doubts[first] += fabs(gradient);
                to.doubts[at] += fabs(gradient);
            }
        }
}

void add_won_gradients(const spatial_sizes *s, const double *src, const double *dst,
                       const double *diff_dst, won_gradients to) {
    int w = s->count - 1, h = w - 1, d = h - 1;
    int64_t row = s->input[w], slice = h < 0 ? 0 : row * s->input[h];
    real_taps taps[QB_MAX_WINDOWS];
    for (int64_t od = 0; od < (d < 0 ? 1 : s->output[d]); od++) {
        taps[0] = taps_of(s, d, od, slice);
        for (int64_t oh = 0; oh < (h < 0 ? 1 : s->output[h]); oh++) {
            taps[1] = taps_of(s, h, oh, row);
            for (int64_t ow = 0; ow < s->output[w]; ow++) {
                taps[2] = taps_of(s, w, ow, 1);
                add_window_gradient(taps, src, *dst++, *diff_dst++, to);
            }
        }
    }
}

/* The bounds. A maximum is exact, but that an s32 may pass through f32. Kernels begin with the
 * lowest finite value of src's type, of dst's or of f32, and that is what a window gives if it has
 * nothing larger. */
VECTORIZED static void maximum_loop(double lowest, const double *maxima, int count,
                                    interval *restrict y) {
    for (int i = 0; i < count; i++) {
        double x = maxima[i];
        y[i] = either(isfinite(x), rounded(exactly(x)),
                      either(isnan(x), anything(), (interval){x, x, larger(x, lowest)}));
    }
}

void maximum_intervals(qb_type src, qb_type dst, const double *maxima, int count, interval *y) {
    maximum_loop(larger(types[src].lowest, types[dst].lowest), maxima, count, y);
}

double overlapping_windows(const spatial_sizes *s) {
    double windows = 1;
    for (int d = 0; d < s->count; d++) {
        qb_window w = s->windows[d];
        double over_extent = ceil((double)window_extent(w) / (double)w.stride);
        windows *= smaller(over_extent, smaller((double)w.taps, (double)s->output[d]));
    }
    return windows;
}

/* The roundings of a sum, in those of an f32. There are none while its size is within `exact_size`.
 */
typedef struct {
    double exact_size, additions, divisions;
} roundings;

/* Each term may round once: an s32 as it is read, and any other as it joins the accumulator. A
 * division, or a multiplication by a reciprocal, rounds twice. */
static roundings roundings_of(const pooling_sum *how) {
    double each = two_to(types[QB_F32].mantissa_bits - types[how->accumulator].mantissa_bits);
    return (roundings){0x1p24 / each * how->step / how->divisor, how->terms * each,
                       how->divides_exactly ? 0 : 2};
}

VECTORIZED static void window_sum_loop(roundings r, double largest, const double *sums,
                                       const double *sizes, int count, interval *restrict y) {
    for (int i = 0; i < count; i++)
        y[i] = either(sizes[i] <= largest,
                      summed(sums[i], sizes[i],
                             (sizes[i] <= r.exact_size ? 0 : r.additions) +
                                 (sizes[i] == 0 ? 0 : r.divisions)),
                      anything());
}

/* A kernel adds the taps, and then divides. */
void average_intervals(const pooling_sum *how, const double *averages, const double *sizes,
                       int count, interval *y) {
    window_sum_loop(roundings_of(how), FLT_MAX / how->divisor, averages, sizes, count, y);
}

/* Backward, each term is divided first. If it is the only one, a narrow accumulator rounds it just
 * as the output does. Where taps tie for a maximum, any of them may win. */
void pooling_gradient_intervals(const pooling_sum *how, const double *sums, const double *sizes,
                                const double *doubts, int count, interval *y) {
    roundings r = roundings_of(how);
    r.exact_size = how->divides_exactly ? r.exact_size : 0;
    r.additions = how->terms == 1 ? 1 : r.additions;
    window_sum_loop(r, FLT_MAX, sums, sizes, count, y);
    for (int i = 0; i < count; i++)
        y[i] = widened(y[i], doubts[i]);
}
