/* How benchdnn and verbose logs write a matmul. */
#include "drivers/common/layer_syntax.h"
#include "drivers/common/size_keys.h"
#include "drivers/matmul/matmul.h"

/* Early versions write sizes as keys, such as m8n4k16. A batch is mb in benchdnn, and b in logs. */
static char *from_keys(const char *text) {
    enum { MB, B, M, N, K, KEY_COUNT };
    static const char *const keys[] = {"mb", "b", "m", "n", "k", NULL};
    g_autoptr(GRegex) regex = g_regex_new("^(?:(?:mb|[bmnk])\\d+_?)+", G_REGEX_RAW, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    g_autofree char *given =
        g_regex_match(regex, text, 0, &match) ? g_match_info_fetch(match, 0) : NULL;
    int64_t n[KEY_COUNT];
    if (!given || !read_size_keys(given, keys, "", n, NULL) || MIN(n[M], MIN(n[N], n[K])) == ABSENT)
        return NULL;
    int64_t batch = MAX(n[MB], n[B]);
    int skipped = batch <= 0;
    GString *out = g_string_new("");
    print_numbers(out, (int64_t[]){batch, n[M], n[K]} + skipped, 3 - skipped);
    print_numbers(g_string_append_c(out, ':'), (int64_t[]){batch, n[K], n[N]} + skipped,
                  3 - skipped);
    return g_string_free(g_string_append(out, text + strlen(given)), false);
}

/* Only the weights of a grouped matmul have a dim for the groups. */
static char *respell_matmul_sizes(const char *text, bool is_grouped) {
    if (is_grouped && g_regex_match_simple("^\\d+x\\d+:\\d+x\\d+x", text, G_REGEX_RAW, 0))
        return g_strconcat("1x", text, NULL);
    return g_ascii_isalpha(*text) ? from_keys(text) : NULL;
}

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

/* As masks, such policies mean the same to benchdnn as they do to us. */
static void number_policies(GString *text) {
    static const char *const masks[][2] = {{"per_dim_01", "3"},
                                           {"per_dim_0", "1"},
                                           {"per_dim_1", "2"},
                                           {"per_dim_2", "4"},
                                           {"per_dim_3", "8"}};
    for (size_t i = 0; i < G_N_ELEMENTS(masks); i++)
        g_string_replace(text, masks[i][0], masks[i][1], 0);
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

/* A program may repeat one matrix by a stride of 0, where the other factor has a batch of them. */
static void read_repeated_matrices(logged_call *call) {
    problem *p = &call->problem;
    matmul_sizes *sizes = (matmul_sizes *)p->sizes;
    int64_t *dims[] = {sizes->src.dims, sizes->weights.dims};
    for (int factor = QB_SRC; factor < MIN(p->strides.count, QB_DST); factor++)
        for (int d = 0; d < p->strides.items[factor].rank - 2; d++)
            if (p->strides.items[factor].dims[d] == 0 && dims[factor][d] > 1 &&
                dims[!factor][d] > 1) {
                assume(call, "a batch dim with a stride of 0 has size 1, and is broadcast");
                dims[factor][d] = 1;
            }
}

static bool read_log(logged_call *call, GError **error) {
    matmul *m = (matmul *)call->problem.own;
    if (!read_layer_log(call, error))
        return false;
    read_repeated_matrices(call);
    const logged_tensor *bias = find_logged_tensor(call, "bia", NULL);
    if (bias && bias->mask == NO_MASK)
        assume(call, "a bias whose mask 1.x does not log varies along the last dim");
    if (bias)
        m->bias_mask = bias->mask == NO_MASK ? 1 << (call->problem.dims.rank - 1) : bias->mask;
    m->calls_gemm = strcmp(call->primitive, "gemm_api") == 0;
    if (!m->calls_gemm)
        return true;
    assume(call, "a gemm function has a dense dst and no offsets, which are never logged");
    /* Up to 3.6, alpha is logged as an output scale, which would become one of the weights. */
    g_autofree char *alpha = take_attribute(call, "attr-oscale");
    g_autofree char *scale = alpha ? g_strconcat("src:", alpha, NULL) : NULL;
    return (!scale || problem_set(&call->problem, "attr-scales", scale, error)) &&
           read_leading_dim(call, "lda", QB_SRC, error) &&
           read_leading_dim(call, "ldb", QB_WEIGHTS, error);
}

static const version_sign signs[] = {{"dt", "", SPELLING_3X}, {0}};

const driver_syntax matmul_syntax = {"dt,stag,wtag,dtag,strides,runtime_dims_masks,bia-dt,bia_mask",
                                     signs,
                                     "dt",
                                     .respell_sizes = respell_matmul_sizes,
                                     .adjust = adjust,
                                     .for_benchdnn = number_policies,
                                     .switches = "runtime_mb,runtime_m,runtime_n,runtime_k",
                                     .log_names = "gemm_api",
                                     .read_log = read_log};
