/* Reads the text that chooses a fault. */
#include "fault.h"

#include "harness/base/text.h"

#define FAULT_NAME(name) #name,
static const char *const fault_names[] = {FAULTS(FAULT_NAME)};

/* In the order of qb_role, and of qb_range. */
static const char *const role_names[] = {
    "src",      "weights",      "dst",        "bias",       "diff_src",    "diff_weights",
    "diff_dst", "diff_bias",    "operand",    "scales",     "zero_points", "compensation",
    "range",    "output_range", "condition",  "mean",       "variance",    "scale",
    "shift",    "diff_scale",   "diff_shift", "input_scale"};
static const char *const range_names[] = {"src", "src1", "weights", "bias", "sum", "dst"};

static bool parse_tensor(const char *text, fault *f, GError **error) {
    g_auto(GStrv) parts = split(text, ":");
    const char *index = parts[1];
    f->role = FIND_ROW(role_names, parts[0], "tensor", error);
    if (f->role < 0 || !index)
        return f->role >= 0;
    if (g_ascii_isdigit(*index))
        f->index = (int)g_ascii_strtoll(index, NULL, 10);
    else if (f->role == QB_RANGE)
        f->index = FIND_ROW(range_names, index, "range", error);
    else
        f->index = FIND_ROW(role_names, index, "tensor", error);
    return f->index >= 0;
}

bool parse_fault(const char *text, fault *f, GError **error) {
    g_auto(GStrv) words = split(text && *text ? text : "none", " ");
    int kind = FIND_ROW(fault_names, words[0], "fault", error);
    if (kind < 0)
        return false;
    *f = (fault){(fault_kind)kind, ANY, ANY};
    for (char **word = words + 1; *word; word++)
        if (!g_ascii_isalpha(**word))
            f->n = g_ascii_strtod(*word, NULL);
        else if (kind == FAULT_set_parameter || kind == FAULT_drop_parameter)
            g_strlcpy(f->name.text, *word, sizeof f->name.text);
        else if (!parse_tensor(*word, f, error))
            return false;
    return true;
}
