/* The fields and the plan of a layer with weights: an inner product, a matmul or a convolution.
 *
 * In every direction, the plan's first two operands are the factors, and its third is the result.
 */
#pragma once

#include "drivers/common/direction.h"
#include "drivers/common/fields.h"

typedef struct {
    direction direction;
    type_list types;
    qb_type bias_type;
    tag tags[QB_DST + 1];
} layer;

/* Rows of a field table, for an own struct that has a member `layer`. */
/* clang-format off */
#define LAYER_TYPES_FIELD(own) \
    {"dt", &type_list_value, OWN(own, layer.types), "f32", "one data type, or src:wei:dst", \
     .min = 1, .max = 3, .repeats = true}

#define LAYER_PASS_FIELDS(own) \
    DIRECTION_FIELD(OWN(own, layer.direction), "FWD_B", \
        "forward with bias, for training or for inference; backward to data or weights"), \
    LAYER_TYPES_FIELD(own), \
    {"bia-dt", &data_type_value, OWN(own, layer.bias_type), "undef", \
     "adds a bias of this type; FWD_B and BWD_WB have one of f32 otherwise"}

/* The last two arguments are those of field.rank_in for wtag, and of field.rank for dtag. */
#define LAYER_TAG_FIELDS(own, weights_rank, dst_rank) \
    {"stag", &tag_value, OWN(own, layer.tags[QB_SRC]), "any", "the layout of src"}, \
    {"wtag", &tag_value, OWN(own, layer.tags[QB_WEIGHTS]), "any", "the layout of the weights", \
     .rank_in = (weights_rank)}, \
    {"dtag", &tag_value, OWN(own, layer.tags[QB_DST]), "any", "the layout of dst", \
     .rank = (dst_rank)}

#define LAYER_TENSORS \
    {"src", QB_SRC, 0, "src", "dt", "stag"}, \
    {"wei", QB_WEIGHTS, 0, "wei", "dt", "wtag"}, \
    {"dst", QB_DST, 0, "dst", "dt", "dtag"}, \
    {"bia", QB_BIAS, 0, "bia", "bia-dt"}
/* clang-format on */

/* In both, `dims` has those of src, the weights and dst. */

/* Adds the factors and the result of one direction. */
void plan_product(plan *pl, const layer *l, qb_direction pass, const shape *dims);

/* The whole plan of a layer whose output channels are dim 1 of dst. */
void plan_channel_layer(plan *pl, const layer *l, const shape *dims);

/* Whether a kernel turns narrow weights into floats, with their zero points and scales. */
bool decompresses_weights(const plan *pl);
