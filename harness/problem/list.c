/* Adding to a list of problems, and the ids of its entries. */
#include "harness/problem/list.h"

#include "harness/base/hash.h"
#include "harness/problem/driver.h"

problem_list *list_new(void) {
    problem_list *list = g_new(problem_list, 1);
    *list = (problem_list){g_array_new(false, false, sizeof(listed_problem)),
                           g_string_chunk_new(1 << 16), g_hash_table_new(g_str_hash, g_str_equal),
                           .log = NO_LOG_FACTS};
    return list;
}

void list_free(problem_list *list) {
    g_array_unref(list->entries);
    g_string_chunk_free(list->strings);
    g_hash_table_unref(list->repeats);
    g_free(list);
}

bool check_name(const char *name, GError **error) {
    if (strlen(name) > MAX_NAME_BYTES)
        return fail(error, "name: longer than %d bytes", MAX_NAME_BYTES);
    if (!g_utf8_validate(name, -1, NULL))
        return fail(error, "name: not UTF-8");
    for (const char *c = name; *c; c = g_utf8_next_char(c))
        if (g_unichar_iscntrl(g_utf8_get_char(c)) || (g_utf8_get_char(c) | 1) == 0xffff)
            return fail(error, "name: holds a line break or another control character");
    return true;
}

bool list_add(problem_list *list, const char *text, const char *name, double calls,
              GError **error) {
    g_assert(strlen(text) < MAX_PROBLEM_TEXT);
    if (list->entries->len == MAX_PROBLEMS)
        return fail(error, "more than the limit of %d problems", MAX_PROBLEMS);
    g_autofree char *driver_name = g_strndup(text, strcspn(text, " "));
    listed_problem entry = {.driver = driver_find(driver_name, error),
                            .calls = calls,
                            .required_since = "",
                            .logged_impl = ""};
    if (!entry.driver || !check_name(name, error))
        return false;
    gpointer stored = NULL, count = NULL;
    if (!g_hash_table_lookup_extended(list->repeats, text, &stored, &count))
        stored = g_string_chunk_insert(list->strings, text);
    entry.text = stored;
    entry.name = g_string_chunk_insert_const(list->strings, name);
    entry.repeat = GPOINTER_TO_INT(count);
    g_hash_table_insert(list->repeats, stored, GINT_TO_POINTER(entry.repeat + 1));
    g_array_append_val(list->entries, entry);
    return true;
}

static listed_problem *last_of(problem_list *list) {
    return &g_array_index(list->entries, listed_problem, list->entries->len - 1);
}

void list_mark_last(problem_list *list, bool provokes, const char *required_since) {
    last_of(list)->provokes = provokes;
    last_of(list)->required_since = g_string_chunk_insert_const(list->strings, required_since);
}

void list_log_last(problem_list *list, double ms, const char *impl) {
    last_of(list)->logged_ms = ms;
    last_of(list)->logged_impl = g_string_chunk_insert_const(list->strings, impl);
}

double list_logged_ms(const problem_list *list) {
    double ms = 0;
    for (guint i = 0; i < list->entries->len; i++)
        ms += list_at(list, i)->logged_ms;
    return ms;
}

void list_keep(problem_list *list, const bool *kept) {
    guint count = 0;
    for (guint i = 0; i < list->entries->len; i++)
        if (kept[i])
            g_array_index(list->entries, listed_problem, count++) = *list_at(list, i);
    g_array_set_size(list->entries, count);
}

bool problem_validate(problem *p, GError **error) {
    if (!problem_finish(p, error))
        return false;
    plan pl;
    plan_make(&pl, p);
    return pl.state != PLAN_CONTRADICTORY || fail(error, "%s", pl.reason.text);
}

qb_text problem_id(const listed_problem *entry) {
    qb_text id;
    snprintf(id.text, sizeof id.text, "%s-%016" G_GINT64_MODIFIER "x%s%.0d", entry->driver->name,
             hash_bytes(0, entry->text, strlen(entry->text)), entry->repeat ? "-" : "",
             entry->repeat ? entry->repeat + 1 : 0);
    return id;
}
