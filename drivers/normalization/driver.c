/* The layer, batch and group normalization drivers: their fields, their tensors and their plan. */
#include "drivers/common/direction.h"
#include "drivers/common/fields.h"
#include "drivers/normalization/normalization.h"
#include "harness/input/verbose/call.h"

typedef struct {
    qb_direction direction;
    type_list types;
    tag_list tags;
    int flags;
    /* These three are for a layer normalization. */
    tag statistics_tag;
    qb_type scale_type;
    float epsilon;
} norm;

extern const driver layer_norm_driver, batch_norm_driver, group_norm_driver;

static int statistics_rank(const void *p) { return MAX(((const problem *)p)->dims.rank - 1, 1); }

/* clang-format off */
#define PASS_FIELDS \
    JOINT_DIRECTION_FIELD(OWN(norm, direction), \
        "forward for training (D) or inference (I), or backward; BWD_DW adds scale and shift"), \
    TYPES_FIELD(OWN(norm, types))
#define FLAGS_FIELD(more) \
    {"flags", &flags_value, OWN(norm, flags), "", \
     "G for given statistics, C for a scale, H for a shift" more, .kind = &flags_kind}
#define SCALES_FIELD \
    {"attr-scales", &scales_value, SHARED(scales), "", \
     .help = "scales of src and dst, joined by +; the first multiplies the result, and the " \
             "second divides it"}
#define LAST_FIELDS PLACEMENT_FIELDS("src, dst"), POST_OPS_FIELD(0), IN_PLACE_FIELD, COMMON_FIELDS, {0}
/* clang-format on */

static const field layer_fields[] = {
    {"dims", &shape_value, SIZES(shape), .kind = &layer_sizes_kind,
     .help = "the sizes; the last dim is normalized"},
    PASS_FIELDS,
    TAGS_FIELD(OWN(norm, tags)),
    {"stat_tag", &tag_value, OWN(norm, statistics_tag), "any",
     "the layout of the mean and the variance", .rank_in = statistics_rank},
    {"ss_dt", &data_type_value, OWN(norm, scale_type), "f32",
     "the data type of the scale and the shift"},
    FLAGS_FIELD(", M for RMS normalization"),
    {"eps", &float_value, OWN(norm, epsilon), "0.0625", "what is added to the variance"},
    SCALES_FIELD,
    LAST_FIELDS};

static const field batch_fields[] = {
    {"dims", &batch_sizes_value, SIZES(channel_sizes), .kind = &batch_sizes_kind,
     .help = "batch, channels, spatial sizes, and what is added to the variance (0.0625)"},
    PASS_FIELDS,
    TAGS_FIELD(OWN(norm, tags)),
    FLAGS_FIELD(", R for a ReLU"),
    MINIBATCH_FIELD,
    LAST_FIELDS};

static const field group_fields[] = {
    {"dims", &group_sizes_value, SIZES(channel_sizes), .kind = &group_sizes_kind,
     .help = "groups, batch, channels, spatial sizes, and what is added to the variance (0.0625)"},
    PASS_FIELDS,
    {"tag", &tag_list_value, OWN(norm, tags), "abx:any", "the layout of src and dst, or of each",
     .min = 1, .max = 2, .repeats = true},
    FLAGS_FIELD(""),
    MINIBATCH_FIELD,
    SCALES_FIELD,
    LAST_FIELDS};

static const driver_tensor tensors[] = {{"src", QB_SRC, 0, "src,data", "dt", "tag"},
                                        {"dst", QB_DST, 0, "dst,data", "dt", "tag"},
                                        {"mean", QB_MEAN},
                                        {"variance", QB_VARIANCE},
                                        {"scale", QB_GAMMA},
                                        {"shift", QB_BETA},
                                        {"diff_scale", QB_DIFF_GAMMA},
                                        {"diff_shift", QB_DIFF_BETA},
                                        {0}};

