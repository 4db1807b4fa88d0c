/* The statistics of a sweep. It reports by band: one binade of inputs (from a power of two to the
 * next) of one sign, or one kind of special value. */
#pragma once

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

typedef enum { BAND_NORMAL, BAND_DENORMAL, BAND_ZERO, BAND_INFINITY, BAND_NAN } band_kind;

extern const char *const band_kind_names[BAND_NAN + 1];

/* The input with the largest error by one measure. `error` is negative if nothing was measured. */
typedef struct {
    double error, input, got, right;
} worst_case;

typedef struct {
    band_kind kind;
    int key; /* identifies the band; bands of larger inputs have larger keys */
    double least_input, most_input;
    double least_output, most_output; /* of those that are not NaN */
    int64_t inputs, nan_outputs;
    int64_t wrong, excused, unjudged; /* an unjudged input has no promised result */
    /* `share` is the error as a share of its bound. All three leave out results that a known issue
     * excuses. */
    worst_case ulp, absolute, share;
} band;

/* The most bands that one job can report. A job covers at most an eighth of a type's codes, which
 * for f32 is 64 binades. */
enum { MAX_JOB_BANDS = 80 };

band band_empty(band_kind kind, int key);

/* Adds `b` to an array of bands that is sorted by key, merging it with a band of the same key. */
void bands_add(GArray *bands, const band *b);

/* Whether a wrong result in the band fails the sweep. oneDNN promises nothing for denormals,
 * infinities and NaNs, so those bands are only reported. */
static inline bool band_is_gated(const band *b) {
    return b->kind == BAND_NORMAL || b->kind == BAND_ZERO;
}

/* All the gated bands of the array, merged into one. */
band bands_gated_total(const GArray *bands);
