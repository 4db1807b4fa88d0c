/* A vectorized pass measures all results, and a scalar pass examines the few suspicious ones. */
#include "harness/sweep/errors.h"

#include "references/common/types.h"
#include "references/common/vectorize.h"

static inline bool is_finite_and_inside(interval x, double got) {
    return (got >= x.low) & (got <= x.high) & (fabs(got - x.value) < DBL_MAX);
}

/* Returns how many results are not finite or lie outside their interval, and so need examine(). */
VECTORIZED static int64_t measure(const interval *expected, const double *got, int count,
                                  const type_traits *type, double *restrict absolute,
                                  double *restrict ulps, double *restrict share) {
    /* `ulp` below is type_ulp(), written in a form that vectorizes. */
    double least = type_ulp(type, 0), most = type_ulp(type, type->highest);
    double precision = two_to(-type->mantissa_bits);
    int64_t suspects = 0;
    for (int i = 0; i < count; i++) {
        interval x = {expected[i].value, expected[i].low, expected[i].high};
        double error = fabs(got[i] - x.value);
        double ulp = smaller(larger(binade(x.value) * precision, least), most);
        /* A tiny result that was flushed to zero has no meaningful error in ULPs. */
        bool flushed = (got[i] == 0) & (error > 0) & (error < 2 * FLT_MIN);
        absolute[i] = error;
        ulps[i] = flushed ? -1 : error / ulp;
        share[i] = share_of_bound(x, got[i], ulp);
        suspects += !is_finite_and_inside(x, got[i]);
    }
    return suspects;
}

static int64_t measure_range(chunk_errors *r, int from, int to) {
    return measure(r->expected + from, r->got + from, to - from, &types[r->output->tensor.type],
                   r->absolute + from, r->ulps + from, r->share + from);
}

static void set_errors(chunk_errors *r, int i, double error) {
    r->absolute[i] = r->ulps[i] = r->share[i] = error;
}

static bool is_excused(known_issue_filter filter, const mismatch *m) {
    bool excused;
#pragma omp critical
    excused = filter.excuses(filter.context, SYMPTOM_VALUE, m) != EXPLAINED_NOT;
    return excused;
}

/* Decides whether a suspicious result is unjudged, right after all, excused or wrong. */
static void examine(chunk_errors *r, int i, known_issue_filter filter, band *b) {
    interval accepted = type_accept(r->output->tensor.type, r->expected[i]);
    b->nan_outputs += isnan(r->got[i]) != 0;
    /* Where the output type saturates, the right value is the saturated one: measure again. */
    if (accepted.value != r->expected[i].value) {
        r->expected[i].value = accepted.value;
        measure_range(r, i, i + 1);
    }
    if (is_anything(accepted)) {
        b->unjudged++;
        set_errors(r, i, -1);
    } else if (type_admits(accepted, r->got[i])) {
        r->share[i] = smaller(r->share[i], 1);
        if (!isfinite(r->absolute[i]))
            set_errors(r, i, -1);
    } else if (band_is_gated(b) &&
               is_excused(filter, &(mismatch){r->output, r->first + i, r->got[i], accepted})) {
        b->excused++;
        set_errors(r, i, -1);
    } else {
        b->wrong++;
        r->wrong = (mismatch){r->output, r->first + i, r->got[i], accepted};
        r->share[i] = larger(r->share[i], 1);
        if (!isfinite(r->absolute[i]))
            set_errors(r, i, INFINITY);
    }
}

/* The greatest of sign * values[i], ignoring NaNs. */
VECTORIZED static double greatest(const double *values, int count, double sign) {
    enum { LANES = 8 };
    double lanes[LANES], most = -INFINITY;
    for (int lane = 0; lane < LANES; lane++)
        lanes[lane] = most;
    int i = 0;
    for (; i + LANES <= count; i += LANES)
#pragma omp simd
        for (int lane = 0; lane < LANES; lane++)
            lanes[lane] = larger(sign * values[i + lane], lanes[lane]);
    for (; i < count; i++)
        most = larger(sign * values[i], most);
    for (int lane = 0; lane < LANES; lane++)
        most = larger(lanes[lane], most);
    return most;
}

static worst_case worst_of(const chunk_errors *r, const double *errors, int from, int to) {
    double most = greatest(errors + from, to - from, 1);
    int at = from;
    while (errors[at] < most)
        at++;
    return (worst_case){most, r->inputs[at], r->got[at], r->expected[at].value};
}

void measure_errors(chunk_errors *r, int from, int to, known_issue_filter filter, band *b) {
    if (measure_range(r, from, to) > 0)
        for (int i = from; i < to; i++)
            if (!is_finite_and_inside(r->expected[i], r->got[i]))
                examine(r, i, filter, b);
    b->inputs = to - from;
    b->least_input = smaller(r->inputs[from], r->inputs[to - 1]);
    b->most_input = larger(r->inputs[from], r->inputs[to - 1]);
    b->least_output = -greatest(r->got + from, to - from, -1);
    b->most_output = greatest(r->got + from, to - from, 1);
    b->absolute = worst_of(r, r->absolute, from, to);
    b->ulp = worst_of(r, r->ulps, from, to);
    b->share = worst_of(r, r->share, from, to);
}
