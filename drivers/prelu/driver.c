/* The prelu driver: its fields, its tensors and its plan. */
#include "drivers/common/broadcast.h"
#include "drivers/common/direction.h"
#include "drivers/common/fields.h"
#include "harness/input/benchdnn/syntax.h"

typedef struct {
    qb_direction direction;
    type_list types;
    tag_list tags;
} prelu;

static const field fields[] = {
    {"dims", &one_way_sizes_value, SIZES(broadcast_sizes), .kind = &one_way_sizes_kind,
     .help = "the sizes of src, and of the weights"},
    JOINT_DIRECTION_FIELD(OWN(prelu, direction),
                          "forward for training (D) or inference (I), or BWD_DW"),
    {"sdt", &type_list_value, OWN(prelu, types), "f32",
     "the data type of the data and the weights, or of each", .min = 1, .max = 2, .repeats = true},
    {"stag", &tag_list_value, OWN(prelu, tags), "abx:any",
     "the layouts of the data and of the weights", .min = 2, .max = 2},
    PLACEMENT_FIELDS("src, wei, dst"),
    COMMON_FIELDS,
    {0}};

static const driver_tensor tensors[] = {{"src", QB_SRC, 0, "data,src", "sdt", "stag"},
                                        {"wei", QB_WEIGHTS, 0, "wei", "sdt", "stag"},
                                        {"dst", QB_DST},
                                        {0}};

static void plan_prelu(plan *pl) {
    const prelu *r = OWN_OF(prelu, pl->problem);
    const broadcast_sizes *sizes = SIZES_OF(broadcast_sizes, pl->problem);
    qb_type type = r->types.items[0], weights_type = r->types.items[r->types.count - 1];
    const tag *tags = r->tags.items;
    pl->op.direction = r->direction;
    plan_input(pl, QB_SRC, 0, type, &sizes->first, tags, 0);
    plan_input(pl, QB_WEIGHTS, 0, weights_type, &sizes->second, &tags[1], 1);
    if (r->direction < QB_BACKWARD_DATA) {
        plan_output(pl, QB_DST, 0, type, &sizes->first, &(tag){"any"}, 2);
    } else {
        plan_input(pl, QB_DIFF_DST, 0, type, &sizes->first, tags, 2);
        plan_output(pl, QB_DIFF_SRC, 0, type, &sizes->first, tags, 0);
        plan_output(pl, QB_DIFF_WEIGHTS, 0, weights_type, &sizes->second, &tags[1], 1);
    }
    pl->flops = (double)qb_element_count(pl->tensors[0]);
}

/* The one backward pass gives both gradients. */
static void normalize(problem *p) {
    qb_direction *pass = problem_value(p, "dir");
    *pass = *pass == QB_BACKWARD_DATA ? QB_BACKWARD_WEIGHTS : *pass;
}

extern const checker prelu_checker;

const driver prelu_driver = {
    .name = "prelu",
    .summary = "dst = src, times a weight where it is not positive, and both gradients",
    .fields = fields,
    .tensors = tensors,
    .plan = plan_prelu,
    .checker = &prelu_checker,
    .syntax = &(const driver_syntax){"dir,sdt,stag"},
    .normalize = normalize,
    .drop_dim = drop_broadcast_dim};
