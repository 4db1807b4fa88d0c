/* Finds the executions among the lines of a log, and counts them. */
#include "harness/input/verbose/log.h"

#include <errno.h>

enum { MAX_LINE_BYTES = 1 << 16, MAX_KINDS = 200, UNREAD_SHOWN = 10 };

static void count_free(void *t) {
    g_free(((call_count *)t)->name);
    g_free(t);
}

verbose_log *verbose_log_new(void) {
    verbose_log *log = g_new(verbose_log, 1);
    *log = (verbose_log){g_hash_table_new_full(g_str_hash, g_str_equal, NULL, count_free),
                         g_hash_table_new_full(g_str_hash, g_str_equal, NULL, count_free),
                         g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL),
                         g_ptr_array_new(),
                         .unread = g_string_new(""),
                         .facts = NO_LOG_FACTS};
    return log;
}

void verbose_log_free(verbose_log *log) {
    g_hash_table_unref(log->problems);
    g_hash_table_unref(log->kinds);
    g_hash_table_unref(log->records);
    g_ptr_array_unref(log->assumptions);
    g_string_free(log->unread, true);
    g_free(log);
}

static const driver *driver_of_primitive(const char *name) {
    for (const driver *const *d = drivers; *d; d++)
        if ((*d)->syntax->log_names && has_word((*d)->syntax->log_names, name))
            return *d;
    return driver_find(name, NULL);
}

static call_count *count_of(GHashTable *table, const char *name) {
    call_count *t = g_hash_table_lookup(table, name);
    if (!t) {
        t = g_new0(call_count, 1);
        t->name = g_strdup(name);
        t->driver = driver_of_primitive(name);
        t->impl = "";
        g_hash_table_insert(table, t->name, t);
    }
    return t;
}

static call_count *problem_of(verbose_log *log, const char *record, const driver *d,
                              GError **error) {
    call_count *t = g_hash_table_lookup(log->records, record);
    if (t)
        return t;
    logged_call call;
    call.spelling = log->spelling;
    call.all_assumptions = log->assumptions;
    if (!read_record(record, d, &call, error))
        return NULL;
    g_autoptr(GString) text = g_string_new("");
    problem_print(&call.problem, text);
    t = count_of(log->problems, text->str);
    t->driver = d;
    t->is_unsupported = *call.problem.unhonoured;
    t->assumptions |= call.assumptions;
    if (strcmp(call.impl.text, "undef") != 0 && check_name(call.impl.text, NULL))
        log_fact_add(&t->impl, call.impl.text);
    g_hash_table_insert(log->records, g_strdup(record), t);
    return t;
}

/* oneDNN prints numbers in the program's locale, so a field may hold a decimal comma. Only the
 * number of fields tells that it does: "64,3" is a size and a time. */
static void restore_decimal_points(char *record) {
    static const char *const fractions[] = {
        /* Within attributes or details, unless a number follows; the time; the last detail. */
        ":-?\\d+\\K,(?=\\d+(e[-+]\\d+)?([ :+;']|,\\D))", ",\\d+\\K,(?=\\d+(e[-+]\\d+)?\\s*$)",
        ":-?\\d+\\K,(?=\\d+(e[-+]\\d+)?,[^,]+,[^,]+$)"};
    int extra = -RECORD_FIELDS;
    for (const char *c = record; *c; c++)
        extra += *c == ',';
    for (size_t i = 0; extra > 0 && i < G_N_ELEMENTS(fractions); i++) {
        g_autoptr(GRegex) fraction = g_regex_new(fractions[i], G_REGEX_RAW, 0, NULL);
        g_autoptr(GMatchInfo) match = NULL;
        g_regex_match(fraction, record, 0, &match);
        for (int at; extra > 0 && g_match_info_fetch_pos(match, 0, &at, NULL); extra--) {
            record[at] = '.';
            g_match_info_next(match, NULL);
        }
    }
}

/* A graph's line follows those of the primitives inside it, whose time must not count twice. */
static void add_graph(verbose_log *log, double ms) {
    call_count *kind = count_of(log->kinds, "graph");
    kind->calls++;
    kind->ms += MAX(ms - log->ms_since_graph, 0);
    log->ms_since_graph = 0;
}

/* The record is ENGINE,PRIMITIVE,...,MILLISECONDS. `component` is the part of oneDNN that ran it.
 */
static bool add_execution(verbose_log *log, const char *component, char *record, GError **error) {
    restore_decimal_points(record);
    char *first = strchr(record, ','), *last = strrchr(record, ','), *end;
    if (!first || (!g_str_has_prefix(record, "cpu") && !g_str_has_prefix(record, "gpu")))
        return fail(error, "it names no engine; logs of 0.x are not read");
    if (strstr(record, "_verbose,"))
        return fail(error, "two lines are run together");
    double ms = g_ascii_strtod(last + 1, &end);
    if (end == last + 1 || end[strspn(end, " \t")] || !(ms >= 0 && ms < 1e12))
        return fail(error, "it does not end in a time");
    if (strcmp(component, "graph") == 0) {
        add_graph(log, ms);
        return true;
    }
    log->ms_since_graph += ms;
    char name[32];
    size_t length = strspn(first + 1, G_CSET_a_2_z G_CSET_DIGITS "_");
    if (length == 0 || length >= sizeof name || first[length + 1] != ',')
        return fail(error, "it names no primitive");
    g_strlcpy(name, first + 1, length + 1);
    if (strcmp(component, "primitive") != 0)
        g_strlcpy(name, component, sizeof name);
    bool is_listed = g_hash_table_size(log->kinds) < MAX_KINDS || driver_of_primitive(name) ||
                     g_hash_table_contains(log->kinds, name);
    call_count *kind = count_of(log->kinds, is_listed ? name : "others");
    kind->calls++;
    kind->ms += ms;
    if (!kind->driver)
        return true;
    *last = '\0';
    call_count *t = problem_of(log, record, kind->driver, error);
    *last = ',';
    if (!t) {
        log->unread_ms += ms;
        return false;
    }
    t->calls++;
    t->ms += ms;
    kind->imported_ms += t->is_unsupported ? 0 : ms;
    return true;
}

