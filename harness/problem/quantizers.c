/* Scales, zero points and their policies, to and from text. */
#include "harness/problem/attributes.h"

#include "references/common/types.h"

const char *const quantized_tensor_names[QUANTIZED_COUNT] = {"src", "wei", "dst", "src1"};

static const struct {
    const char *name;
    int mask;
} policies[] = {
    {"common", 0},         {"per_dim_0", 1}, {"per_dim_1", 2},          {"per_dim_01", 3},
    {"per_dim_2", 4},      {"per_dim_3", 8}, {"per_tensor", EVERY_DIM}, {"per_oc", PER_OC},
    {"per_ocic", PER_OCIC}};

bool parse_policy(const char *text, int *policy, GError **error) {
    if (g_ascii_isdigit(*text)) {
        int64_t number;
        bool ok = parse_integer(text, 0, EVERY_DIM, &number, error);
        *policy = (int)number;
        return ok;
    }
    int index = FIND_ROW(policies, text, "policy", error);
    if (index >= 0)
        *policy = policies[index].mask;
    return index >= 0;
}

void print_policy(GString *out, int policy) {
    for (size_t i = 0; i < G_N_ELEMENTS(policies); i++)
        if (policies[i].mask == policy) {
            g_string_append(out, policies[i].name);
            return;
        }
    g_string_append_printf(out, "%d", policy);
}

#define HOST_SCALAR "host_scalar"

static qb_type usual_type(const field *f) { return f->type == &scales_value ? QB_F32 : QB_S32; }

static bool parse_common_value(const field *f, const char *text, double *value, GError **error) {
    if (!text)
        return fail(error, "the policy common needs a value, as in src:common:2");
    float scale = 0;
    int64_t zero_point = 0;
    bool ok = f->type == &scales_value
                  ? parse_float(text, &scale, error)
                  : parse_integer(text, INT32_MIN, INT32_MAX, &zero_point, error);
    *value = scale + (double)zero_point;
    return ok;
}

static bool parse_groups(const char *text, int64_t groups[2], GError **error) {
    shape numbers;
    if (!parse_numbers(text, &numbers, error))
        return false;
    memcpy(groups, numbers.dims, 2 * sizeof *groups);
    return (numbers.rank == 2 && groups[0] > 0 && groups[1] > 0) ||
           fail(error, "'%.80s' is not two group sizes, such as 1x32", text);
}

/* A value may be rounded to its type. One that overflows or becomes 0 there would silently run
 * another problem than the one given. */
static bool check_value_fits(const quantizer *q, GError **error) {
    const type_traits *type = &types[q->type];
    bool vanishes = !type->is_integer && q->value != 0 && type_round(q->type, q->value) == 0;
    if (q->mask == 0 && (q->value < type->lowest || q->value > type->highest))
        return fail(error, "%.10g is outside %s, which holds %.10g to %.10g", q->value, type->name,
                    type->lowest, type->highest);
    return !vanishes || fail(error, "%g would be 0 as %s", q->value, type->name);
}

static bool parse_quantizer(const field *f, const char *text, quantizers *all, GError **error) {
    g_auto(GStrv) parts = split(text, ":");
    if (g_strv_length(parts) < 2)
        return fail(error, "'%.80s' is not %s", text, f->type->syntax);
    const char *name = same_word(parts[0], "src0") ? "src" : parts[0];
    int role = FIND_ROW(quantized_tensor_names, name, "tensor", error);
    if (role < 0)
        return false;
    quantizer *q = &all->of[role];
    if (q->given)
        return fail(error, "%s is given twice", name);
    *q = (quantizer){.given = true, .type = usual_type(f)};
    char **next = parts + 2;
    q->is_host_scalar = same_word(parts[1], HOST_SCALAR);
    if ((!q->is_host_scalar && !parse_policy(parts[1], &q->mask, error)) ||
        (q->mask == 0 && !parse_common_value(f, *next++, &q->value, error)) ||
        (*next && !parse_data_type(*next++, &q->type, error)) ||
        (*next && q->mask != 0 && !parse_groups(*next++, q->groups, error)))
        return false;
    if (q->type == QB_NO_TYPE)
        q->type = usual_type(f);
    return *next ? fail(error, "'%.80s' has too many parts", text) : check_value_fits(q, error);
}

static bool quantizers_parse(const field *f, const char *text, void *value, GError **error) {
    *(quantizers *)value = (quantizers){0};
    g_auto(GStrv) entries = split_entries(text);
    for (char **entry = entries; *entry; entry++)
        if (!parse_quantizer(f, *entry, value, error))
            return false;
    return true;
}

static void quantizers_print(const field *f, const void *value, int rank, GString *out) {
    (void)rank;
    const char *joiner = "";
    for (int role = 0; role < QUANTIZED_COUNT; role++) {
        const quantizer *q = &((const quantizers *)value)->of[role];
        if (!q->given)
            continue;
        g_string_append_printf(out, "%s%s:", joiner, quantized_tensor_names[role]);
        joiner = "+";
        if (q->is_host_scalar)
            g_string_append(out, HOST_SCALAR);
        else
            print_policy(out, q->mask);
        if (q->mask == 0 && f->type == &scales_value)
            print_float(g_string_append_c(out, ':'), (float)q->value);
        else if (q->mask == 0)
            g_string_append_printf(out, ":%d", (int)q->value);
        if (q->type != usual_type(f) || q->groups[0])
            g_string_append_printf(out, ":%s", types[q->type].name);
        if (q->groups[0])
            print_numbers(g_string_append_c(out, ':'), q->groups, 2);
    }
}

#define SYNTAX "TENSOR:common|host_scalar:VALUE[:TYPE] or TENSOR:POLICY[:TYPE[:GxG]]"
const value_type scales_value = {
    SYNTAX, sizeof(quantizers), quantizers_parse, quantizers_print, '+', NULL};
const value_type zero_points_value = {
    SYNTAX, sizeof(quantizers), quantizers_parse, quantizers_print, '+', NULL};
