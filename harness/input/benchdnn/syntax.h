/* What benchdnn's input and verbose logs say of one driver beyond its field table. Each driver has
 * one of these, and most of its members may be left out. */
#pragma once

#include "harness/input/benchdnn/settings.h"
#include "harness/problem/driver.h"

typedef struct logged_call logged_call; /* in harness/input/verbose/call.h */

/* An option that only one major version of benchdnn takes, if its value holds this text. */
typedef struct {
    const char *option, *holding;
    spelling version;
} version_sign;

struct driver_syntax {
    /* The fields that benchdnn 3.x takes too, joined by commas, apart from the attributes. */
    const char *benchdnn_options;
    const version_sign *signs;      /* a row without an option ends them */
    const char *cfg_field;          /* the field that 2.x's --cfg sets, if it has that option */
    const char *const *defaults_2x; /* as --NAME=VALUE, where 2.x has other defaults than we do */
    bool expands_zero_scales;       /* a scale of 0 stands for each value of --def-scales */
    /* Our spelling of a value from benchdnn or a log, or NULL if it is ours already. */
    char *(*respell)(const char *option, const char *value);
    /* The same for sizes, and any name after them. `is_grouped` is for benchdnn's --grouped. */
    char *(*respell_sizes)(const char *text, bool is_grouped);
    /* The sizes as benchdnn prints them, for the patterns of its files, if that is not as we do. */
    void (*print_sizes)(const problem *p, GString *out);
    /* Changes a problem where the meaning of one benchdnn option depends on another. False if
     * benchdnn makes no problem of this combination. */
    bool (*adjust)(const settings *s, problem *p);
    /* The reverse: edits a canonical text where benchdnn would refuse or misread it. */
    void (*for_benchdnn)(GString *text);
    const char *switches; /* options of true or false, joined by commas, that only adjust() reads */

    const char *log_names; /* of the primitive, joined by commas, besides its name and alias */
    /* Sets the fields from a logged call, in place of read_as_declared(), which it may call. */
    bool (*read_log)(logged_call *call, GError **error);
};

/* The value by the driver's respell(), or else a copy. */
static inline char *respell_value(const driver *d, const char *option, const char *value) {
    char *ours = d->syntax->respell ? d->syntax->respell(option, value) : NULL;
    return ours ? ours : g_strdup(value);
}

static inline char *respell_sizes(const driver *d, const char *text, bool is_grouped) {
    char *ours = d->syntax->respell_sizes ? d->syntax->respell_sizes(text, is_grouped) : NULL;
    return ours ? ours : g_strdup(text);
}

/* For respell(): an --alg without the prefix that oneDNN's own names have, or else NULL. */
static inline char *without_algorithm_prefix(const char *option, const char *value,
                                             const char *prefix) {
    return strcmp(option, "alg") == 0 && g_str_has_prefix(value, prefix)
               ? g_strdup(value + strlen(prefix))
               : NULL;
}
