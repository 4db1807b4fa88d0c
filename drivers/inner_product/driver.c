/* The inner product driver: its fields, its tensors and its plan. */
#include "drivers/common/layer.h"
#include "drivers/common/layer_check.h"
#include "drivers/inner_product/sizes.h"
#include "drivers/ranges/ranges.h"

typedef struct {
    ranges ranges;
    layer layer;
} inner_product;

static const field fields[] = {{"dims", &ip_sizes_value, SIZES(ip_sizes),
                                .help = "the batch, the inputs and the outputs",
                                .kind = &ip_sizes_kind},
                               LAYER_PASS_FIELDS(inner_product),
                               LAYER_TAG_FIELDS(inner_product, NULL, 2),
                               MINIBATCH_FIELD,
                               PLACEMENT_FIELDS("src, wei, dst"),
                               QUANTIZER_FIELDS,
                               RANGE_FIELDS("src, wei, bia, sum (the old dst) and dst"),
                               POST_OPS_FIELD(2),
                               COMMON_FIELDS,
                               {0}};

static const driver_tensor tensors[] = {LAYER_TENSORS, RANGE_TENSORS, {0}};

static void plan_inner_product(plan *pl) {
    const ip_sizes *sizes = SIZES_OF(ip_sizes, pl->problem);
    shape dims[] = {sizes->src, sizes->src, {2, {sizes->src.dims[0], sizes->oc}}};
    dims[QB_WEIGHTS].dims[0] = sizes->oc;
    plan_channel_layer(pl, &OWN_OF(inner_product, pl->problem)->layer, dims);
    pl->flops = 2.0 * (double)sizes->oc;
    for (int d = 0; d < sizes->src.rank; d++)
        pl->flops *= (double)sizes->src.dims[d];
    plan_ranged_operator(pl, &ranged_inner_product);
}

extern const layer_checker inner_product_checker;
extern const driver_syntax inner_product_syntax;

const driver inner_product_driver = {
    .name = "inner-product",
    .alias = "ip",
    .summary = "dst = post-ops(scales * src . weights + bias) / scale, and its backward passes",
    .fields = fields,
    .tensors = tensors,
    .plan = plan_inner_product,
    .checker = &inner_product_checker.checker,
    .syntax = &inner_product_syntax,
    .policy_mask = literal_policy_mask};