static bool is_layer(const problem *p) { return p->driver == &layer_norm_driver; }
static bool is_batch(const problem *p) { return p->driver == &batch_norm_driver; }

static int channel_dim(const problem *p) { return is_layer(p) ? p->dims.rank - 1 : 1; }

static shape statistics_shape(const problem *p) {
    shape s = p->dims;
    s.rank = statistics_rank(p);
    if (is_batch(p))
        return (shape){1, {s.dims[1]}};
    return is_layer(p) ? s : (shape){2, {s.dims[0], SIZES_OF(channel_sizes, p)->groups}};
}

/* Outside a layer normalization, no channel's or group's value lines up with the dims of src. */
static void add_side_tensor(plan *pl, qb_role role, bool is_output) {
    const problem *p = pl->problem;
    const norm *n = OWN_OF(norm, p);
    bool is_statistic = role == QB_MEAN || role == QB_VARIANCE;
    shape dims = is_statistic ? statistics_shape(p) : (shape){1, {p->dims.dims[channel_dim(p)]}};
    qb_type type = is_layer(p) && !is_statistic ? n->scale_type : QB_F32;
    const tag *layout = is_layer(p) && is_statistic ? &n->statistics_tag : &(tag){"abx"};
    operand *o = (is_output ? plan_output : plan_input)(pl, role, 0, type, &dims, layout, NO_PLACE);
    o->is_reduced = is_statistic || !is_layer(p);
}

static void add_side_tensors(plan *pl, const norm *n) {
    bool is_given = n->flags & GLOBAL_STATS || n->direction >= QB_BACKWARD_DATA;
    for (qb_role role = n->flags & RMS ? QB_VARIANCE : QB_MEAN; role <= QB_VARIANCE; role++)
        if (is_given || n->direction == QB_TRAINING)
            add_side_tensor(pl, role, !is_given);
    for (int is_shift = 0; is_shift < 2; is_shift++) {
        if (!(n->flags & (is_shift ? SHIFT : SCALE)))
            continue;
        add_side_tensor(pl, is_shift ? QB_BETA : QB_GAMMA, false);
        if (n->direction == QB_BACKWARD_WEIGHTS)
            add_side_tensor(pl, is_shift ? QB_DIFF_BETA : QB_DIFF_GAMMA, true);
    }
}

static void add_parameters(plan *pl, const norm *n) {
    const problem *p = pl->problem;
    double epsilon = is_layer(p) ? n->epsilon : SIZES_OF(channel_sizes, p)->epsilon;
    if (epsilon < 0 || p->dims.rank < 2)
        plan_reject(pl, PLAN_INVALID, "it needs two dimensions, and an eps that is not negative");
    if ((n->flags & (RELU | ADD_RELU) && !is_batch(p)) || (n->flags & RMS && !is_layer(p)))
        plan_reject(pl, PLAN_INVALID,
                    "the flags R and A are for batch-norm, and M is for layer-norm");
    if (n->flags & (SCALE | SHIFT) && n->direction == QB_BACKWARD_DATA)
        plan_reject(pl, PLAN_INVALID, "with a scale or a shift, the backward pass is BWD_DW");
    if (n->flags & ADD_RELU)
        plan_reject(pl, PLAN_UNSUPPORTED, "the flag A, which oneDNN has only on GPUs");
    plan_parameter(pl, "epsilon", epsilon);
    if (p->driver == &group_norm_driver)
        plan_parameter(pl, "groups", (double)SIZES_OF(channel_sizes, p)->groups);
    if (n->flags & GLOBAL_STATS)
        plan_parameter(pl, "global-stats", 1);
    if (n->flags & (RELU | RMS))
        plan_parameter(pl, n->flags & RELU ? "relu" : "rms", 1);
}

