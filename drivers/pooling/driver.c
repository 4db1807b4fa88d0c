/* The pooling driver: its sizes, its fields, its tensors and its plan. */
#include "drivers/common/direction.h"
#include "drivers/common/fields.h"
#include "drivers/common/planes.h"
#include "drivers/common/size_keys.h"
#include "harness/fuzz/kinds.h"
#include "references/pooling.h"

#define EXAMPLE "mb2ic16ih8kh3sh2"

static bool sizes_parse(const field *f, const char *text, void *value, GError **error) {
    (void)f;
    enum { MB, IC, WINDOWS };
    int64_t numbers[WINDOWS + WINDOW_KEY_COUNT];
    spatial_sizes spatial = {0};
    if (!read_size_keys(text, (const char *const[]){"mb", "ic", WINDOW_KEYS, NULL}, EXAMPLE,
                        numbers, error))
        return false;
    if (numbers[IC] == ABSENT)
        return fail(error, "'%.80s' needs ic, as in " EXAMPLE, text);
    if (!read_windows(numbers + WINDOWS, &spatial, error))
        return fail_within(error, "in '%.80s', ", text);
    *(window_sizes *)value =
        join_sizes(numbers[MB] == ABSENT ? 2 : numbers[MB], numbers[IC], &spatial);
    return check_element_count(value, error);
}

static void sizes_print(const field *f, const void *value, int rank, GString *out) {
    (void)f, (void)rank;
    spatial_sizes spatial = spatial_part(value, false);
    print_channels(value, out);
    print_windows(&spatial, out);
}

/* An eighth have one window over the whole plane, as at the end of a classifier. */
static void sizes_draw(const drawing *d) {
    window_sizes s = any_planes(d);
    spatial_sizes spatial = spatial_part(&s, false);
    bool is_global = one_in(d->random, 8);
    draw_windows(d->random, &spatial);
    for (int i = 0; i < spatial.count && is_global; i++) {
        spatial.windows[i] = (qb_window){MAX(spatial.input[i], 1), 1};
        spatial.output[i] = 1;
    }
    s = join_sizes(s.src.dims[0], s.src.dims[1], &spatial);
    sizes_print(d->field, &s, 0, d->out);
}

static const value_type sizes_value = {"mbNicN and, for X in d, h or w, iXN[oXN]kXN[sXN][dXN][pXN]",
                                       sizeof(window_sizes), sizes_parse, sizes_print};
static const value_kind sizes_kind = {&sizes_value, sizes_draw};

typedef struct {
    direction direction;
    type_list types;
    tag_list tags;
    pooling_algorithm algorithm;
} pooling;

static const field fields[] = {
    {"dims", &sizes_value, SIZES(window_sizes), .kind = &sizes_kind,
     .help = "batch and channels, and for each spatial dim the input, output, kernel, stride, "
             "dilation and left padding"},
    DIRECTION_FIELD(OWN(pooling, direction), "FWD_D",
                    "forward for training (D) or inference (I), or BWD_D"),
    TYPES_FIELD(OWN(pooling, types)),
    TAGS_FIELD(OWN(pooling, tags)),
    {"alg", &choice_value, OWN(pooling, algorithm), "max",
     "the maximum, or the average with (avg_p) or without (avg_np) the padding",
     .choices = (const char *const[]){"max", "avg_p", "avg_np", NULL}},
    MINIBATCH_FIELD,
    PLACEMENT_FIELDS("src, dst"),
    POST_OPS_FIELD(0),
    COMMON_FIELDS,
    {0}};

static const driver_tensor tensors[] = {{"src", QB_SRC, 0, "src,diff_src", "dt", "tag"},
                                        {"dst", QB_DST, 0, "dst,diff_dst", "dt", "tag"},
                                        {0}};

/* If the first and the last window reach src, so do those between, unless they step over it. */
static bool has_empty_window(qb_window w, int64_t input) {
    return w.left_padding >= window_extent(w) || w.right_padding >= window_extent(w) ||
           w.dilation >= input;
}

static void plan_pooling(plan *pl) {
    const pooling *p = OWN_OF(pooling, pl->problem);
    spatial_sizes s = plane_sizes(pl);
    if (p->direction > BWD_D)
        plan_reject(pl, PLAN_INVALID, "pooling has no weights");
    pl->op.direction = backend_direction(MIN(p->direction, BWD_D));
    plan_planes(pl, p->types.items[0], p->types.items[p->types.count - 1], &p->tags);
    pl->flops = (double)qb_element_count(pl->tensors[!is_backward(pl)]);
    for (int d = 0; d < s.count; d++) {
        qb_window w = pl->op.windows[d] = s.windows[d];
        pl->flops *= (double)w.taps;
        if (w.right_padding + w.stride < 0)
            plan_reject(pl, PLAN_INVALID, "the window leaves out more than a step at the end");
        if (p->algorithm == POOL_AVERAGE_OF_REAL && has_empty_window(w, s.input[d]))
            plan_reject(pl, PLAN_INVALID,
                        "a window may have only padding, and so nothing to divide by");
    }
    if (p->algorithm != POOL_MAX)
        plan_parameter(pl, "average", p->algorithm);
    else if (is_backward(pl))
        plan_input(pl, QB_SRC, 0, p->types.items[0], &pl->problem->dims, p->tags.items, 0);
}

static void normalize(problem *p) { drop_open_dst_tag(problem_value(p, "tag")); }

static char *respell(const char *option, const char *value) {
    static const char *const names[][2] = {{"pooling_max", "max"},
                                           {"pooling_avg_include_padding", "avg_p"},
                                           {"pooling_avg_exclude_padding", "avg_np"},
                                           {"pooling_avg", "avg_np"}};
    int row = strcmp(option, "alg") == 0 ? FIND_ROW(names, value, "", NULL) : -1;
    return row < 0 ? NULL : g_strdup(names[row][1]);
}

/* benchdnn's own files have two kinds of redundant keys: a key that is given again, of which the
 * last counts, and a dilation alone that repeats the one before it. */
static char *drop_redundant_keys(const char *text, bool is_grouped) {
    (void)is_grouped;
    g_autoptr(GRegex) repeated = g_regex_new("([iokspd][dhw])\\d+(?=.*\\1)", G_REGEX_RAW, 0, NULL);
    g_autoptr(GRegex) lone =
        g_regex_new("^(?!.*iw).*dh(\\d+).*\\Kdw\\1(?!\\d)", G_REGEX_RAW, 0, NULL);
    g_autofree char *sizes = g_strndup(text, strcspn(text, "nN"));
    g_autofree char *once = g_regex_replace_literal(repeated, sizes, -1, 0, "", 0, NULL);
    g_autofree char *clean = g_regex_replace_literal(lone, once, -1, 0, "", 0, NULL);
    return g_strconcat(clean + strspn(clean, "_"), text + strlen(sizes), NULL);
}

extern const checker pooling_checker;

static const driver_syntax syntax = {
    "dir,dt,tag,alg",          .cfg_field = "dt",
    .respell = respell,        .respell_sizes = drop_redundant_keys,
    .log_names = "pooling_v2", .read_log = read_planes_log};

const driver pooling_driver = {
    .name = "pooling",
    .alias = "pool",
    .summary = "dst = the maximum or the average of each window that slides over src",
    .fields = fields,
    .tensors = tensors,
    .plan = plan_pooling,
    .checker = &pooling_checker,
    .syntax = &syntax,
    .normalize = normalize,
    .drop_dim = drop_window};
