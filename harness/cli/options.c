/* The tables of the shared options, and the selection of problems. */
#include "harness/cli/options.h"

#include "harness/base/hash.h"
#include "harness/input/benchdnn/tokens.h"
#include "harness/input/benchdnn/words.h"
#include "harness/input/verbose/log.h"
#include "harness/run/cost.h"

static bool shard_parse(const field *f, const char *text, void *value, GError **error) {
    shard *s = value;
    g_auto(GStrv) parts = split(text, "/");
    if (g_strv_length(parts) != 2)
        return fail(error, "'%.80s' is not I/N, such as 2/4", text);
    return parse_integer(parts[1], 1, (int64_t)f->max, &s->count, error) &&
           parse_integer(parts[0], 1, s->count, &s->index, error);
}

static const value_type shard_value = {"I/N", sizeof(shard), .parse = shard_parse};

const field library_fields[] = {
    {"onednn", &text_value, offsetof(target_options, onednn), "",
     "an install prefix, a library file or a version (default: the newest known at build time)"},
    {"backend", &text_value, offsetof(target_options, backend), "onednn",
     "onednn, native, or the path of your own module"},
    {0}};

/* --timeout is first, so that a command with another default can skip it with `target_fields +
 * 1`. */
const field target_fields[] = {
    {"timeout", &positive_value, offsetof(target_options, timeout), NULL,
     "the seconds that one problem may take (default: 120, and more for a large problem on a "
     "reference implementation)",
     .max = 1e6},
    {"isa", &text_value, offsetof(target_options, isa), "",
     "caps such as avx2, joined by commas, or all (default: the best that the CPU has)"},
    {"threads", &text_value, offsetof(target_options, threads), "",
     "thread counts, joined by commas (default: OMP_NUM_THREADS, or all cores)"},
    {"strict", &boolean_value, offsetof(target_options, strict), "false", "excuse no known issue"},
    {"known-issues", &repeatable_value, offsetof(target_options, known_issues), "",
     "a file of your own known issues; may be repeated"},
    {0}};

const field selection_fields[] = {
    {"log", &repeatable_value, offsetof(selection_options, logs), "",
     "a ONEDNN_VERBOSE log, whose calls are the problems; may be repeated", .min = 1},
    {"match", &free_text_value, offsetof(selection_options, match), "",
     "keep the problems whose text, name or id matches this regular expression"},
    {"rerun", &text_value, offsetof(selection_options, rerun), "",
     "run what failed in this report again, on its library, ISAs and threads unless they are "
     "given"},
    {"shard", &shard_value, offsetof(selection_options, shard), "1/1",
     "keep part I of N parts of like cost", .max = 1000},
    {0}};

static bool keep_matches(problem_list *list, const char *pattern, GError **error) {
    if (!*pattern || list->entries->len == 0)
        return true;
    g_autoptr(GRegex) regex = g_regex_new(pattern, 0, 0, error);
    if (!regex)
        return fail_within(error, "match: ");
    g_autofree bool *kept = g_new(bool, list->entries->len);
    for (size_t i = 0; i < list->entries->len; i++) {
        const listed_problem *entry = list_at(list, i);
        kept[i] = g_regex_match(regex, entry->text, 0, NULL) ||
                  g_regex_match(regex, entry->name, 0, NULL) ||
                  g_regex_match(regex, problem_id(entry).text, 0, NULL);
    }
    list_keep(list, kept);
    return true;
}

static bool read_logs(const char *paths, const driver *only, problem_list *list, GError **error) {
    g_autoptr(verbose_log) log = verbose_log_new();
    g_auto(GStrv) each = g_strsplit(paths, "\n", -1);
    for (char **path = each; *path; path++)
        if (!verbose_log_read_file(log, *path, error))
            return fail_within(error, "--log: ");
    verbose_log_summary(log, "", stderr);
    return verbose_log_list(log, only, list, error);
}

/* A --driver without sizes or files selects among the problems of the logs. */
static bool read_sources(const char *logs, char **words, problem_list *list, GError **error) {
    if (!*logs)
        return read_words(words, list, error);
    g_auto(GStrv) joined = join_option_values(words);
    const char *name = g_strv_length(joined) == 1 ? option_value(*joined, "driver") : NULL;
    const driver *only = name ? driver_find(name, error) : NULL;
    return (name ? only != NULL : !*words || read_words(words, list, error)) &&
           read_logs(logs, only, list, error);
}

static bool read_problems(const selection_options *options, char **words, problem_list *list,
                          GError **error) {
    if (!*options->rerun)
        return read_sources(options->logs, words, list, error);
    if (!*words && !*options->logs)
        return read_failures(options->rerun, list, error);
    g_autoptr(problem_list) failures = list_new();
    if (!read_failures(options->rerun, failures, error) ||
        !read_sources(options->logs, words, list, error))
        return false;
    g_autofree bool *kept = g_new(bool, list->entries->len + 1);
    for (size_t i = 0; i < list->entries->len; i++) {
        listed_problem *entry = &g_array_index(list->entries, listed_problem, i);
        kept[i] = g_hash_table_contains(failures->repeats, entry->text);
        entry->logged_ms = 0;
    }
    /* The question is now about the failures, and not about the whole of a logged program. */
    list->log = NO_LOG_FACTS;
    list_keep(list, kept);
    return true;
}

problem_list *select_problems(const selection_options *options, char **words, GError **error) {
    g_autoptr(problem_list) list = list_new();
    if (!read_problems(options, words, list, error))
        return NULL;
    /* A Lua set may give its problems' times, and no total. */
    double read_ms = list_logged_ms(list);
    list->log.ms = MAX(list->log.ms, (float)read_ms);
    if (!keep_matches(list, options->match, error))
        return NULL;
    for (size_t i = 0; i < list->entries->len; i++)
        list->fingerprint += hash_bytes(0, list_at(list, i)->text, strlen(list_at(list, i)->text));
    double all_shards_ms = list_logged_ms(list);
    log_fact_add(&list->log.left_out, all_shards_ms < read_ms ? "what --match left out" : "");
    keep_shard(list, (int)options->shard.index, (int)options->shard.count);
    if (all_shards_ms > 0)
        list->other_shards_pct = 100 * (all_shards_ms - list_logged_ms(list)) / list->log.ms;
    return g_steal_pointer(&list);
}
