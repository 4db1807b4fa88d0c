/* The binary driver: its fields, its tensors, its plan, and how logs write it. */
#include "drivers/common/broadcast.h"
#include "drivers/common/fields.h"
#include "harness/input/verbose/call.h"

/* The third entry of each list is for the condition of a select. */
typedef struct {
    type_list src_types;
    qb_type dst_type;
    tag_list src_tags;
    tag dst_tag;
    qb_binary operation;
} binary;

static const field fields[] = {
    {"dims", &two_way_sizes_value, SIZES(broadcast_sizes), .kind = &two_way_sizes_kind,
     .help = "the sizes of src, of src1 and, if they are not src's, of a select's condition"},
    {"sdt", &type_list_value, OWN(binary, src_types), "f32",
     "the data type of both inputs, or of each", .min = 1, .max = 3, .repeats = true},
    {"ddt", &data_type_value, OWN(binary, dst_type), "f32", "the data type of dst"},
    {"stag", &tag_list_value, OWN(binary, src_tags), "abx:any",
     "the layout of both inputs, or of each, and then perhaps of a select's condition", .min = 1,
     .max = 3, .repeats = true},
    {"dtag", &tag_value, OWN(binary, dst_tag), "any", "the layout of dst"},
    PLACEMENT_FIELDS("src, src1, dst"),
    {"alg", &choice_value, OWN(binary, operation), "add", "the operation", .choices = binary_names},
    {"attr-scales", &scales_value, SHARED(scales), "",
     .help = "scales of src and src1, joined by +"},
    POST_OPS_FIELD(0),
    IN_PLACE_FIELD,
    COMMON_FIELDS,
    {0}};

/* A log names all three inputs src. */
static const driver_tensor tensors[] = {{"src", QB_SRC, 0, "src", "sdt", "stag"},
                                        {"src1", QB_SRC, 1},
                                        {"dst", QB_DST, 0, "dst", "ddt", "dtag"},
                                        {0}};

static void plan_binary(plan *pl) {
    const problem *p = pl->problem;
    const binary *b = OWN_OF(binary, p);
    const broadcast_sizes *sizes = SIZES_OF(broadcast_sizes, p);
    const shape *dims[] = {&sizes->first, &sizes->second}, dst_dims = broadcast_shape(sizes);
    const tag *tags = b->src_tags.items;
    for (int i = 0; i < 2; i++)
        plan_input(pl, QB_SRC, i, b->src_types.items[i % b->src_types.count], dims[i],
                   &tags[i % b->src_tags.count], i);
    if (b->operation == QB_SELECT)
        plan_input(pl, QB_SRC, 2, QB_S8, &sizes->third, &tags[b->src_tags.count == 3 ? 2 : 0],
                   NO_PLACE);
    operand *dst =
        plan_output(pl, QB_DST, 0, b->dst_type, &dst_dims, dst_layout(pl, tags, &b->dst_tag), 2);
    plan_quantizers(pl, QB_SRC, dims[0]);
    plan_quantizers(pl, QB_SRC1, dims[1]);
    plan_post_ops(pl, dst);
    if (p->in_place && qb_element_count(pl->tensors[0]) != qb_element_count(&dst->tensor))
        plan_reject(pl, PLAN_INVALID, "in place needs a src that is not broadcast");
    plan_in_place(pl, pl->operands, dst);
    plan_parameter(pl, "operation", b->operation);
    pl->flops = (double)qb_element_count(&dst->tensor);
}

/* A condition is always s8, and by default is laid out as src is. */
static void normalize(problem *p) {
    binary *b = (binary *)p->own;
    broadcast_sizes *sizes = (broadcast_sizes *)p->sizes;
    tag_list *tags = &b->src_tags;
    b->src_types.count = MIN(b->src_types.count, 2);
    if (b->operation != QB_SELECT)
        sizes->third = sizes->first;
    if (tags->count == 3 &&
        (b->operation != QB_SELECT || strcmp(tags->items[2].text, tags->items[0].text) == 0))
        tags->count = 2;
}

static char *respell(const char *option, const char *value) {
    return without_algorithm_prefix(option, value, "binary_");
}

/* The strides of a condition must not be taken for those of dst. */
static bool read_log(logged_call *call, GError **error) {
    if (!read_as_declared(call, error))
        return false;
    strides_list *strides = &call->problem.strides;
    if (OWN_OF(binary, &call->problem)->src_types.count == 3 && strides->count > 2) {
        if (strides->items[2].rank > 0)
            assume(call, ASSUMED_DENSE);
        if (--strides->count > 2)
            strides->items[2] = strides->items[3];
    }
    return true;
}

/* benchdnn wants a type and a layout for each input. */
static void for_benchdnn(GString *text) {
    g_autoptr(GRegex) single = g_regex_new(" --(sdt|stag)=\\K[^: ]+(?= )", 0, 0, NULL);
    g_autofree char *doubled = g_regex_replace(single, text->str, -1, 0, "\\0:\\0", 0, NULL);
    g_string_assign(text, doubled);
}

extern const checker binary_checker;

static const driver_syntax syntax = {"sdt,ddt,stag,dtag,alg,inplace", .respell = respell,
                                     .for_benchdnn = for_benchdnn, .read_log = read_log};

const driver binary_driver = {.name = "binary",
                              .summary =
                                  "dst = src OPERATION src1, of which either may be broadcast",
                              .fields = fields,
                              .tensors = tensors,
                              .plan = plan_binary,
                              .checker = &binary_checker,
                              .syntax = &syntax,
                              .normalize = normalize,
                              .drop_dim = drop_broadcast_dim};