static bool take(char **c, const char *prefix) {
    bool found = g_str_has_prefix(*c, prefix);
    *c += found ? strlen(prefix) : 0;
    return found;
}

/* What follows the marker: [vN,][TIMESTAMP,][COMPONENT,]OPERATION,... */
static bool add_line(verbose_log *log, char *c, GError **error) {
    if (c[0] == 'v' && g_ascii_isdigit(c[1]) && c[2] == ',')
        c += 3;
    if (g_ascii_isdigit(*c))
        c += strspn(c, G_CSET_DIGITS ".,");
    char component[16] = "primitive";
    size_t length = strspn(c, G_CSET_a_2_z);
    if (length < sizeof component &&
        (g_str_has_prefix(c + length, ",exec") || g_str_has_prefix(c + length, ",create"))) {
        g_strlcpy(component, c, length + 1);
        c += length + 1;
    }
    log->creations += g_str_has_prefix(c, "create");
    if (take(&c, "exec,") || take(&c, "exec:external,")) {
        bool is_read = add_execution(log, component, c, error);
        log->read_executions += is_read;
        return is_read;
    }
    if (take(&c, "info,"))
        read_header_line(log, c);
    return true;
}

/* Whether a line names its operation. One that does not was cut short, and may have been a call. */
static bool is_whole(const char *c) {
    static const char *const words[] = {"info,", "exec", "create", "error", "warn", "debuginfo"};
    for (size_t i = 0; i < G_N_ELEMENTS(words); i++)
        if (strstr(c, words[i]))
            return true;
    return false;
}

static void note_unread(verbose_log *log, const char *name, int64_t number, const char *line,
                        const char *cause) {
    if (log->unread_lines++ >= UNREAD_SHOWN)
        return;
    g_autofree char *shown =
        g_strdup_printf("%s:%" G_GINT64_FORMAT ": %s: %.300s", name, number, cause, line);
    g_autofree char *valid = g_utf8_make_valid(shown, -1);
    for (const char *c = valid; *c; c++)
        g_string_append_c(log->unread, g_ascii_iscntrl(*c) ? '?' : *c);
    g_string_append_c(log->unread, '\n');
}

/* False if it is no verbose line. */
static bool read_line(verbose_log *log, char *line, const char *name, int64_t number) {
    /* The markers are onednn_verbose, dnnl_verbose and mkldnn_verbose. */
    char *marker = strstr(line, "dnn_verbose,");
    if (!marker && !(marker = strstr(line, "dnnl_verbose,")))
        return false;
    log->verbose_lines++;
    char *rest = strchr(marker, ',') + 1;
    g_autoptr(GError) error = NULL;
    if (!add_line(log, rest, &error))
        note_unread(log, name, number, line, error->message);
    else if (!is_whole(rest))
        note_unread(log, name, number, line, "it names no operation");
    return true;
}

bool verbose_log_read(verbose_log *log, FILE *in, const char *name, GError **error) {
    g_autofree char *line = g_malloc(MAX_LINE_BYTES + 1);
    int64_t number = 1;
    log->spelling = SPELLING_UNKNOWN;
    /* The program's own output may be anything: binary, or a progress bar that never ends its line.
     */
    for (int c = 0, length = 0; c != EOF;) {
        c = getc_unlocked(in);
        bool ends = c == '\n' || c == '\r' || c == EOF;
        if (c && !ends)
            line[length++] = (char)c;
        if (!ends && length < MAX_LINE_BYTES)
            continue;
        line[length] = '\0';
        if (!read_line(log, line, name, number) && log->other_lines)
            fprintf(log->other_lines, "%s%s", line, c == '\n' ? "\n" : c == '\r' ? "\r" : "");
        length = 0;
        number += c == '\n';
        if (g_hash_table_size(log->records) > MAX_PROBLEMS)
            return fail(error, "%s:%" G_GINT64_FORMAT ": more than the limit of %d distinct calls",
                        name, number, MAX_PROBLEMS);
    }
    return !ferror(in) || fail(error, "%s: %s", name, g_strerror(errno));
}

bool verbose_log_read_file(verbose_log *log, const char *path, GError **error) {
    bool is_stdin = strcmp(path, "-") == 0;
    const char *name = is_stdin ? "standard input" : path;
    FILE *in = is_stdin ? stdin : fopen(path, "rbe");
    if (!in)
        return fail(error, "%s: %s", path, g_strerror(errno));
    int64_t earlier_lines = log->verbose_lines;
    bool ok = verbose_log_read(log, in, name, error);
    if (!is_stdin)
        fclose(in);
    if (ok && log->verbose_lines == earlier_lines)
        return fail(error,
                    "%s has no verbose lines. Run the program with ONEDNN_VERBOSE=1 and keep its "
                    "standard output; or, for a benchdnn batch file, give --driver",
                    name);
    return ok;
}
