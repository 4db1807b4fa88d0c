/* The matmul driver: its fields, its tensors and its plan. */
#include "drivers/common/layer_check.h"
#include "drivers/matmul/matmul.h"
#include "harness/fuzz/kinds.h"

#include <string.h>

static bool mask_parse(const field *f, const char *text, void *value, GError **error) {
    (void)f;
    return parse_integer(text, 0, EVERY_DIM, value, error);
}

static void mask_print(const field *f, const void *value, int rank, GString *out) {
    (void)f;
    g_string_append_printf(out, "%d", (int)*(const int64_t *)value & ((1 << rank) - 1));
}

static bool masks_parse(const field *f, const char *text, void *value, GError **error) {
    runtime_masks *masks = value;
    g_auto(GStrv) parts = split(text, ":");
    *masks = (runtime_masks){0};
    return (g_strv_length(parts) <= 2 ||
            fail(error, "'%.80s' is not two masks, such as 1:0", text)) &&
           (!parts[0] || !*parts[0] || mask_parse(f, parts[0], &masks->src, error)) &&
           (!parts[0] || !parts[1] || mask_parse(f, parts[1], &masks->weights, error));
}

static void masks_print(const field *f, const void *value, int rank, GString *out) {
    const runtime_masks *masks = value;
    if (((masks->src | masks->weights) & ((1 << rank) - 1)) == 0)
        return;
    mask_print(f, &masks->src, rank, out);
    mask_print(f, &masks->weights, rank, g_string_append_c(out, ':'));
}

/* Masks that fit together: K and the batch dims are in both or in neither. */
static void draw_runtime_masks(const drawing *d) {
    int m = 1 << (d->rank - 2), n = 2 * m, chosen = below(d->random, 16);
    int batches = chosen & 8 ? m - 1 : 0;
    g_string_append_printf(d->out, "%d:%d", batches | (chosen & 1 ? m : 0) | (chosen & 2 ? n : 0),
                           batches | (chosen & 2 ? m : 0) | (chosen & 4 ? n : 0));
}

/* As in benchdnn, the bits beyond the rank do not count. */
static const value_type mask_value = {"MASK", sizeof(int64_t), mask_parse, mask_print};
static const value_type masks_value = {"SRC_MASK:WEI_MASK", sizeof(runtime_masks), masks_parse,
                                       masks_print, ':'};
static const value_kind masks_kind = {&masks_value, draw_runtime_masks, 2, .follows_sizes = true};
static const value_kind bias_mask_kind = {&mask_value, draw_integer, 6, .follows_sizes = true};

#define DEFAULT_BIAS_MASK "2"

static const field fields[] = {
    {"dims", &matmul_sizes_value, SIZES(matmul_sizes),
     .help = "the sizes of src and of the weights", .kind = &matmul_sizes_kind},
    LAYER_TYPES_FIELD(matmul),
    LAYER_TAG_FIELDS(matmul, NULL, 0),
    PLACEMENT_FIELDS("src, wei, dst"),
    {"runtime_dims_masks", &masks_value, OWN(matmul, runtime), "",
     "the dims of src and of the weights that are given only at execution; bit 0 is the first",
     .kind = &masks_kind},
    QUANTIZER_FIELDS,
    POST_OPS_FIELD(0),
    {"bia-dt", &data_type_value, OWN(matmul, layer.bias_type), "undef", "adds a bias of this type"},
    {"bia_mask", &mask_value, OWN(matmul, bias_mask), DEFAULT_BIAS_MASK,
     "the dims of dst that the bias varies along; bit 0 is the first", .kind = &bias_mask_kind},
    {"api", &choice_value, OWN(matmul, calls_gemm), "primitive",
     "the matmul primitive, or the functions such as dnnl_sgemm",
     .choices = (const char *const[]){"primitive", "gemm", NULL}},
    COMMON_FIELDS,
    {0}};

static const driver_tensor tensors[] = {LAYER_TENSORS, {0}};

/* Zero points, and scales that vary along K, apply to each term. Other scales broadcast over dst.
 */
