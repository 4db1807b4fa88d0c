/* The reduction driver: its fields, its tensors, its plan, and how logs write it. */
#include "drivers/common/broadcast.h"
#include "drivers/common/fields.h"
#include "harness/input/benchdnn/syntax.h"
#include "references/common/types.h"
#include "references/reduction.h"

typedef struct {
    qb_type src_type, dst_type;
    tag src_tag, dst_tag;
    reduction how;
} reduction_fields;

static const field fields[] = {
    {"dims", &one_way_sizes_value, SIZES(broadcast_sizes), .kind = &one_way_sizes_kind,
     .help = "the sizes of src, and of dst, which are 1 in the dims to reduce"},
    {"sdt", &data_type_value, OWN(reduction_fields, src_type), "f32", "the data type of src"},
    {"ddt", &data_type_value, OWN(reduction_fields, dst_type), "f32", "the data type of dst"},
    {"stag", &tag_value, OWN(reduction_fields, src_tag), "abx", "the layout of src"},
    {"dtag", &tag_value, OWN(reduction_fields, dst_tag), "any", "the layout of dst"},
    {"alg", &choice_value, OWN(reduction_fields, how.algorithm), "sum", "the function",
     .choices =
         (const char *const[]){"max", "min", "sum", "mul", "mean", "norm_lp_max", "norm_lp_sum",
                               "norm_lp_power_p_max", "norm_lp_power_p_sum", NULL}},
    {"p", &float_value, OWN(reduction_fields, how.p), "1", "the power of a norm, at least 1"},
    {"eps", &float_value, OWN(reduction_fields, how.epsilon), "0",
     "what a norm adds to its sum, or raises it to"},
    PLACEMENT_FIELDS("src, dst"),
    POST_OPS_FIELD(0),
    COMMON_FIELDS,
    {0}};

static const driver_tensor tensors[] = {
    {"src", QB_SRC, 0, "src", "sdt", "stag"}, {"dst", QB_DST, 0, "dst", "ddt", "dtag"}, {0}};

static void plan_reduction(plan *pl) {
    const reduction_fields *r = OWN_OF(reduction_fields, pl->problem);
    const broadcast_sizes *sizes = SIZES_OF(broadcast_sizes, pl->problem);
    if (memcmp(sizes->first.dims, sizes->second.dims,
               (size_t)sizes->first.rank * sizeof(int64_t)) == 0)
        plan_reject(pl, PLAN_INVALID, "no dimension is reduced");
    if (r->how.algorithm >= NORM_MAX && (types[r->src_type].is_integer || r->how.p < 1))
        plan_reject(pl, PLAN_INVALID, "a norm needs a float type, and a p of at least 1");
    plan_input(pl, QB_SRC, 0, r->src_type, &sizes->first, &r->src_tag, 0)->is_reduced = true;
    plan_post_ops(pl, plan_output(pl, QB_DST, 0, r->dst_type, &sizes->second, &r->dst_tag, 1));
    plan_parameter(pl, "algorithm", r->how.algorithm);
    plan_parameter(pl, "p", r->how.p);
    plan_parameter(pl, "epsilon", r->how.epsilon);
    pl->flops = (double)qb_element_count(pl->tensors[0]);
}

static void normalize(problem *p) {
    reduction *how = &((reduction_fields *)p->own)->how;
    if (how->algorithm < NORM_MAX)
        *how = (reduction){how->algorithm, .p = 1};
}

static char *respell(const char *option, const char *value) {
    return without_algorithm_prefix(option, value, "reduction_");
}

extern const checker reduction_checker;

const driver reduction_driver = {
    .name = "reduction",
    .summary = "dst = the maximum, minimum, sum, product, mean or a norm of src over some dims",
    .fields = fields,
    .tensors = tensors,
    .plan = plan_reduction,
    .checker = &reduction_checker,
    .syntax = &(const driver_syntax){"sdt,ddt,stag,dtag,alg,p,eps", .respell = respell},
    .normalize = normalize,
    .drop_dim = drop_broadcast_dim};
