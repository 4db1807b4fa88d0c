/* The plain value types, lists of them, and what is done with a table of fields. */
#include "harness/base/field.h"

#include <string.h>

static bool boolean_parse(const field *f, const char *text, void *value, GError **error) {
    (void)f;
    static const char *const words[] = {"false", "true", "0", "1"};
    int index = FIND_ROW(words, text, "truth value", error);
    *(bool *)value = index % 2 == 1;
    return index >= 0;
}

static void boolean_print(const field *f, const void *value, int rank, GString *out) {
    (void)f, (void)rank;
    g_string_append(out, *(const bool *)value ? "true" : "false");
}

static bool integer_parse(const field *f, const char *text, void *value, GError **error) {
    return parse_integer(text, (int64_t)f->min, f->max > 0 ? (int64_t)f->max : INT64_MAX, value,
                         error);
}

static void integer_print(const field *f, const void *value, int rank, GString *out) {
    (void)f, (void)rank;
    g_string_append_printf(out, "%" G_GINT64_FORMAT, *(const int64_t *)value);
}

static bool float_parse(const field *f, const char *text, void *value, GError **error) {
    (void)f;
    return parse_float(text, value, error);
}

static void float_print(const field *f, const void *value, int rank, GString *out) {
    (void)f, (void)rank;
    print_float(out, *(const float *)value);
}

static bool positive_parse(const field *f, const char *text, void *value, GError **error) {
    if (!parse_float(text, value, error))
        return false;
    float x = *(float *)value;
    return (x > 0 && x <= f->max) ||
           fail(error, "%.80s is out of range; give more than 0 and at most %g", text, f->max);
}

static bool choice_parse(const field *f, const char *text, void *value, GError **error) {
    int index = find_row(f->choices, sizeof *f->choices, SIZE_MAX, text, "value", error);
    *(int *)value = MAX(index, 0);
    return index >= 0;
}

static void choice_print(const field *f, const void *value, int rank, GString *out) {
    (void)rank;
    g_string_append(out, f->choices[*(const int *)value]);
}

static bool word_parse(const field *f, const char *text, void *value, GError **error) {
    (void)f;
    if (text[strspn(text, G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "_-+:.")])
        return fail(error, "'%.80s' may hold only letters, digits and _-+:.", text);
    return g_strlcpy(value, text, WORD_SIZE) < WORD_SIZE ||
           fail(error, "longer than %d characters", WORD_SIZE - 1);
}

static void word_print(const field *f, const void *value, int rank, GString *out) {
    (void)f, (void)rank;
    g_string_append(out, value);
}

static bool text_parse(const field *f, const char *text, void *value, GError **error) {
    (void)f, (void)error;
    *(const char **)value = text;
    return true;
}

static bool repeatable_parse(const field *f, const char *text, void *value, GError **error) {
    (void)f, (void)error;
    const char **lines = value;
    g_autofree char *longer =
        *lines && **lines ? g_strjoin("\n", *lines, text, NULL) : g_strdup(text);
    *lines = g_intern_string(longer);
    return true;
}

const value_type boolean_value = {"true|false", sizeof(bool), boolean_parse,
                                  .print = boolean_print};
const value_type integer_value = {"N", sizeof(int64_t), integer_parse, .print = integer_print};
const value_type float_value = {"X", sizeof(float), float_parse, .print = float_print};
const value_type positive_value = {"X", sizeof(float), positive_parse, .print = float_print};
const value_type choice_value = {"WORD", sizeof(int), choice_parse, .print = choice_print};
const value_type word_value = {"WORD", WORD_SIZE, word_parse, .print = word_print};
const value_type free_text_value = {"TEXT", sizeof(char *), .parse = text_parse};
const value_type repeatable_value = {"TEXT", sizeof(char *), .parse = repeatable_parse,
                                     .is_repeatable = true};
const value_type output_value = {"FILE", sizeof(char *), .parse = text_parse};
const value_type text_value = {"TEXT", sizeof(char *), .parse = text_parse};

static size_t item_offset(const field *f, int64_t i) {
    return sizeof(int64_t) + (size_t)i * f->type->item->size;
}

bool list_parse(const field *f, const char *text, void *value, GError **error) {
    g_auto(GStrv) entries = split(text, ":");
    int64_t count = g_strv_length(entries);
    if (count < (int64_t)f->min || count > (int64_t)f->max)
        return fail(error, "has %d entries; give %g to %g", (int)count, f->min, f->max);
    while (f->min == 0 && count > 0 && !*entries[count - 1])
        count--;
    for (int64_t i = 0; i < count; i++)
        if (!f->type->item->parse(f, entries[i], (char *)value + item_offset(f, i), error))
            return false;
    *(int64_t *)value = count;
    return true;
}

void list_print(const field *f, const void *value, int rank, GString *out) {
    size_t start = out->len, length = 0;
    bool all_alike = f->repeats;
    for (int64_t i = 0; i < *(const int64_t *)value; i++) {
        if (i > 0)
            g_string_append_c(out, ':');
        size_t at = out->len;
        f->type->item->print(f, (const char *)value + item_offset(f, i), rank, out);
        if (i == 0)
            length = out->len - at;
        all_alike &=
            out->len - at == length && strncmp(out->str + start, out->str + at, length) == 0;
    }
    if (all_alike)
        g_string_truncate(out, start + length);
}

const field *field_find(const field *fields, const char *name, const char *kind, GError **error) {
    int index = find_row(fields, sizeof *fields, SIZE_MAX, name, kind, error);
    return index < 0 ? NULL : &fields[index];
}

bool field_set(const field *f, void *record, const char *text, GError **error) {
    return f->type->parse(f, text, (char *)record + f->offset, error) ||
           fail_within(error, "%s: ", f->name);
}

int field_rank(const field *f, const void *record, int rank) {
    return f->rank_in ? f->rank_in(record) : f->rank ? f->rank : rank;
}

void field_print(const field *f, const void *record, int rank, GString *out) {
    f->type->print(f, (const char *)record + f->offset, field_rank(f, record, rank), out);
}

void fields_set_defaults(const field *fields, void *record) {
    for (const field *f = fields; f->name; f++)
        if (f->default_text)
            field_set(f, record, f->default_text, NULL);
        else
            memset((char *)record + f->offset, 0, f->type->size);
}

void fields_help(const field *fields, FILE *out) {
    for (const field *f = fields; f->name; f++) {
        g_autofree char *choices = f->choices ? g_strjoinv("|", (GStrv)f->choices) : NULL;
        fprintf(out, "  --%s=%s\n        %s", f->name, choices ? choices : f->type->syntax,
                f->help);
        if (f->default_text && *f->default_text)
            fprintf(out, " (default: %s)", f->default_text);
        fputc('\n', out);
    }
}