static void plan_normalization(plan *pl) {
    const problem *p = pl->problem;
    const norm *n = OWN_OF(norm, p);
    pl->op.direction = n->direction;
    add_parameters(pl, n);
    qb_type src_type = n->types.items[0], dst_type = n->types.items[n->types.count - 1];
    const tag *src_tag = n->tags.items, *dst_tag = &src_tag[n->tags.count - 1];
    dst_tag =
        dst_layout(pl, src_tag,
                   n->tags.count == 1 && p->driver != &group_norm_driver ? &(tag){"any"} : dst_tag);
    operand *input = plan_input(pl, QB_SRC, 0, src_type, &p->dims, src_tag, 0), *output;
    if (n->direction >= QB_BACKWARD_DATA) {
        input = plan_input(pl, QB_DIFF_DST, 0, dst_type, &p->dims, dst_tag, 1);
        output = plan_output(pl, QB_DIFF_SRC, 0, src_type, &p->dims, src_tag, 0);
    } else {
        output = plan_output(pl, QB_DST, 0, dst_type, &p->dims, dst_tag, 1);
        plan_quantizers(pl, QB_SRC, &p->dims);
        plan_quantizers(pl, QB_DST, &p->dims);
        plan_post_ops(pl, output);
    }
    add_side_tensors(pl, n);
    plan_in_place(pl, input, output);
    pl->flops = 8 * (double)qb_element_count(&output->tensor);
}

static void normalize(problem *p) {
    if (p->driver != &group_norm_driver)
        drop_open_dst_tag(problem_value(p, "tag"));
}

static int layer_policy_mask(const problem *p, qb_role tensor, int policy) {
    return policy == PER_OC ? 1 << channel_dim(p) : usual_policy_mask(p, tensor, policy);
}

/* benchdnn takes the directions of a layer too. */
static char *respell(const char *option, const char *value) {
    static const char *const names[][2] = {
        {"FWD_B", "FWD_D"}, {"BWD_W", "BWD_DW"}, {"BWD_WB", "BWD_DW"}};
    int row = strcmp(option, "dir") == 0 ? FIND_ROW(names, value, "", NULL) : -1;
    return row < 0 ? NULL : g_strdup(names[row][1]);
}

static bool read_log(logged_call *call, GError **error) {
    const logged_tensor *statistics_tensor = find_logged_tensor(call, "stats", NULL);
    const logged_tensor *scale = find_logged_tensor(call, "scale,shift", NULL);
    norm *n = (norm *)call->problem.own;
    assume(call, "the epsilon of a normalization, which is never logged, is 0.0625");
    if (statistics_tensor)
        n->statistics_tag = statistics_tensor->layout;
    return read_as_declared(call, error) &&
           (!scale || parse_data_type(scale->type, &n->scale_type, error));
}

extern const checker normalization_checker;

#define SHARED_MEMBERS(options, log_name)                                                          \
    .tensors = tensors, .plan = plan_normalization, .checker = &normalization_checker,             \
    .normalize = normalize, .syntax = &(const driver_syntax) {                                     \
        "dir,dt,tag,flags,inplace" options, .respell = respell, .log_names = (log_name),           \
                                            .read_log = read_log                                   \
    }

const driver layer_norm_driver = {
    .name = "layer-norm",
    .alias = "lnorm",
    .summary = "dst = scale * (src - mean) / deviation + shift, by the statistics of the last dim",
    .fields = layer_fields,
    .policy_mask = layer_policy_mask,
    SHARED_MEMBERS(",stat_tag,ss_dt", "layer_normalization,layer_normalization_v2")};

const driver batch_norm_driver = {.name = "batch-norm",
                                  .alias = "bnorm",
                                  .summary = "the same, by the statistics of each channel",
                                  .fields = batch_fields,
                                  .has_spinning_threads = true,
                                  SHARED_MEMBERS(",strides", "batch_normalization")};

const driver group_norm_driver = {
    .name = "group-norm",
    .alias = "gnorm",
    .summary = "the same, by the statistics of each group of channels in each image",
    .fields = group_fields,
    SHARED_MEMBERS("", "group_normalization")};
