/* The fast path of pooling and resampling. Both treat each spatial dim on its own: a list of links
 * says which positions of the input count towards each position of the output, and by what weight.
 * So a whole plane takes one pass for each dim. The backward pass follows the links in reverse. */
#pragma once

#include "references/common/window.h"

typedef struct {
    int64_t input, output;
    double weight;
    double slack; /* how far a kernel's weight may be from that */
} position_link;

typedef struct {
    spatial_sizes sizes;
    bool is_backward;
    int64_t counts[QB_MAX_WINDOWS];
    position_link *links[QB_MAX_WINDOWS];
} link_map;

typedef enum {
    BY_WEIGHTS,
    BY_WEIGHTS_AND_SLACK,
    BY_MAXIMUM /* which is -infinity without links, and NaN if any linked value is */
} link_mode;

/* The most elements that a plane has on its way through the dims. */
int64_t largest_plane(const link_map *map);

/* `scratch` has room for twice as many planes, of that size. */
void follow_links(const link_map *map, link_mode mode, int64_t planes, const double *from,
                  double *to, double *scratch);
