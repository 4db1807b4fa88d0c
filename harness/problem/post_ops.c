/* Post-ops and the names of their algorithms, to and from text. */
#include "harness/problem/attributes.h"

#include "references/common/algorithms.h"
#include "references/common/types.h"

const char *const post_op_names[QB_POST_PRELU + 1] = {"sum", "eltwise", "binary", "prelu"};

const char *const binary_names[QB_SELECT + 2] = {"add", "sub", "mul", "div", "min", "max",   "eq",
                                                 "ne",  "lt",  "le",  "gt",  "ge",  "select"};

static const char *without_prefix(const char *name, const char *prefix) {
    return g_ascii_strncasecmp(name, prefix, strlen(prefix)) == 0 ? name + strlen(prefix) : name;
}

static bool algorithm_parse(const field *f, const char *text, void *value, GError **error) {
    (void)f;
    int index = FIND_ROW(algorithm_names, without_prefix(text, "eltwise_"), "algorithm", error);
    *(qb_algorithm *)value = (qb_algorithm)MAX(index, 0);
    return index >= 0;
}

static void algorithm_print(const field *f, const void *value, int rank, GString *out) {
    (void)f, (void)rank;
    g_string_append(out, algorithm_names[*(const qb_algorithm *)value]);
}

static bool fail_unknown_post_op(const char *name, GError **error) {
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    g_ptr_array_add(names, (gpointer)post_op_names[QB_POST_SUM]);
    g_ptr_array_add(names, (gpointer)post_op_names[QB_POST_PRELU]);
    for (int i = 0; i < ALGORITHM_COUNT; i++)
        g_ptr_array_add(names, (gpointer)algorithm_names[i]);
    for (int i = 0; binary_names[i]; i++)
        g_ptr_array_add(names, (gpointer)binary_names[i]);
    return fail_unknown(error, "post-op", name, names);
}

/* Each of these moves `*next` past the parts that it takes. */

static bool parse_sum(char ***next, qb_post_op *op, GError **error) {
    int64_t zero_point = 0;
    *op = (qb_post_op){.kind = QB_POST_SUM, .scale = 1};
    bool ok = (!**next || parse_float(*(*next)++, &op->scale, error)) &&
              (!**next || parse_integer(*(*next)++, INT32_MIN, INT32_MAX, &zero_point, error)) &&
              (!**next || parse_data_type(*(*next)++, &op->type, error));
    op->zero_point = (int32_t)zero_point;
    return ok;
}

static bool parse_function(char ***next, qb_function *f, GError **error) {
    return (!**next || parse_float(*(*next)++, &f->alpha, error)) &&
           (!**next || parse_float(*(*next)++, &f->beta, error));
}

static bool parse_operand(char ***next, post_op *entry, GError **error) {
    bool is_binary = entry->op.kind == QB_POST_BINARY;
    if (is_binary && **next && !parse_data_type(*(*next)++, &entry->operand_type, error))
        return false;
    if (entry->operand_type == QB_NO_TYPE)
        return fail(error, "a binary post-op needs its operand's type, as in add:f32");
    return (!**next || parse_policy(*(*next)++, &entry->mask, error)) &&
           (!**next || !is_binary || parse_tag(*(*next)++, &entry->layout, error));
}

static bool parse_post_op(const char *text, post_op *entry, GError **error) {
    g_auto(GStrv) parts = split(text, ":");
    if (!parts[0])
        return fail(error, "an entry is empty");
    char **next = parts + 1;
    int binary = FIND_ROW(binary_names, without_prefix(parts[0], "binary_"), "", NULL);
    *entry = (post_op){.layout = {"any"}};
    bool ok;
    if (same_word(parts[0], post_op_names[QB_POST_SUM])) {
        ok = parse_sum(&next, &entry->op, error);
    } else if (same_word(parts[0], post_op_names[QB_POST_PRELU])) {
        entry->op.kind = QB_POST_PRELU;
        entry->operand_type = QB_F32;
        ok = parse_operand(&next, entry, error);
    } else if (binary >= 0) {
        entry->op = (qb_post_op){.kind = QB_POST_BINARY, .binary = (qb_binary)binary};
        ok = parse_operand(&next, entry, error);
    } else if (algorithm_parse(NULL, parts[0], &entry->op.function.algorithm, NULL)) {
        entry->op.kind = QB_POST_ELTWISE;
        ok = parse_function(&next, &entry->op.function, error);
    } else {
        ok = fail_unknown_post_op(parts[0], error);
    }
    return ok && (!*next || fail(error, "'%.80s' has too many parts", text));
}

static bool post_ops_parse(const field *f, const char *text, void *value, GError **error) {
    (void)f;
    post_op_list *list = value;
    list->count = 0;
    g_auto(GStrv) entries = split_entries(text);
    for (char **entry = entries; *entry; entry++) {
        if (list->count == MAX_POST_OPS)
            return fail(error, "more than %d post-ops", MAX_POST_OPS);
        if (!parse_post_op(*entry, &list->items[list->count++], error))
            return false;
    }
    return true;
}

static void print_sum(GString *out, const qb_post_op *op) {
    g_string_append(out, post_op_names[QB_POST_SUM]);
    if (op->scale != 1 || op->zero_point || op->type)
        print_float(g_string_append_c(out, ':'), op->scale);
    if (op->zero_point || op->type)
        g_string_append_printf(out, ":%d", op->zero_point);
    if (op->type)
        g_string_append_printf(out, ":%s", types[op->type].name);
}

static void print_function(GString *out, qb_function f) {
    g_string_append(out, algorithm_names[f.algorithm]);
    if (f.alpha != 0 || f.beta != 0)
        print_float(g_string_append_c(out, ':'), f.alpha);
    if (f.beta != 0)
        print_float(g_string_append_c(out, ':'), f.beta);
}

static void print_operand(GString *out, const post_op *entry, int rank) {
    if (entry->op.kind == QB_POST_PRELU)
        g_string_append(out, post_op_names[QB_POST_PRELU]);
    else
        g_string_append_printf(out, "%s:%s", binary_names[entry->op.binary],
                               types[entry->operand_type].name);
    bool has_layout = strcmp(entry->layout.text, "any") != 0;
    int every_dim = (1 << rank) - 1;
    if (entry->mask || has_layout)
        print_policy(g_string_append_c(out, ':'),
                     entry->mask == every_dim ? EVERY_DIM : entry->mask);
    if (has_layout)
        print_tag(g_string_append_c(out, ':'), &entry->layout, rank);
}

static void post_ops_print(const field *f, const void *value, int rank, GString *out) {
    (void)f;
    const post_op_list *list = value;
    for (const post_op *entry = list->items; entry < list->items + list->count; entry++) {
        if (entry > list->items)
            g_string_append_c(out, '+');
        if (entry->op.kind == QB_POST_SUM)
            print_sum(out, &entry->op);
        else if (entry->op.kind == QB_POST_ELTWISE)
            print_function(out, entry->op.function);
        else
            print_operand(out, entry, rank);
    }
}

const value_type algorithm_value = {"ALGORITHM", sizeof(qb_algorithm), algorithm_parse,
                                    .print = algorithm_print};
const value_type post_ops_value = {
    "POST_OP+POST_OP...", sizeof(post_op_list), post_ops_parse, post_ops_print, '+', NULL};
