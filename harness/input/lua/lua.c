/* Reads the problems that a Lua file emits, and prints a problem as Lua. */
#include "harness/input/lua/lua.h"

#include "harness/input/lua/annotations.h"
#include "harness/input/lua/sandbox.h"
#include "harness/problem/driver.h"

#include <math.h>
#include <string.h>

static bool parse_amount(const char *key, const char *text, double *amount, GError **error) {
    char *end;
    *amount = strtod(text, &end);
    return (end != text && !*end && isfinite(*amount) && *amount >= 0) ||
           fail(error, "%s: '%.80s' is not a count", key, text);
}

static bool set_key(problem *p, listed_problem *entry, const char *key, char *value,
                    GError **error) {
    if (strcmp(key, "name") == 0)
        return check_name(entry->name = value, error);
    if (strcmp(key, "logged-impl") == 0)
        return check_name(entry->logged_impl = value, error) ||
               fail_within(error, "logged_impl's ");
    if (strcmp(key, "calls") == 0)
        return parse_amount(key, value, &entry->calls, error);
    if (strcmp(key, "logged-ms") == 0)
        return parse_amount("logged_ms", value, &entry->logged_ms, error);
    return problem_set(p, key, g_strstrip(value), error);
}

/* `lines` are a problem's "key=value", and are cut up in place. */
static bool set_keys(problem *p, char *lines, listed_problem *entry, GError **error) {
    g_autoptr(GPtrArray) given = g_ptr_array_new();
    for (char *value; (value = strsep(&lines, "\n"));) {
        char *key = strsep(&value, "=");
        if (g_ptr_array_find_with_equal_func(given, key, g_str_equal, NULL))
            return fail(error, "%s is given twice", key);
        g_ptr_array_add(given, key);
        if (!set_key(p, entry, key, value, error))
            return false;
    }
    return true;
}

/* Another driver's problem is still checked, so that a file is either good or bad. */
static bool add_problem(char *lines, const driver *only, problem_list *list, GError **error) {
    problem p;
    listed_problem entry = {.name = "", .logged_impl = ""};
    problem_init(&p, driver_find(strsep(&lines, "\n"), NULL));
    if (!set_keys(&p, lines, &entry, error) || !problem_validate(&p, error))
        return false;
    if (only && only != p.driver)
        return true;
    g_autoptr(GString) text = g_string_sized_new(256);
    problem_print(&p, text);
    if (!list_add(list, text->str, entry.name, entry.calls, error))
        return false;
    list_log_last(list, entry.logged_ms, entry.logged_impl);
    return true;
}

static bool add_log_facts(char *lines, problem_list *list, GError **error) {
    log_facts facts = NO_LOG_FACTS;
    for (char *value; *(value = strsep(&lines, "\n"));) {
        const field *f = field_find(log_fields, strsep(&value, "="), "key", error);
        if (!f || !field_set(f, &facts, value, error))
            return false;
    }
    log_facts_join(&list->log, &facts);
    return true;
}

static int define_functions(lua_State *lua) {
    define_annotations(lua);
    return define_problem_calls(lua);
}

bool read_lua(const char *path, const driver *only, problem_list *list, GError **error) {
    g_autoptr(GString) emitted = sandbox_run(path, define_functions, error);
    if (!emitted)
        return false;
    g_autoptr(GArray) annotations = annotations_new();
    const char *where = path;
    for (char *text = emitted->str, *next; text < emitted->str + emitted->len; text = next) {
        next = text + strlen(text) + 1;
        guint count = list->entries->len;
        if (*text == CALL_MARK)
            where = text + 1;
        else if (!(*text == ANNOTATION_MARK ? annotations_add(annotations, where, text, error)
                   : *text == LOG_MARK      ? add_log_facts(text + 1, list, error)
                                            : add_problem(text, only, list, error)))
            return fail_within(error, "%s: ", where);
        if (list->entries->len > count)
            annotations_apply(annotations, where, list);
    }
    return true;
}

static void print_string(GString *out, const char *text) {
    g_string_append_c(out, '"');
    for (const char *c = text; *c; c++) {
        if (*c == '"' || *c == '\\')
            g_string_append_c(out, '\\');
        g_string_append_c(out, *c);
    }
    g_string_append_c(out, '"');
}

static void print_key(GString *out, const driver *d, char *flag) {
    char *key = strsep(&flag, "=") + strlen("--");
    const value_type *type = field_find(d->fields, key, "key", NULL)->type;
    g_string_append_printf(out, ", %s = ", g_strdelimit(key, "-", '_'));
    /* To Lua, -0 is the integer 0. */
    if (type == &boolean_value || type == &integer_value ||
        (type == &float_value && strcmp(flag, "-0") != 0))
        g_string_append(out, flag);
    else
        print_string(out, flag);
}

void print_lua(GString *out, const listed_problem *entry) {
    g_auto(GStrv) words = g_strsplit(entry->text, " ", -1);
    guint last = g_strv_length(words) - 1;
    g_string_append_printf(out, "%s { ", g_strdelimit(words[0], "-", '_'));
    if (*entry->name) {
        print_string(g_string_append(out, "name = "), entry->name);
        g_string_append(out, ", ");
    }
    print_string(g_string_append(out, "dims = "), words[last]);
    for (guint i = 1; i < last; i++)
        print_key(out, entry->driver, words[i]);
    if (entry->logged_ms > 0) {
        g_string_append_printf(out, ", logged_ms = %g", entry->logged_ms);
        if (*entry->logged_impl)
            print_string(g_string_append(out, ", logged_impl = "), entry->logged_impl);
    }
    if (entry->calls > 0)
        g_string_append_printf(out, ", calls = %.17g", entry->calls);
    g_string_append(out, " }\n");
}

void print_lua_log_facts(GString *out, const log_facts *facts) {
    if (facts->ms == 0)
        return;
    g_string_append_printf(out, "logged { ms = %g", facts->ms);
    for (const field *f = log_fields; f->name; f++) {
        const char *text =
            f->type == &free_text_value ? G_STRUCT_MEMBER(const char *, facts, f->offset) : "";
        g_autofree char *key = g_strdelimit(g_strdup(f->name), "-", '_');
        if (*text) {
            g_string_append_printf(out, ", %s = ", key);
            print_string(out, text);
        }
    }
    g_string_append(out, " }\n");
}
