/* Rewrites algorithms, post-ops, scales and types from the forms of other versions. */
#include "harness/input/benchdnn/spelling.h"

#include "harness/problem/driver.h"

static const char *short_name(const char *name) {
    return g_ascii_strncasecmp(name, "eltwise_", 8) == 0 ? name + 8 : name;
}

static bool is_bounded_relu(const char *name) {
    return same_word(name, "bounded_relu") || same_word(name, "brelu");
}

static bool is_soft_relu(const char *name) {
    return same_word(name, "soft_relu") || same_word(name, "srelu");
}

char *respell_algorithm(const char *name) {
    /* 1.x has only the tanh form, and logs it as eltwise_gelu. A bare "gelu" could mean either, and
     * stays unknown. */
    if (same_word(name, "eltwise_gelu"))
        name = "gelu_tanh";
    name = short_name(name);
    if (is_bounded_relu(name))
        name = "clip";
    else if (is_soft_relu(name) || same_word(name, "logsigmoid") || same_word(name, "soft_relu_v2"))
        name = "soft_relu";
    GString *result = g_string_ascii_down(g_string_new(name));
    g_string_replace(result, "_use_dst_for_bwd", "_dst", 1);
    return g_string_free(result, false);
}

bool respell_parameters(const char *name, spelling s, float *alpha, float *beta) {
    name = short_name(name);
    /* 2.x ignores the parameters of soft_relu and hardswish. In 3.x, zeros would make them useless,
     * so zeros in a file of unknown version are taken to be 2.x's. */
    bool ignored = s == SPELLING_2X || (s == SPELLING_UNKNOWN && *alpha == 0 && *beta == 0);
    if (is_bounded_relu(name)) {
        *beta = *alpha;
        *alpha = 0;
    } else if (same_word(name, "logsigmoid") || (ignored && is_soft_relu(name))) {
        *alpha = is_soft_relu(name) ? 1 : -1;
        *beta = 0;
    } else if (ignored && same_word(name, "hardswish")) {
        *alpha = 1.0F / 6;
        *beta = 0.5F;
    } else {
        return false;
    }
    return true;
}

/* Early 2.x put a list in quotes, and joined its entries by ';'. A '*' marks a value that is passed
 * at execution, which changes no result. */
static GStrv entries_of(const char *text) {
    g_autoptr(GString) plain = g_string_new("");
    for (const char *c = text; *c; c++)
        if (!strchr("'\"*", *c) && (*c != ';' || (c[1] && !strchr("'\"", c[1]))))
            g_string_append_c(plain, *c == ';' ? '+' : *c);
    return split_entries(plain->str);
}

static char *joined(GStrv entries) {
    char *text = g_strjoinv("+", entries);
    g_strfreev(entries);
    return text;
}

/* 2.x has names for more masks of an operand, and up to 2.3 a sum has no zero point before its
 * type. */
static char *respell_sum_or_binary(const char *text, GStrv parts) {
    static const struct {
        const char *name, *mask;
    } masks[] = {{"per_dim_03", "9"},
                 {"per_dim_23", "12"},
                 {"per_spatial", "12"},
                 {"per_dim_023", "13"},
                 {"per_mb_spatial", "13"}};
    guint count = g_strv_length(parts);
    if (count == 3 && same_word(parts[0], post_op_names[QB_POST_SUM]) && g_ascii_isalpha(*parts[2]))
        return g_strjoin(":", parts[0], parts[1], "0", parts[2], NULL);
    int row = count == 3 || count == 4 ? FIND_ROW(masks, parts[2], "", NULL) : -1;
    return row < 0 ? g_strdup(text)
                   : g_strjoin(":", parts[0], parts[1], masks[row].mask, parts[3], NULL);
}

/* benchdnn writes select:TYPE.POLICY.TAG. What follows another colon describes the condition, and
 * has no effect. */
static char *respell_select(const char *parts) {
    return g_strdelimit(g_strconcat("select:", parts, NULL), ".", ':');
}

static char *respell_post_op(const char *text, spelling s) {
    g_auto(GStrv) parts = split(text, ":");
    if (parts[0] && parts[1] && same_word(parts[0], "select") &&
        (s != SPELLING_OWN || strchr(parts[1], '.')))
        return respell_select(parts[1]);
    g_autofree char *name = respell_algorithm(parts[0] ? parts[0] : "");
    qb_algorithm algorithm;
    float numbers[] = {0, 0, 1}; /* alpha, beta, and 2.x's scale of the result */
    if (!algorithm_value.parse(NULL, name, &algorithm, NULL))
        return respell_sum_or_binary(text, parts);
    for (size_t i = 0; parts[i + 1]; i++)
        if (i == G_N_ELEMENTS(numbers) || !parse_float(parts[i + 1], &numbers[i], NULL))
            return g_strdup(text);
    respell_parameters(parts[0], s, &numbers[0], &numbers[1]);
    GString *out = g_string_new(name);
    print_float(g_string_append_c(out, ':'), numbers[0]);
    print_float(g_string_append_c(out, ':'), numbers[1]);
    if (numbers[2] != 1 && s != SPELLING_3X)
        print_float(g_string_append(out, "+linear:"), numbers[2]);
    return g_string_free(out, false);
}

char *respell_post_ops(const char *text, spelling s) {
    GStrv entries = entries_of(text);
    for (char **entry = entries; *entry; entry++) {
        g_autofree char *given = *entry;
        *entry = respell_post_op(given, s);
    }
    return joined(entries);
}

char *respell_quantizers(const char *text) {
    GStrv entries = entries_of(text);
    for (char **entry = entries; *entry; entry++) {
        /* 2.x gives a value with every policy. Per-channel values are generated here. */
        g_auto(GStrv) parts = split(*entry, ":");
        if (g_strv_length(parts) == 3 && g_ascii_strncasecmp(parts[1], "per_", 4) == 0 &&
            parse_float(parts[2], &(float){0}, NULL))
            *strrchr(*entry, ':') = '\0';
    }
    return joined(entries);
}

const char *output_scale_tensor(const driver *d) {
    return driver_tensor_find(d, QB_WEIGHTS, 0) ? "wei" : "src";
}

char *respell_output_scale(const char *text, const char *tensor) {
    if (!*text || same_word(text, "common") || same_word(text, "common:1"))
        return g_strdup("");
    g_autofree char *scale = g_strconcat(tensor, ":", text, NULL);
    return respell_quantizers(scale);
}

char *respell_configuration(const char *text) {
    GString *out = g_string_new("");
    /* An ending such as _wino or _full chooses benchdnn's data, and no type. */
    for (const char *c = text; *c && *c != '_'; c++) {
        if (c > text && g_ascii_isdigit(c[-1]) && g_ascii_isalpha(*c))
            g_string_append_c(out, ':');
        g_string_append_c(out, *c);
    }
    return g_string_free(out, false);
}
