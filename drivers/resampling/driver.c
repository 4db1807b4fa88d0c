/* The resampling driver: its sizes, its fields, its tensors and its plan. */
#include "drivers/common/direction.h"
#include "drivers/common/fields.h"
#include "drivers/common/planes.h"
#include "drivers/common/size_keys.h"

#define EXAMPLE "mb2ic16ih8oh16"

static bool sizes_parse(const field *f, const char *text, void *value, GError **error) {
    (void)f;
    enum { MB, IC, INPUT, OUTPUT = INPUT + QB_MAX_WINDOWS, KEY_COUNT = OUTPUT + QB_MAX_WINDOWS };
    int64_t numbers[KEY_COUNT];
    if (!read_size_keys(text,
                        (const char *const[]){"mb", "ic", "id", "ih", "iw", "od", "oh", "ow", NULL},
                        EXAMPLE, numbers, error))
        return false;
    for (int d = 0; d < QB_MAX_WINDOWS; d++)
        if ((numbers[INPUT + d] == ABSENT) != (numbers[OUTPUT + d] == ABSENT))
            return fail(error, "in '%.80s', give both i%c and o%c, or neither", text, "dhw"[d],
                        "dhw"[d]);
    window_sizes *s = value;
    *s = (window_sizes){{2, {numbers[MB] == ABSENT ? 2 : numbers[MB], numbers[IC]}}};
    shape dst = s->src;
    if (!add_spatial_sizes(&numbers[INPUT], 'i', &s->src, error) ||
        !add_spatial_sizes(&numbers[OUTPUT], 'o', &dst, error))
        return false;
    memcpy(s->output, &dst.dims[2], sizeof s->output);
    return (numbers[IC] != ABSENT && dst.rank > 2) ||
           fail(error, "'%.80s' needs ic and a spatial dimension, as in " EXAMPLE, text);
}

static void sizes_print(const field *f, const void *value, int rank, GString *out) {
    (void)f, (void)rank;
    const window_sizes *s = value;
    print_channels(&s->src, out);
    print_spatial_sizes(&s->src.dims[2], s->src.rank - 2, 'i', out);
    print_spatial_sizes(s->output, s->src.rank - 2, 'o', out);
}

static void sizes_draw(const drawing *d) {
    static const double ratios[] = {2, 2, 2, 0.5, 0.5, 1, 3, 4, 1.5};
    window_sizes s = any_planes(d);
    double ratio = PICK(d->random, ratios);
    for (int i = 0; i < s.src.rank - 2; i++) {
        ratio = one_in(d->random, 3) ? g_rand_double_range(d->random, 0, 4) : ratio;
        s.output[i] = MAX((int64_t)((double)s.src.dims[2 + i] * ratio), 1);
    }
    sizes_print(d->field, &s, 0, d->out);
}

static const value_type sizes_value = {"mbNicN and, for X in d, h or w, iXNoXN",
                                       sizeof(window_sizes), sizes_parse, sizes_print};
static const value_kind sizes_kind = {&sizes_value, sizes_draw};

typedef struct {
    direction direction;
    qb_type src_type, dst_type;
    tag_list tags;
    int is_linear;
} resampling;

static const field fields[] = {
    {"dims", &sizes_value, SIZES(window_sizes), .kind = &sizes_kind,
     .help = "batch and channels, and for each spatial dim the input and the output"},
    DIRECTION_FIELD(OWN(resampling, direction), "FWD_D",
                    "forward for training (D) or inference (I), or BWD_D"),
    {"sdt", &data_type_value, OWN(resampling, src_type), "f32", "the data type of src or diff_src"},
    {"ddt", &data_type_value, OWN(resampling, dst_type), "f32", "the data type of dst or diff_dst"},
    TAGS_FIELD(OWN(resampling, tags)),
    {"alg", &choice_value, OWN(resampling, is_linear), "nearest", "the interpolation",
     .choices = (const char *const[]){"nearest", "linear", NULL}},
    MINIBATCH_FIELD,
    PLACEMENT_FIELDS("src, dst"),
    POST_OPS_FIELD(0),
    COMMON_FIELDS,
    {0}};

static const driver_tensor tensors[] = {{"src", QB_SRC, 0, "src,diff_src", "sdt", "tag"},
                                        {"dst", QB_DST, 0, "dst,diff_dst", "ddt", "tag"},
                                        {0}};

static void plan_resampling(plan *pl) {
    const resampling *r = OWN_OF(resampling, pl->problem);
    spatial_sizes s = plane_sizes(pl);
    if (r->direction > BWD_D)
        plan_reject(pl, PLAN_INVALID, "resampling has no weights");
    for (int d = 0; d < s.count; d++)
        if (s.input[d] == 0 || s.output[d] == 0)
            plan_reject(pl, PLAN_INVALID, "a spatial size of 0 leaves no ratio");
    pl->op.direction = backend_direction(MIN(r->direction, BWD_D));
    plan_planes(pl, r->src_type, r->dst_type, &r->tags);
    plan_parameter(pl, "linear", r->is_linear);
    pl->flops =
        (double)qb_element_count(pl->tensors[!is_backward(pl)]) * (r->is_linear ? 2 << s.count : 1);
}

static void normalize(problem *p) { drop_open_dst_tag(problem_value(p, "tag")); }

static char *respell(const char *option, const char *value) {
    return without_algorithm_prefix(option, value, "resampling_");
}

extern const checker resampling_checker;

static const driver_syntax syntax = {"dir,sdt,ddt,tag,alg", .respell = respell,
                                     .read_log = read_planes_log};

const driver resampling_driver = {
    .name = "resampling",
    .summary = "dst = src at other spatial sizes, by the nearest value or linear interpolation",
    .fields = fields,
    .tensors = tensors,
    .plan = plan_resampling,
    .checker = &resampling_checker,
    .syntax = &syntax,
    .normalize = normalize,
    .drop_dim = drop_window};
