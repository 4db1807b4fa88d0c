/* The convolution and deconvolution drivers: their fields, their tensors and their plan. They
 * differ only in which tensor the window slides over. */
#include "drivers/common/layer_check.h"
#include "drivers/convolution/convolution.h"
#include "references/common/types.h"

#include <string.h>

typedef enum { DIRECT, WINOGRAD, AUTOMATIC } algorithm;

typedef struct {
    layer layer;
    algorithm algorithm;
} convolution;

static bool has_groups(const problem *p) { return SIZES_OF(window_sizes, p)->groups > 0; }

static int weights_rank(const void *p) { return ((const problem *)p)->dims.rank + has_groups(p); }

/* clang-format off */
#define FIELDS(sizes_value, sizes_kind) { \
    {"dims", &(sizes_value), SIZES(window_sizes), .kind = &(sizes_kind), \
     .help = "groups, batch and channels, and for each spatial dim the input, output, kernel, " \
             "stride, dilation and left padding"}, \
    LAYER_PASS_FIELDS(convolution), \
    LAYER_TAG_FIELDS(convolution, weights_rank, 0), \
    PLACEMENT_FIELDS("src, wei, dst"), \
    {"alg", &choice_value, OWN(convolution, algorithm), "direct", \
     "the algorithm; auto lets the library choose", \
     .choices = (const char *const[]){"direct", "wino", "auto", NULL}}, \
    QUANTIZER_FIELDS, \
    POST_OPS_FIELD(0), \
    MINIBATCH_FIELD, \
    COMMON_FIELDS, \
    {0}}
/* clang-format on */

static const field convolution_fields[] = FIELDS(convolution_sizes_value, convolution_sizes_kind);
static const field deconvolution_fields[] =
    FIELDS(deconvolution_sizes_value, deconvolution_sizes_kind);

static const driver_tensor tensors[] = {LAYER_TENSORS, {0}};

static void plan_convolution(plan *pl) {
    const convolution *c = OWN_OF(convolution, pl->problem);
    const window_sizes *s = SIZES_OF(window_sizes, pl->problem);
    int64_t groups = MAX(s->groups, 1);
    shape dims[] = {s->src, {0, {s->groups}}, s->src}, *weights = &dims[QB_WEIGHTS];
    dims[QB_DST].dims[1] = s->oc;
    weights->rank = s->groups > 0;
    weights->dims[weights->rank++] = s->oc / groups;
    weights->dims[weights->rank++] = s->src.dims[1] / groups;
    bool is_deconvolution = pl->problem->driver->fields == deconvolution_fields;
    pl->flops =
        2.0 * (double)s->src.dims[0] * (double)s->oc * (double)weights->dims[weights->rank - 1];
    for (int d = 0; d < s->src.rank - 2; d++) {
        qb_window w = pl->op.windows[d] = s->windows[d];
        dims[QB_DST].dims[2 + d] = s->output[d];
        weights->dims[weights->rank++] = w.taps;
        pl->flops *=
            (double)w.taps * (double)(is_deconvolution ? s->src.dims[2 + d] : s->output[d]);
        if (w.right_padding + w.stride <= 0)
            plan_reject(pl, PLAN_INVALID, "the window leaves out a whole step at the end");
    }
    plan_channel_layer(pl, &c->layer, dims);
    const operand *zero_points = plan_find(pl, QB_ZERO_POINTS, QB_SRC);
    if (zero_points && (zero_points->tensor.mask & ~2 || zero_points->tensor.groups[0]))
        plan_reject(pl, PLAN_UNSUPPORTED, "zero points of src that vary other than by channel");
    if (c->algorithm == WINOGRAD && types[pl->tensors[0]->type].is_integer)
        plan_reject(pl, PLAN_UNSUPPORTED, "Winograd in int8 keeps too few bits for any bound");
    if (c->algorithm != DIRECT)
        plan_parameter(pl, c->algorithm == WINOGRAD ? "winograd" : "any-algorithm", 1);
}

/* With groups, the output channels of the weights take two dims. */
static int convolution_policy_mask(const problem *p, qb_role tensor, int policy) {
    if (tensor == QB_WEIGHTS && policy == EVERY_DIM)
        return (1 << weights_rank(p)) - 1;
    int mask = usual_policy_mask(p, tensor, policy);
    return tensor == QB_WEIGHTS && policy < 0 && has_groups(p) ? 2 * mask + 1 : mask;
}

extern const layer_checker convolution_checker;
extern const driver_syntax convolution_syntax;

#define SHARED_MEMBERS                                                                             \
    .tensors = tensors, .plan = plan_convolution, .checker = &convolution_checker.checker,         \
    .syntax = &convolution_syntax, .policy_mask = convolution_policy_mask, .drop_dim = drop_window

const driver convolution_driver = {
    .name = "convolution",
    .alias = "conv",
    .summary = "as an inner product, for each step of a window that slides over src",
    .fields = convolution_fields,
    SHARED_MEMBERS};

const driver deconvolution_driver = {
    .name = "deconvolution",
    .alias = "deconv",
    .summary = "the transpose of a convolution: each position of src adds a window to dst",
    .fields = deconvolution_fields,
    SHARED_MEMBERS};
