/* The formulas of convolution and deconvolution. The error bound of a direct algorithm is in
 * dot_product.c, and that of Winograd's follows them here. */
#include "references/convolution.h"

/* The position of src that a tap links with a position of dst, or the reverse if `from_src`. All
 * three are row-major indices over the spatial dims. NO_POSITION if there is none. */
static int64_t linked(const convolution_geometry *s, bool from_src, int64_t position, int64_t tap) {
    const int64_t *from = from_src ? s->input : s->output, *to = from_src ? s->output : s->input;
    int64_t result = 0, stride = 1;
    for (int d = s->spatial_rank - 1; d >= 0; d--) {
        qb_window w = s->windows[d];
        int64_t other = from_src == s->is_deconvolution
                            ? position_under(w, position % from[d], tap % w.taps, to[d])
                            : step_over(w, position % from[d], tap % w.taps, to[d]);
        if (other == NO_POSITION)
            return NO_POSITION;
        result += other * stride;
        stride *= to[d];
        position /= from[d];
        tap /= w.taps;
    }
    return result;
}

/* Each is in the group g. */
#define SRC(n, c, i)                                                                               \
    reference_factor(in, QB_SRC, (((n)*s->groups + g) * s->ic + (c)) * s->inputs + (i))
#define DIFF_DST(n, c, o)                                                                          \
    reference_factor(in, QB_DIFF_DST, (((n)*s->groups + g) * s->oc + (c)) * s->outputs + (o))
#define WEIGHTS(o, c, tap)                                                                         \
    reference_factor(in, QB_WEIGHTS, ((g * s->oc + (o)) * s->ic + (c)) * s->taps + (tap))

double reference_convolution(const layer_inputs *in, const convolution_geometry *s, int64_t index) {
    int64_t o = index % s->outputs, channel = index / s->outputs;
    int64_t oc = channel % s->oc, g = channel / s->oc % s->groups, n = channel / s->oc / s->groups;
    double sum = 0;
    for (int64_t ic = 0; ic < s->ic; ic++)
        for (int64_t tap = 0; tap < s->taps; tap++) {
            int64_t i = linked(s, false, o, tap);
            if (i != NO_POSITION)
                sum += SRC(n, ic, i) * WEIGHTS(oc, ic, tap);
        }
    return reference_dst(in, sum);
}

double reference_convolution_diff_src(const layer_inputs *in, const convolution_geometry *s,
                                      int64_t index) {
    int64_t i = index % s->inputs, channel = index / s->inputs;
    int64_t ic = channel % s->ic, g = channel / s->ic % s->groups, n = channel / s->ic / s->groups;
    double sum = 0;
    for (int64_t oc = 0; oc < s->oc; oc++)
        for (int64_t tap = 0; tap < s->taps; tap++) {
            int64_t o = linked(s, true, i, tap);
            if (o != NO_POSITION)
                sum += DIFF_DST(n, oc, o) * WEIGHTS(oc, ic, tap);
        }
    return sum;
}

double reference_convolution_diff_weights(const layer_inputs *in, const convolution_geometry *s,
                                          int64_t index) {
    int64_t tap = index % s->taps, pair = index / s->taps;
    int64_t ic = pair % s->ic, oc = pair / s->ic % s->oc, g = pair / s->ic / s->oc;
    double sum = 0;
    for (int64_t n = 0; n < s->mb; n++)
        for (int64_t o = 0; o < s->outputs; o++) {
            int64_t i = linked(s, false, o, tap);
            if (i != NO_POSITION)
                sum += DIFF_DST(n, oc, o) * SRC(n, ic, i);
        }
    return sum;
}

/* Winograd's algorithm transforms a tile of each factor, sums their products over the channels, and
 * transforms the sums back. So it rounds even on exact data, and a result's error follows the size
 * of the whole tile's terms, and not that of its own. Factors that are spread evenly within a and b
 * give K terms whose squares add up to N^2 = K (a b / 3)^2. A direct sum of those is allowed about
 * 4 sqrt(K) u N. The transforms of the largest tile in use, for 4x4 results, have coefficients up
 * to 8 in each of two dims, and so enlarge that by up to 64. Their own roundings do not grow with
 * the sum, and add 8 to the root of K. */
double winograd_error(int64_t length, double left_size, double right_size) {
    double root = sqrt((double)length), norm = root * left_size * right_size / 3;
    return 64 * 4 * (root + 8) * UNIT_ROUNDOFF * norm;
}
