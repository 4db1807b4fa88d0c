/* Cuts the codes that a sweep visits into runs, one for each job. */
#include "harness/sweep/sweep.h"

#include "references/common/types.h"

/* A job of this many codes ends well within any time-out. */
enum { MAX_RUN_CODES = 1 << 22 };

static uint64_t code_of(qb_type type, double value) {
    uint32_t code;
    type_encode(type, &value, 1, &code);
    return code;
}

static void add_runs(GArray *runs, qb_type type, uint64_t first, uint64_t last, uint64_t stride) {
    uint64_t eighth = UINT64_C(1) << (types[type].bits - 3);
    uint64_t longest = CLAMP(eighth / stride, 1, MAX_RUN_CODES);
    for (; first <= last; first += longest * stride) {
        code_run run = {first, MIN(longest, (last - first) / stride + 1)};
        g_array_append_val(runs, run);
    }
}

/* Each sign's zero and infinity is the first code of a run, so that no stride skips it. */
GArray *code_runs(qb_type type, double least, double most, uint64_t stride) {
    const type_traits *t = &types[type];
    GArray *runs = g_array_new(false, false, sizeof(code_run));
    double low = larger(least, t->lowest), high = smaller(most, t->highest);
    double below_zero = t->is_integer ? -1 : -0.0;
    if (low <= high && high >= 0)
        add_runs(runs, type, code_of(type, larger(low, 0)), code_of(type, fabs(high)), stride);
    if (low <= high && low < 0) {
        uint64_t a = code_of(type, low), b = code_of(type, smaller(high, below_zero));
        add_runs(runs, type, MIN(a, b), MAX(a, b), stride);
    }
    if (t->is_integer || isfinite(least) || isfinite(most))
        return runs;
    uint64_t last = (UINT64_C(1) << t->bits) - 1;
    add_runs(runs, type, code_of(type, high) + 1, low < 0 ? last / 2 : last, stride);
    if (low < 0)
        add_runs(runs, type, code_of(type, low) + 1, last, stride);
    return runs;
}
