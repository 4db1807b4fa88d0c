/* The fpmath attribute, to and from text. */
#include "harness/problem/attributes.h"

static const char *const modes[] = {"strict", "bf16", "f16", "tf32", "any"};

static bool fpmath_parse(const field *f, const char *text, void *value, GError **error) {
    g_auto(GStrv) parts = g_strsplit(text, ":", 2);
    int mode = FIND_ROW(modes, parts[0] ? parts[0] : "", "mode", error);
    fpmath *result = value;
    *result = (fpmath){(qb_fpmath)MAX(mode, 0), false};
    return mode >= 0 && (!parts[0] || !parts[1] ||
                         boolean_value.parse(f, parts[1], &result->on_integers, error));
}

static void fpmath_print(const field *f, const void *value, int rank, GString *out) {
    (void)f, (void)rank;
    const fpmath *setting = value;
    g_string_append_printf(out, "%s%s", modes[setting->mode], setting->on_integers ? ":true" : "");
}

const value_type fpmath_value = {"strict|bf16|f16|tf32|any[:true]", sizeof(fpmath), fpmath_parse,
                                 .print = fpmath_print};
