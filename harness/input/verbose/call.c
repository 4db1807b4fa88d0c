#include "harness/input/verbose/call.h"

#include "harness/problem/driver.h"
#include "harness/problem/list.h"

const char *const assumption_texts[ASSUMPTION_COUNT] = {
    "a common scale whose value is not logged is 0.5",
    "a common zero point whose value is not logged is 1",
    "the scales of a sum, which are never logged, are 1",
    "nothing runs in place, which is never logged",
    "the program asked for the logged layouts; before 3.2, a log does not show 'any'",
    "a tensor with an offset, or with gaps that strides cannot give, is dense",
    "a gradient has the type and layout of its data",
    "weights that were halved for a CPU without VNNI are not halved",
    "attributes, alpha and beta that 1.x does not log are at their defaults",
    "what ran on a GPU is to run on the CPU"};

enum { ENGINE, PRIMITIVE, IMPLEMENTATION, PASS, TENSORS, ATTRIBUTES, DETAILS, SIZES };

static bool set(logged_call *call, const char *name, const char *text, GError **error) {
    return problem_set(&call->problem, name, text, error);
}

static logged_tensor *find_tensor(logged_operation *op, const char *name, GError **error) {
    for (logged_tensor *t = op->items; t < op->items + op->count; t++)
        if (strcmp(t->name, name) == 0 && strcmp(t->type, "undef") != 0)
            return t;
    error_set(error, "it names no %s", name);
    return NULL;
}

static const char *detail(const logged_operation *op, const char *prefix) {
    for (char **entry = op->details; *entry; entry++)
        if (g_str_has_prefix(*entry, prefix))
            return *entry + strlen(prefix);
    return NULL;
}

/* Sets a field to one member of each tensor, joined by ':'. */
#define SET_LIST(name, tensors, count, member)                                                     \
    set_list(call, name, tensors, count, offsetof(logged_tensor, member), error)

static bool set_list(logged_call *call, const char *name, logged_tensor *const *tensors, int count,
                     size_t offset, GError **error) {
    g_autoptr(GString) text = g_string_new("");
    for (int i = 0; i < count; i++)
        g_string_append_printf(text, "%s%s", i ? ":" : "", (const char *)tensors[i] + offset);
    return set(call, name, text->str, error);
}

static bool read_sum(logged_operation *op, logged_call *call, GError **error) {
    logged_tensor *dst = find_tensor(op, "dst", error), *all[MAX_INPUTS + 1];
    if (!dst || !find_tensor(op, "src", error))
        return false;
    /* The first 1.x described one input, and gave their number. */
    int64_t inputs = op->count - 1;
    if (detail(op, "num:") && !parse_integer(detail(op, "num:"), 1, MAX_INPUTS, &inputs, error))
        return false;
    for (int i = 0; i < inputs; i++)
        all[i] = &op->items[MIN(i, op->count - 2)];
    all[inputs] = dst;
    assume(call, ASSUMED_SUM_SCALES);
    assume(call, ASSUMED_NOT_IN_PLACE);
    return SET_LIST("sdt", all, (int)inputs, type) && SET_LIST("stag", all, (int)inputs, layout) &&
           SET_LIST("strides", all, (int)inputs + 1, strides) &&
           set(call, "ddt", dst->type, error) &&
           (tag_is_open(dst->layout.text) || set(call, "dtag", dst->layout.text, error));
}

static bool read_reorder(logged_operation *op, logged_call *call, GError **error) {
    logged_tensor *src = find_tensor(op, "src", error);
    logged_tensor *dst = src ? find_tensor(op, "dst", error) : NULL, *both[] = {src, dst};
    const char *runtime_dims = detail(op, "runtime-dim-mask:");
    return dst && set(call, "sdt", src->type, error) && set(call, "ddt", dst->type, error) &&
           set(call, "stag", src->layout.text, error) &&
           set(call, "dtag", dst->layout.text, error) && SET_LIST("strides", both, 2, strides) &&
           set(call, "oflag", dst->compensations, error) &&
           (!runtime_dims || set(call, "runtime-dim-mask", runtime_dims, error));
}

static bool read_pass(const logged_operation *op, bool has_f32_bias, logged_call *call,
                      GError **error) {
    static const struct {
        const char *name, *direction, *with_bias;
    } passes[] = {{"forward_training", "FWD_D", "FWD_B"},
                  {"forward_inference", "FWD_I"},
                  {"backward_data", "BWD_D"},
                  {"backward_weights", "BWD_W", "BWD_WB"}};
    int row = FIND_ROW(passes, op->pass, "pass", error);
    if (row >= 0 && has_f32_bias && passes[row].with_bias)
        return set(call, "dir", passes[row].with_bias, error) &&
               set(call, "bia-dt", "undef", error);
    return row >= 0 && set(call, "dir", passes[row].direction, error);
}

