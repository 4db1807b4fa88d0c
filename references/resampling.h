/* Resampling of one plane: one channel of one image. Positions are counted in row-major order. */
#pragma once

#include "references/common/interval.h"
#include "references/common/links.h"

/* The formulas. */
double reference_resampling(bool is_linear, const spatial_sizes *s, const double *src,
                            int64_t output);
double reference_resampling_backward(bool is_linear, const spatial_sizes *s, const double *diff_dst,
                                     int64_t input);

enum { LINKS_PER_OUTPUT = 4 };

/* Lists the links of one dim, and returns their number. */
int64_t resampling_links(bool is_linear, const spatial_sizes *s, int d, position_link *links);

/* The most terms that one position of the output has, or backward one of the input. */
double resampling_terms(bool is_linear, const spatial_sizes *s, bool is_backward);

/* `size` is the result for the magnitudes of the input, and `widened` that with the slack of the
 * weights. `step` is that of the input's grid, or 0. */
interval resampling_interval(bool is_linear, double terms, double step, double value, double size,
                             double widened);
