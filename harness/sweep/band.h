/* What a sweep found in one band of inputs: a binade of one sign, or one kind of special value. */
#pragma once

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

typedef enum { BAND_NORMAL, BAND_DENORMAL, BAND_ZERO, BAND_INFINITY, BAND_NAN } band_kind;

extern const char *const band_kind_names[BAND_NAN + 1];

/* The largest error by some measure. It is negative if there was nothing to measure. */
typedef struct {
    double error, input, got, right;
} worst_case;

typedef struct {
    band_kind kind;
    int key; /* tells the bands apart, and rises with their inputs */
    double least_input, most_input;
    double least_output, most_output; /* of those that are not NaN */
    int64_t inputs, nan_outputs;
    int64_t wrong, excused, unjudged;
    worst_case ulp, absolute, share; /* `share` is of the limit; these leave out what is excused */
} band;

enum { MAX_JOB_BANDS = 80 };

band band_empty(band_kind kind, int key);
void band_merge(band *into, const band *b);

/* Merges it into an array that is sorted by key. */
void bands_add(GArray *bands, const band *b);

/* oneDNN promises nothing for the other special values, so they are only reported. */
static inline bool band_is_gated(const band *b) {
    return b->kind == BAND_NORMAL || b->kind == BAND_ZERO;
}

band bands_gated_total(const GArray *bands);