static bool read_function(const logged_operation *op, logged_call *call, GError **error) {
    const char *name = detail(op, "alg:");
    const char *given[] = {detail(op, "alpha:"), detail(op, "beta:")};
    float parameters[] = {0, 0};
    if (!name)
        return fail(error, "it names no algorithm");
    for (int i = 0; i < 2; i++)
        if (!given[i])
            assume(call, ASSUMED_DEFAULTS);
        else if (!parse_float(given[i], &parameters[i], error))
            return false;
    respell_parameters(name, call->spelling, &parameters[0], &parameters[1]);
    for (int i = 0; i < 2; i++) {
        g_autoptr(GString) number = g_string_new("");
        print_float(number, parameters[i]);
        set(call, i ? "beta" : "alpha", number->str, NULL);
    }
    g_autofree char *algorithm = respell_algorithm(name);
    if (!set(call, "alg", algorithm, NULL))
        mark_unsupported(call, "alg", name);
    return true;
}

static bool read_eltwise(logged_operation *op, logged_call *call, GError **error) {
    logged_tensor *data = find_tensor(op, "data", error), *diff = find_tensor(op, "diff", NULL);
    if (!data)
        return false;
    if (diff &&
        (strcmp(diff->type, data->type) != 0 || strcmp(diff->strides, data->strides) != 0 ||
         (strcmp(diff->layout.text, data->layout.text) != 0 && !tag_is_open(diff->layout.text))))
        assume(call, ASSUMED_LIKE_DATA);
    assume(call, ASSUMED_NOT_IN_PLACE);
    logged_tensor *all[] = {data, data, data};
    return read_pass(op, false, call, error) && set(call, "dt", data->type, error) &&
           set(call, "tag", data->layout.text, error) &&
           SET_LIST("strides", all, g_str_has_prefix(op->pass, "backward") ? 3 : 2, strides) &&
           read_function(op, call, error);
}

static bool read_inner_product(logged_operation *op, logged_call *call, GError **error) {
    static const char *const tags[] = {"stag", "wtag", "dtag"};
    logged_tensor *all[QB_DST + 1], *bias = find_tensor(op, "bia", NULL);
    for (int i = QB_SRC; i <= QB_DST; i++) {
        all[i] = find_tensor(op, quantized_tensor_names[i], error);
        /* Only the library's own choice of layout has compensations. */
        if (!all[i] ||
            !set(call, tags[i], *all[i]->compensations ? "any" : all[i]->layout.text, error))
            return false;
    }
    if (call->spelling != SPELLING_3X)
        assume(call, ASSUMED_FIXED_LAYOUT);
    return SET_LIST("dt", all, 3, type) && SET_LIST("strides", all, 3, strides) &&
           (!bias || set(call, "bia-dt", bias->type, error)) &&
           read_pass(op, bias && strcmp(bias->type, "f32") == 0, call, error);
}

bool read_call(const char *record, const driver *d, logged_call *call, GError **error) {
    static const struct {
        const char *driver;
        bool (*read)(logged_operation *op, logged_call *call, GError **error);
    } readers[] = {{"sum", read_sum},
                   {"eltwise", read_eltwise},
                   {"quantize", read_reorder},
                   {"inner-product", read_inner_product}};
    int reader = FIND_ROW(readers, d->name, "primitive", error);
    if (reader < 0)
        return false;
    /* Logs keep six digits. 2.x has hardswish only for an alpha of exactly a sixth. */
    g_autoptr(GString) restored = g_string_new(record);
    g_string_replace(restored, ":0.166667", ":0.16666667", 0);
    g_auto(GStrv) fields = g_strsplit(restored->str, ",", -1);
    /* The first 1.x had no field for attributes. */
    guint lacking = LOGGED_FIELDS - g_strv_length(fields);
    if (lacking > 1)
        return fail(error, "it has too few or too many fields");
    problem_init(&call->problem, d);
    call->assumptions = 0;
    if (lacking)
        assume(call, ASSUMED_DEFAULTS);
    if (strstr(fields[ENGINE], "gpu"))
        assume(call, ASSUMED_CPU);
    if (strchr(fields[SIZES - lacking], '*'))
        return fail(error, "its sizes were given at execution, and are not logged");
    g_auto(GStrv) details = g_strsplit(fields[DETAILS - lacking], " ", -1);
    logged_operation op = {.pass = fields[PASS], .details = details};
    if (!set(call, "dims", fields[SIZES - lacking], error) ||
        !read_tensors(fields[TENSORS], &op, call, error) || !readers[reader].read(&op, call, error))
        return false;
    if (!lacking)
        read_attributes(fields[ATTRIBUTES], call);
    return problem_validate(&call->problem, error);
}