static void add_quantizers(plan *pl, qb_role tensor, const shape *dims) {
    int first = pl->op.tensor_count, k = dims->rank - (tensor == QB_SRC ? 1 : 2);
    plan_quantizers(pl, (int)tensor, dims);
    for (int i = first; tensor != QB_DST && i < pl->op.tensor_count; i++) {
        operand *o = &pl->operands[i];
        o->is_reduced = o->tensor.role == QB_ZERO_POINTS || o->tensor.dims[k] != 1;
        o->has_exact_scales = decompresses_weights(pl);
    }
}

static void add_runtime_dims(plan *pl, const runtime_masks *given) {
    int rank = pl->problem->dims.rank, batches = (1 << (rank - 2)) - 1;
    int src = (int)given->src & ((1 << rank) - 1),
        weights = (int)given->weights & ((1 << rank) - 1);
    if ((src & batches) != (weights & batches) || src >> (rank - 1) != (weights >> (rank - 2) & 1))
        plan_reject(pl, PLAN_INVALID,
                    "K and the batch dims are given at execution in both factors or in neither");
    if (src)
        plan_parameter(pl, "src-runtime-dims", src);
    if (weights)
        plan_parameter(pl, "weights-runtime-dims", weights);
}

static void plan_matmul(plan *pl) {
    const matmul *m = OWN_OF(matmul, pl->problem);
    const matmul_sizes *sizes = SIZES_OF(matmul_sizes, pl->problem);
    const shape dims[] = {sizes->src, sizes->weights, matmul_dst(sizes)};
    int rank = sizes->src.rank;
    plan_product(pl, &m->layer, QB_INFERENCE, dims);
    if (m->layer.bias_type)
        plan_per_channel(pl, QB_BIAS, 0, m->layer.bias_type, &dims[QB_DST],
                         (int)m->bias_mask & ((1 << rank) - 1));
    for (qb_role tensor = QB_SRC; tensor <= QB_DST; tensor++)
        add_quantizers(pl, tensor, &dims[tensor]);
    plan_post_ops(pl, &pl->operands[2]);
    add_runtime_dims(pl, &m->runtime);
    if (m->calls_gemm)
        plan_parameter(pl, "gemm", 1);
    pl->flops = 2.0 * (double)sizes->src.dims[rank - 1];
    for (int d = 0; d < rank; d++)
        pl->flops *= (double)dims[QB_DST].dims[d];
}

/* In scales and zero points, the channels are the last dims. */
static int matmul_policy_mask(const problem *p, qb_role tensor, int policy) {
    if (tensor == QB_OPERAND || (policy != PER_OC && policy != PER_OCIC))
        return usual_policy_mask(p, tensor, policy);
    return (policy == PER_OC ? 2 : 3) << MAX(p->dims.rank - 2, 0);
}

static void normalize(problem *p) {
    matmul *m = (matmul *)p->own;
    if (!m->layer.bias_type)
        problem_set(p, "bia_mask", DEFAULT_BIAS_MASK, NULL);
}

static int64_t without_bit(int64_t mask, int bit) {
    int64_t lower = (1 << bit) - 1;
    return (mask & lower) | (mask >> 1 & ~lower);
}

static void drop_dim(problem *p, int dim) {
    drop_from_shape(&((matmul_sizes *)p->sizes)->weights, dim);
    matmul *m = (matmul *)p->own;
    m->runtime =
        (runtime_masks){without_bit(m->runtime.src, dim), without_bit(m->runtime.weights, dim)};
    m->bias_mask = without_bit(m->bias_mask, dim);
}

extern const layer_checker matmul_checker;
extern const driver_syntax matmul_syntax;

const driver matmul_driver = {
    .name = "matmul",
    .summary = "dst = post-ops(scales * src . weights + bias) / scale, for batches of matrices",
    .fields = fields,
    .tensors = tensors,
    .plan = plan_matmul,
    .checker = &matmul_checker.checker,
    .syntax = &matmul_syntax,
    .policy_mask = matmul_policy_mask,
    .normalize = normalize,
    .drop_dim = drop_dim,
    .coordinate = coordinate_matmul};
