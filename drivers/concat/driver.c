/* The concat driver: its fields, its tensors and its plan. */
#include "drivers/common/fields.h"
#include "drivers/concat/values.h"
#include "harness/input/verbose/call.h"

typedef struct {
    qb_type src_type, dst_type;
    tag_list src_tags;
    tag dst_tag;
    int64_t axis;
    input_scales scales;
} concat;

static const field fields[] = {
    {"dims", &concat_sizes_value, SIZES(concat_sizes), .kind = &concat_sizes_kind,
     .help = "the sizes of each input"},
    {"sdt", &data_type_value, OWN(concat, src_type), "f32", "the data type of the inputs"},
    {"ddt", &data_type_value, OWN(concat, dst_type), "f32",
     "the data type of dst, unless dtag is undef"},
    {"stag", &tag_list_value, OWN(concat, src_tags), "abx", "the layout of all inputs, or of each",
     .min = 1, .max = MAX_INPUTS, .repeats = true},
    {"dtag", &tag_value, OWN(concat, dst_tag), "undef",
     "the layout of dst; with undef, it has the type of the inputs"},
    {"axis", &integer_value, OWN(concat, axis), "1", "the dim that is joined, counted from 0",
     .max = QB_MAX_RANK - 1},
    PLACEMENT_FIELDS("each input, then dst"),
    {"attr-scales", &input_scales_value, OWN(concat, scales), "",
     "a factor for each input that has one, joined by +", .kind = &input_scales_kind},
    COMMON_FIELDS,
    {0}};

static const driver_tensor tensors[] = {{"src", QB_SRC, 0, "src", NULL, "stag"},
                                        {"dst", QB_DST, 0, "dst", "ddt", "dtag"},
                                        {"scale", QB_INPUT_SCALE},
                                        {0}};

static bool is_undefined(const tag *t) { return strcmp(t->text, "undef") == 0; }

static void add_scales(plan *pl, const input_scales *scales, int inputs) {
    for (int i = 0; i < MAX_INPUTS; i++) {
        if (scales->of[i] == 1)
            continue;
        if (i >= inputs)
            plan_reject(pl, PLAN_INVALID, "a scale names an input that the problem lacks");
        else if (pl->op.tensor_count == QB_MAX_TENSORS)
            plan_reject(pl, PLAN_UNSUPPORTED, "more than %d inputs and scales", QB_MAX_TENSORS - 1);
        else
            plan_input(pl, QB_INPUT_SCALE, i, QB_F32, &(shape){1, {1}}, &(tag){"a"}, NO_PLACE)
                ->is_metadata = true;
        pl->scales[i] = scales->of[i];
    }
}

static void plan_concat(plan *pl) {
    const concat *c = OWN_OF(concat, pl->problem);
    const concat_sizes *sizes = SIZES_OF(concat_sizes, pl->problem);
    if (c->src_tags.count != 1 && c->src_tags.count != sizes->count)
        plan_reject(pl, PLAN_CONTRADICTORY, "stag: give one entry, or one for each of %d inputs",
                    sizes->count);
    if (c->axis >= sizes->first.rank || (sizes->dim != NO_DIM && sizes->dim != c->axis))
        plan_reject(pl, PLAN_INVALID, "the inputs must have the axis, and differ in it alone");
    shape joined = sizes->first;
    for (int i = 0; i < sizes->count; i++) {
        shape dims = input_shape(sizes, i);
        plan_input(pl, QB_SRC, i, c->src_type, &dims, &c->src_tags.items[i % c->src_tags.count], i)
            ->is_reduced = true;
        joined.dims[c->axis] += i > 0 ? dims.dims[c->axis] : 0;
    }
    plan_output(pl, QB_DST, 0, is_undefined(&c->dst_tag) ? c->src_type : c->dst_type, &joined,
                &c->dst_tag, sizes->count);
    add_scales(pl, &c->scales, sizes->count);
    plan_parameter(pl, "axis", (double)c->axis);
}

static void normalize(problem *p) {
    concat *c = (concat *)p->own;
    c->dst_type = is_undefined(&c->dst_tag) ? QB_F32 : c->dst_type;
}

static void drop_dim(problem *p, int dim) {
    concat *c = (concat *)p->own;
    int *joined = &((concat_sizes *)p->sizes)->dim;
    c->axis -= c->axis > dim;
    *joined = *joined == dim ? NO_DIM : *joined - (*joined > dim);
}

static void coordinate(GRand *random, problem *p) {
    concat *c = (concat *)p->own;
    const concat_sizes *sizes = SIZES_OF(concat_sizes, p);
    c->axis = sizes->dim != NO_DIM ? sizes->dim : below(random, p->dims.rank);
    if (c->src_tags.count != sizes->count)
        c->src_tags.count = 1;
    if (c->dst_type != QB_F32 && is_undefined(&c->dst_tag))
        c->dst_tag = (tag){"any"};
}

/* All inputs have one type. */
static bool read_log(logged_call *call, GError **error) {
    return read_as_declared(call, error) &&
           problem_set(&call->problem, "sdt", find_logged_tensor(call, "src", NULL)->type, error);
}

extern const checker concat_checker;

const driver concat_driver = {
    .name = "concat",
    .summary = "dst = 1 to 64 inputs, one after the other along an axis",
    .fields = fields,
    .tensors = tensors,
    .plan = plan_concat,
    .checker = &concat_checker,
    .syntax = &(const driver_syntax){"sdt,ddt,stag,dtag,axis", .read_log = read_log},
    .normalize = normalize,
    .drop_dim = drop_dim,
    .coordinate = coordinate};
