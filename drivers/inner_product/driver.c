/* The inner product driver: its fields, its tensors and its plan. */
#include "drivers/common/direction.h"
#include "drivers/common/fields.h"
#include "drivers/inner_product/inner_product.h"
#include "drivers/ranges/ranges.h"

typedef struct {
    ranges ranges;
    direction direction;
    type_list types;
    qb_type bias_type;
    tag tags[QB_DST + 1];
} inner_product;

static const field fields[] = {
    {"dims", &ip_sizes_value, SIZES(ip_sizes), .help = "the batch, the inputs and the outputs",
     .kind = &ip_sizes_kind},
    DIRECTION_FIELD(
        inner_product, "FWD_B",
        "forward with bias, for training or for inference; backward to data or weights"),
    {"dt", &type_list_value, OWN(inner_product, types), "f32", "one data type, or src:wei:dst",
     .min = 1, .max = 3, .repeats = true},
    {"bia-dt", &data_type_value, OWN(inner_product, bias_type), "undef",
     "adds a bias of this type; FWD_B and BWD_WB have one of f32 otherwise"},
    {"stag", &tag_value, OWN(inner_product, tags[QB_SRC]), "any", "the layout of src"},
    {"wtag", &tag_value, OWN(inner_product, tags[QB_WEIGHTS]), "any", "the layout of the weights"},
    {"dtag", &tag_value, OWN(inner_product, tags[QB_DST]), "any", "the layout of dst", .rank = 2},
    MINIBATCH_FIELD,
    PLACEMENT_FIELDS("src, wei, dst"),
    QUANTIZER_FIELDS,
    RANGE_FIELDS("src, wei, bia, sum (the old dst) and dst"),
    POST_OPS_FIELD(2),
    COMMON_FIELDS,
    {0}};

static const driver_tensor tensors[] = {{"src", QB_SRC, 0, "src", "dt", "stag"},
                                        {"wei", QB_WEIGHTS, 0, "wei", "dt", "wtag"},
                                        {"dst", QB_DST, 0, "dst", "dt", "dtag"},
                                        {"bia", QB_BIAS, 0, "bia", "bia-dt"},
                                        RANGE_TENSORS,
                                        {0}};

/* The dims of src, the weights or dst. */
static shape dims_of(const problem *p, qb_role tensor) {
    ip_sizes sizes = *SIZES_OF(ip_sizes, p);
    if (tensor == QB_DST)
        return (shape){2, {sizes.src.dims[0], sizes.oc}};
    if (tensor == QB_WEIGHTS)
        sizes.src.dims[0] = sizes.oc;
    return sizes.src;
}

static operand *add_tensor(plan *pl, qb_role role, bool is_output) {
    const inner_product *ip = OWN_OF(inner_product, pl->problem);
    qb_role tensor = role % QB_DIFF_SRC; /* a gradient is described by its tensor's fields */
    qb_type type = ip->types.items[tensor % ip->types.count];
    shape dims = dims_of(pl->problem, tensor);
    operand *o = is_output ? plan_output(pl, role, 0, type, &dims, &ip->tags[tensor], (int)tensor)
                           : plan_input(pl, role, 0, type, &dims, &ip->tags[tensor], (int)tensor);
    o->is_reduced = !is_output;
    return o;
}

static void add_quantizers(plan *pl, qb_role tensor) {
    shape dims = dims_of(pl->problem, tensor);
    int first = pl->op.tensor_count;
    plan_quantizers(pl, (int)tensor, &dims);
    for (operand *o = pl->operands + first;
         tensor != QB_DST && o < pl->operands + pl->op.tensor_count; o++) {
        o->is_reduced = o->tensor.role == QB_ZERO_POINTS;
        if (o->is_reduced)
            continue;
        if (o->tensor.mask > 1 || o->tensor.groups[0])
            plan_reject(pl, PLAN_UNSUPPORTED, "scales that vary along the reduction");
        /* Trailing ones are dropped, so that the scales broadcast over dst. */
        o->tensor.rank = tensor == QB_SRC ? 2 : 1;
        o->tensor.tag[o->tensor.rank] = '\0';
    }
}

static void plan_tensors(plan *pl) {
    static const qb_role roles[][3] = {
        [QB_TRAINING] = {QB_SRC, QB_WEIGHTS, QB_DST},
        [QB_INFERENCE] = {QB_SRC, QB_WEIGHTS, QB_DST},
        [QB_BACKWARD_DATA] = {QB_DIFF_DST, QB_WEIGHTS, QB_DIFF_SRC},
        [QB_BACKWARD_WEIGHTS] = {QB_DIFF_DST, QB_SRC, QB_DIFF_WEIGHTS}};
    const problem *p = pl->problem;
    const inner_product *ip = OWN_OF(inner_product, p);
    if (ip->types.count == 2)
        plan_reject(pl, PLAN_CONTRADICTORY, "dt: give one type, or three as src:wei:dst");
    qb_direction pass = pl->op.direction = backend_direction(ip->direction);
    add_tensor(pl, roles[pass][0], false);
    add_tensor(pl, roles[pass][1], false);
    operand *result = add_tensor(pl, roles[pass][2], true);
    if (pl->tensors[0]->type == QB_S32 || pl->tensors[1]->type == QB_S32)
        plan_reject(pl, PLAN_UNSUPPORTED, "the reference multiplies no s32 factors");
    shape channels = {1, {SIZES_OF(ip_sizes, p)->oc}};
    pl->flops = 2.0 * (double)channels.dims[0];
    for (int d = 0; d < p->dims.rank; d++)
        pl->flops *= (double)p->dims.dims[d];

    bool implies_bias = ip->direction == FWD_B || ip->direction == BWD_WB;
    qb_type bias_type = ip->bias_type || !implies_bias ? ip->bias_type : QB_F32;
    if (bias_type && pass == QB_BACKWARD_WEIGHTS)
        plan_output(pl, QB_DIFF_BIAS, 0, bias_type, &channels, &(tag){"a"}, NO_PLACE);
    if (pass >= QB_BACKWARD_DATA)
        return;
    if (bias_type)
        plan_input(pl, QB_BIAS, 0, bias_type, &channels, &(tag){"a"}, NO_PLACE);
    for (qb_role tensor = QB_SRC; tensor <= QB_DST; tensor++)
        add_quantizers(pl, tensor);
    plan_post_ops(pl, result);
}

static void plan_inner_product(plan *pl) {
    plan_tensors(pl);
    plan_ranged_operator(pl, &ranged_inner_product);
}

extern const checker inner_product_checker;
extern const driver_syntax inner_product_syntax;

const driver inner_product_driver = {
    .name = "inner-product",
    .alias = "ip",
    .summary = "dst = post-ops(scales * src . weights + bias) / scale, and its backward passes",
    .fields = fields,
    .tensors = tensors,
    .plan = plan_inner_product,
    .checker = &inner_product_checker,
    .syntax = &inner_product_syntax,
    .policy_mask = literal_policy_mask};
