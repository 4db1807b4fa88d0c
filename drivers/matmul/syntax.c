/* How benchdnn and verbose logs write a matmul. */
#include "drivers/common/layer_syntax.h"
#include "drivers/matmul/matmul.h"

/* Up to 2.3, benchdnn has an option for each dim that is given at execution. */
static void read_runtime_options(const settings *s, matmul *m, int rank) {
    int first = 1 << (rank - 2), second = 2 * first;
    const struct {
        const char *option;
        int src, weights;
    } dims[] = {{"runtime_mb", first - 1, first - 1},
                {"runtime_m", first, 0},
                {"runtime_n", 0, second},
                {"runtime_k", second, first}};
    for (size_t i = 0; i < G_N_ELEMENTS(dims); i++) {
        bool is_runtime = false;
        boolean_value.parse(NULL, combinations_given(s->options, dims[i].option), &is_runtime,
                            NULL);
        m->runtime.src |= is_runtime ? dims[i].src : 0;
        m->runtime.weights |= is_runtime ? dims[i].weights : 0;
    }
}

/* For benchdnn, per_dim_1 names the last dim of a matmul's scales and zero points at any rank. */
static void read_per_dim_1(const settings *s, const char *option, quantizers *all) {
    for (int i = 0; i < QUANTIZED_COUNT; i++)
        if (all->of[i].mask == 2 && strcasestr(combinations_given(s->options, option), "per_dim_1"))
            all->of[i].mask = PER_OC;
}

static bool adjust(const settings *s, problem *p) {
    matmul *m = (matmul *)p->own;
    if (!s->is_canonical) {
        read_per_dim_1(s, "attr-scales", &p->scales);
        read_per_dim_1(s, "attr-oscale", &p->scales);
        read_per_dim_1(s, "attr-zero-points", &p->zero_points);
    }
    read_runtime_options(s, m, p->dims.rank);
    /* Without a bias, its masks are all one problem. */
    return m->layer.bias_type || combinations_is_first(s->options, "bia_mask");
}

/* A gemm function logs the distance between the rows of a factor, or between its columns if it is
 * transposed, among its attributes. */
static bool read_leading_dim(logged_call *call, const char *name, int factor, GError **error) {
    g_autofree char *logged = take_attribute(call, name);
    problem *p = &call->problem;
    tag *layout = &((matmul *)p->own)->layer.tags[factor];
    if (!logged)
        return true;
    while (p->strides.count <= factor)
        p->strides.items[p->strides.count++] = (shape){0};
    shape *strides = &p->strides.items[factor];
    int outer = strcmp(layout->text, "ba") == 0;
    *strides = (shape){2, {1, 1}};
    *layout = (tag){"abx"};
    return parse_integer(logged, 1, MAX_ELEMENTS, &strides->dims[outer], error);
}

static bool read_log(logged_call *call, GError **error) {
    matmul *m = (matmul *)call->problem.own;
    if (!read_layer_log(call, error))
        return false;
    const logged_tensor *bias = find_logged_tensor(call, "bia", NULL);
    if (bias)
        m->bias_mask = bias->mask;
    m->calls_gemm = strcmp(call->primitive, "gemm_api") == 0;
    if (!m->calls_gemm)
        return true;
    assume(call, "a gemm function has a dense dst and no offsets, which are never logged");
    return read_leading_dim(call, "lda", QB_SRC, error) &&
           read_leading_dim(call, "ldb", QB_WEIGHTS, error);
}

static const version_sign signs[] = {{"dt", "", SPELLING_3X}, {0}};

const driver_syntax matmul_syntax = {"dt,stag,wtag,dtag,strides,runtime_dims_masks,bia-dt,bia_mask",
                                     signs,
                                     "dt",
                                     .adjust = adjust,
                                     .switches = "runtime_mb,runtime_m,runtime_n,runtime_k",
                                     .log_names = "gemm_api",
                                     .read_log = read_log};
