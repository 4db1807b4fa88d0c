/* Follows the links of one dim after the other. */
#include "references/common/links.h"

#include "references/common/vectorize.h"

#include <math.h>

/* One pass, over an array of outer x from x inner elements. */
typedef struct {
    int64_t outer, from, to, inner;
} pass_sizes;

static inline void follow_by(link_mode mode, const link_map *map, int d, pass_sizes n,
                             const double *restrict from, double *restrict to) {
    for (int64_t i = 0; i < n.outer * n.to * n.inner; i++)
        to[i] = mode == BY_MAXIMUM ? -INFINITY : 0;
    for (const position_link *l = map->links[d]; l < map->links[d] + map->counts[d]; l++) {
        const double *x = from + (map->is_backward ? l->output : l->input) * n.inner;
        double *y = to + (map->is_backward ? l->input : l->output) * n.inner;
        double weight = l->weight + (mode == BY_WEIGHTS_AND_SLACK ? l->slack : 0);
#define FOLLOW(x, y)                                                                               \
    y = mode != BY_MAXIMUM ? (y) + weight * (x) : (((x) > (y)) | isnan(x)) ? (x) : (y)
        if (n.inner == 1)
            for (int64_t row = 0; row < n.outer; row++)
                FOLLOW(x[row * n.from], y[row * n.to]);
        else
            for (int64_t row = 0; row < n.outer; row++, x += n.from * n.inner, y += n.to * n.inner)
                for (int64_t i = 0; i < n.inner; i++)
                    FOLLOW(x[i], y[i]);
    }
}

VECTORIZED static void follow_dim(link_mode mode, const link_map *map, int d, pass_sizes n,
                                  const double *from, double *to) {
    if (mode == BY_MAXIMUM)
        follow_by(BY_MAXIMUM, map, d, n, from, to);
    else
        follow_by(mode, map, d, n, from, to);
}

int64_t largest_plane(const link_map *map) {
    const spatial_sizes *s = &map->sizes;
    int64_t size = 1;
    for (int d = 0; d < s->count; d++)
        size *= s->input[d] > s->output[d] ? s->input[d] : s->output[d];
    return size;
}

void follow_links(const link_map *map, link_mode mode, int64_t planes, const double *from,
                  double *to, double *scratch) {
    const spatial_sizes *s = &map->sizes;
    const int64_t *after = map->is_backward ? s->input : s->output;
    int64_t now[QB_MAX_WINDOWS];
    for (int d = 0; d < s->count; d++)
        now[d] = (map->is_backward ? s->output : s->input)[d];
    /* The last dim does not vectorize, so it gets its turn while the plane is small. */
    bool grows = plane_size(s, after) > plane_size(s, now);
    for (int turn = 0; turn < s->count; turn++) {
        int d = grows ? s->count - 1 - turn : turn;
        pass_sizes n = {planes, now[d], after[d], 1};
        for (int other = 0; other < s->count; other++)
            *(other < d ? &n.outer : &n.inner) *= other == d ? 1 : now[other];
        double *next = turn == s->count - 1 ? to : scratch + turn * planes * largest_plane(map);
        follow_dim(mode, map, d, n, from, next);
        from = next;
        now[d] = after[d];
    }
}
