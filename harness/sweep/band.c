/* Merges the statistics of bands. */
#include "harness/sweep/band.h"

#include "references/common/interval.h"

const char *const band_kind_names[BAND_NAN + 1] = {"normal", "denormal", "zero", "infinity", "nan"};

band band_empty(band_kind kind, int key) {
    return (band){.kind = kind,
                  .key = key,
                  .least_input = INFINITY,
                  .most_input = -INFINITY,
                  .least_output = INFINITY,
                  .most_output = -INFINITY,
                  .ulp.error = -1,
                  .absolute.error = -1,
                  .share.error = -1};
}

/* A tie goes to the input nearer zero, so the result does not depend on the order of the
 * threads. */
static void keep_worse(worst_case *kept, const worst_case *other) {
    if (other->error > kept->error ||
        (other->error == kept->error && fabs(other->input) < fabs(kept->input)))
        *kept = *other;
}

static void band_merge(band *into, const band *b) {
    into->least_input = smaller(b->least_input, into->least_input);
    into->most_input = larger(b->most_input, into->most_input);
    into->least_output = smaller(b->least_output, into->least_output);
    into->most_output = larger(b->most_output, into->most_output);
    into->inputs += b->inputs;
    into->nan_outputs += b->nan_outputs;
    into->wrong += b->wrong;
    into->excused += b->excused;
    into->unjudged += b->unjudged;
    keep_worse(&into->ulp, &b->ulp);
    keep_worse(&into->absolute, &b->absolute);
    keep_worse(&into->share, &b->share);
}

void bands_add(GArray *bands, const band *b) {
    guint at = 0;
    while (at < bands->len && g_array_index(bands, band, at).key < b->key)
        at++;
    if (at < bands->len && g_array_index(bands, band, at).key == b->key)
        band_merge(&g_array_index(bands, band, at), b);
    else
        g_array_insert_vals(bands, at, b, 1);
}

band bands_gated_total(const GArray *bands) {
    band total = band_empty(BAND_NORMAL, 0);
    for (guint i = 0; i < bands->len; i++)
        if (band_is_gated(&g_array_index(bands, band, i)))
            band_merge(&total, &g_array_index(bands, band, i));
    return total;
}
