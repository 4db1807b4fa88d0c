/* Reads the attributes of a record, which each version writes differently:
 *
 *     to 2.2   oscale:0:0.25;zero_points:'src:0:1_dst:0:2';post_ops:'sum;eltwise_relu;';
 *     to 2.7   attr-oscale:0:0.25 attr-zero-points:src:0:1+dst:0:2 attr-post-ops:sum+eltwise_relu
 *     3.x      attr-scales:src0:0:f32+wei:1:f32 attr-zero-points:dst:0:s32 */
#include "harness/input/verbose/call.h"

/* From TENSOR:MASK[:VALUE] or TENSOR:MASK[:TYPE[:GROUPS]]. */
static void append_quantizer(GString *out, const char *entry, bool is_scale, logged_call *call) {
    g_auto(GStrv) parts = g_strsplit(entry, ":", 3);
    if (g_strv_length(parts) < 2) {
        g_string_append(out, entry);
        return;
    }
    float value = 0;
    bool has_value = parts[2] && parse_float(parts[2], &value, NULL);
    g_string_append_printf(out, "%s:%s", parts[0], parts[1]);
    if (strcmp(parts[1], "0") == 0 || strcmp(parts[1], "common") == 0) {
        /* 2.x logs six decimals, so a small scale reads 0. A function names its policy. */
        bool is_known = has_value && (!is_scale || value != 0 || *parts[1] != '0');
        if (!is_known)
            assume(call, is_scale ? "a common scale whose value is not logged is 0.5"
                                  : "a common zero point whose value is not logged is 1");
        g_string_append_printf(out, ":%s", is_known ? parts[2] : is_scale ? "0.5" : "1");
    }
    if (parts[2] && !has_value && strcmp(parts[2], "*") != 0)
        g_string_append_printf(out, ":%s", parts[2]);
}

static char *quantizers_of(const char *text, bool is_scale, logged_call *call) {
    g_autoptr(GString) joined = g_string_new(text);
    g_string_replace(joined, "'", "", 0);
    g_string_replace(joined, "_wei", "+wei", 0);
    g_string_replace(joined, "_dst", "+dst", 0);
    g_string_replace(joined, ":host_scalar", "", 0);
    g_auto(GStrv) entries = split_entries(joined->str);
    GString *out = g_string_new("");
    for (char **entry = entries; *entry; entry++)
        append_quantizer(g_string_append(out, entry > entries ? "+" : ""), *entry, is_scale, call);
    return g_string_free(out, false);
}

/* binary_OP:TYPE:MASK[:TAG[:STRIDES]]. Below two dims, all layouts are the same. */
static char *post_ops_of(const char *text, logged_call *call) {
    g_autofree char *respelled = respell_post_ops(text, call->spelling);
    g_auto(GStrv) entries = split_entries(respelled);
    for (char **entry = entries; *entry; entry++) {
        g_auto(GStrv) parts = g_strsplit(*entry, ":", 5);
        guint count = g_strv_length(parts);
        if (!g_str_has_prefix(*entry, "binary_") || count < 4)
            continue;
        if (count == 5)
            assume(call, ASSUMED_DENSE);
        bool has_layout = __builtin_popcountll(g_ascii_strtoull(parts[2], NULL, 10)) > 1;
        g_free(*entry);
        *entry = g_strjoin(":", parts[0], parts[1], parts[2], has_layout ? parts[3] : NULL, NULL);
    }
    return g_strjoinv("+", entries);
}

static void read_attribute(char *text, logged_call *call) {
    static const struct {
        const char *name, *field;
    } known[] = {{"scratchpad", "attr-scratchpad"},
                 {"scratchpad_mode", "attr-scratchpad"},
                 {"fpmath", "attr-fpmath"},
                 {"fpmath_mode", "attr-fpmath"},
                 {"acc", "attr-acc-mode"},
                 {"acc_mode", "attr-acc-mode"},
                 {"deterministic", "attr-deterministic"},
                 {"oscale", "attr-scales"},
                 {"scales", "attr-scales"},
                 {"zero_points", "attr-zero-points"},
                 {"post_ops", "attr-post-ops"}};
    problem *p = &call->problem;
    char *value = strchrnul(text, ':');
    if (*value)
        *value++ = '\0';
    const char *name = g_str_has_prefix(text, "attr-") ? text + strlen("attr-") : text;
    int row = FIND_ROW(known, name, "", NULL);
    if (row < 0 || !field_find(p->driver->fields, known[row].field, "", NULL)) {
        mark_unsupported(call, text, "");
        return;
    }

    g_autofree char *scale = NULL, *respelled = NULL;
    if (same_word(name, "oscale")) {
        const char *tensor = output_scale_tensor(p->driver);
        /* Its mask refers to dst, where 2 names the output channels. */
        bool is_per_oc = *value == '2' && strcmp(tensor, "wei") == 0;
        value = scale = g_strconcat(tensor, ":", is_per_oc ? "per_oc" : value, NULL);
    }
    bool is_scale = strcmp(known[row].field, "attr-scales") == 0;
    if (is_scale || same_word(name, "zero_points"))
        value = respelled = quantizers_of(value, is_scale, call);
    else if (same_word(name, "post_ops"))
        value = respelled = post_ops_of(value, call);
    if (!problem_set(p, known[row].field, value, NULL))
        mark_unsupported(call, known[row].field, value);
}

void read_attributes(const char *text, logged_call *call) {
    bool quoted = false;
    for (const char *start = text, *c = text; *start; c++) {
        quoted ^= *c == '\'';
        if (*c && (quoted || !strchr(" ;", *c)))
            continue;
        g_autofree char *attribute = g_strndup(start, (size_t)(c - start));
        if (*attribute)
            read_attribute(attribute, call);
        start = *c ? c + 1 : c;
    }
}
