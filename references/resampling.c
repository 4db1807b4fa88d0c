/* Nearest and linear resampling: the formulas, their links, and their error bounds. */
#include "references/resampling.h"

/* Where the centre of an output position lies among those of the input. */
static double coordinate(int64_t output, int64_t inputs, int64_t outputs) {
    return ((double)output + 0.5) * (double)inputs / (double)outputs - 0.5;
}

/* Along one dim. Nearest rounds a half up. Linear repeats the positions at the edges. */
static double weight(bool is_linear, double coordinate, int64_t input, int64_t inputs) {
    double inside = fmin(fmax(coordinate, 0), (double)inputs - 1);
    return is_linear ? fmax(1 - fabs(inside - (double)input), 0)
                     : floor(inside + 0.5) == (double)input;
}

static double joint_weight(bool is_linear, const spatial_sizes *s, int64_t input, int64_t output) {
    double product = 1;
    for (int d = s->count - 1; d >= 0; input /= s->input[d], output /= s->output[d], d--)
        product *= weight(is_linear, coordinate(output % s->output[d], s->input[d], s->output[d]),
                          input % s->input[d], s->input[d]);
    return product;
}

double reference_resampling(bool is_linear, const spatial_sizes *s, const double *src,
                            int64_t output) {
    double sum = 0;
    for (int64_t input = 0; input < plane_size(s, s->input); input++) {
        double w = joint_weight(is_linear, s, input, output);
        sum += w == 0 ? 0 : w * src[input];
    }
    return sum;
}

double reference_resampling_backward(bool is_linear, const spatial_sizes *s, const double *diff_dst,
                                     int64_t input) {
    double sum = 0;
    for (int64_t output = 0; output < plane_size(s, s->output); output++)
        sum += joint_weight(is_linear, s, input, output) * diff_dst[output];
    return sum;
}

/* The bound. A kernel computes the coordinate in f32, with up to three roundings, and a weight from
 * it with one more. The slack of a link is the most that this can change its weight.
 *
 * Nearest has no slack while inputs x outputs is below 2^21: a coordinate that is not exactly
 * halfway is then too far from that to slip, and one that is comes out exactly. */
int64_t resampling_links(bool is_linear, const spatial_sizes *s, int d, position_link *links) {
    int64_t count = 0, inputs = s->input[d];
    bool may_slip = is_linear || (double)inputs * (double)s->output[d] >= 0x1p21;
    for (int64_t output = 0; output < s->output[d]; output++) {
        double c = coordinate(output, inputs, s->output[d]);
        double error = may_slip ? smaller(4 * UNIT_ROUNDOFF * (c + 1), 1) : 0;
        for (int64_t input = (int64_t)floor(c) - 1; input <= (int64_t)floor(c) + 2; input++) {
            if (input < 0 || input >= inputs)
                continue;
            double w = weight(is_linear, c, input, inputs);
            double slack = larger(fabs(weight(is_linear, c - error, input, inputs) - w),
                                  fabs(weight(is_linear, c + error, input, inputs) - w));
            /* The subtraction 1 - w rounds, however small the result. */
            slack += is_linear && w + slack > 0 ? UNIT_ROUNDOFF : 0;
            if (w + slack > 0)
                links[count++] = (position_link){input, output, w, slack};
        }
    }
    return count;
}

double resampling_terms(bool is_linear, const spatial_sizes *s, bool is_backward) {
    double terms = 1;
    for (int d = 0; d < s->count; d++) {
        double ratio = is_backward ? ceil((double)s->output[d] / (double)s->input[d]) : 1;
        terms *= is_linear ? 2 * ratio : ratio;
    }
    return terms;
}

/* A linear term takes a multiplication for each dim, and an s32 may round as it is read. */
interval resampling_interval(bool is_linear, double terms, double step, double value, double size,
                             double widened) {
    if (!is_linear && terms == 1 && widened == size)
        return isnan(value) ? anything() : isinf(value) ? exactly(value) : rounded(exactly(value));
    bool is_on_grid = !is_linear && widened <= 0x1p24 * step;
    interval sum =
        summed(value, widened, is_on_grid ? 0 : sum_roundings(terms, 1 + QB_MAX_WINDOWS, false));
    return either(is_anything(sum), sum, around(value, sum.high - value + widened - size));
}
