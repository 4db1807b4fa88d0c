/* What pooling and resampling share. Each turns every plane of src, which is one channel of one
 * image, into a plane of dst. Their sizes are window_sizes. */
#pragma once

#include "drivers/common/windows.h"
#include "harness/data/checker.h"
#include "harness/fuzz/kinds.h"
#include "harness/input/verbose/call.h"
#include "references/common/links.h"

static inline spatial_sizes plane_sizes(const plan *pl) {
    return spatial_part(SIZES_OF(window_sizes, pl->problem), false);
}

static inline bool is_backward(const plan *pl) { return pl->op.direction == QB_BACKWARD_DATA; }

/* Adds the input and then the output, by pl->op.direction. `tags` is the value of TAGS_FIELD. */
void plan_planes(plan *pl, qb_type src_type, qb_type dst_type, const tag_list *tags);

/* Random sizes of src, and none of the rest. */
window_sizes any_planes(const drawing *d);

/* For a log in which the library has chosen the layouts of a backward pass. */
bool read_planes_log(logged_call *call, GError **error);

/* The rest is for checkers. */

special_places plane_specials(const plan *pl, data_kind kind);

/* For each element of the output: its value, that for the magnitudes of the input, and one more
 * number of the driver's choice. It is what PREPARED() holds. */
typedef struct {
    double *values, *sizes, *extras;
} plane_tables;

/* How a driver works out its tables. */
typedef struct {
    int variant; /* the driver's own, such as its algorithm */
    int64_t (*list_links)(int variant, const spatial_sizes *s, int d, position_link *links);
    int64_t links_per_output[QB_MAX_WINDOWS]; /* at most */
    /* Fills the tables of some planes, which begin at plane `first`. */
    void (*compute)(const plan *pl, link_map *map, int64_t first, int64_t planes, plane_tables to,
                    double *scratch);
} plane_method;

bool prepare_planes(plan *pl, buffer_cache *memory, const plane_method *method);
double plane_memory(const plan *pl);

/* A new array of what an input held in these planes. */
double *read_planes(const operand *input, int64_t first, int64_t planes);

/* For compute(): the values and the sizes by the weights of the links. With `has_slack`, the extras
 * are the sizes by the weights and their slack. */
void weigh_planes(const plan *pl, const link_map *map, int64_t first, int64_t planes,
                  plane_tables to, double *scratch, bool has_slack);
