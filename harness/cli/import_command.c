/* `qbench import`: turns a verbose log, a program's calls or a benchdnn file into a Lua set. */
#include "harness/cli/command.h"
#include "harness/input/benchdnn/words.h"
#include "harness/input/lua/lua.h"
#include "harness/input/verbose/log.h"

#include <errno.h>
#include <unistd.h>

static bool is_option(const char *word) { return word[0] == '-' && word[1]; }

static bool import_batch(char **words, exit_code *code, GError **error) {
    g_autoptr(GPtrArray) respelled = g_ptr_array_new_with_free_func(g_free);
    g_auto(GStrv) arguments = join_option_values(words);
    bool has_file = false;
    for (char **word = arguments; *word; word++) {
        const char *path = strcmp(*word, "-") == 0 ? "/dev/stdin" : *word;
        has_file |= !is_option(*word) || g_str_has_prefix(*word, "--batch=");
        g_ptr_array_add(respelled, g_strconcat(is_option(*word) ? "" : "--batch=", path, NULL));
    }
    if (!has_file)
        return fail(error, "name the benchdnn batch file; a verbose log takes no options");
    g_ptr_array_add(respelled, NULL);
    g_autoptr(problem_list) list = list_new();
    if (!read_words((char **)respelled->pdata, list, error))
        return false;
    g_autoptr(GString) call = g_string_new("");
    for (guint i = 0; i < list->entries->len; i++) {
        print_lua(g_string_truncate(call, 0), list_at(list, i));
        fputs(call->str, stdout);
    }
    fprintf(stderr, "Problems imported: %u\n", list->entries->len);
    *code = list->entries->len > 0 ? EXIT_HOLDS : EXIT_NOTHING_RAN;
    return true;
}

static exit_code conclude(const verbose_log *log) {
    if (log->read_executions + log->unread_lines == 0)
        fprintf(stderr,
                "NOTHING IMPORTED: the log shows no execution%s. Run the program with "
                "ONEDNN_VERBOSE=1, or add profile_exec to its value.\n",
                log->creations > 0 ? ", only the creation of primitives" : "");
    else if (g_hash_table_size(log->problems) == 0)
        fputs("NOTHING IMPORTED: no line that could be read is of a primitive that qbench has.\n",
              stderr);
    else if (verbose_log_is_unclear(log))
        fputs("UNDECIDED: over a tenth of the log could not be read, so the set may not stand for "
              "the program. If lines are run together, give each process a log of its own.\n",
              stderr);
    return g_hash_table_size(log->problems) == 0 ? EXIT_NOTHING_RAN
           : verbose_log_is_unclear(log)         ? EXIT_UNDECIDED
                                                 : EXIT_HOLDS;
}

static exit_code write_set(const verbose_log *log) {
    verbose_log_write(log, stdout);
    if (!isatty(STDOUT_FILENO))
        verbose_log_summary(log, "", stderr);
    return conclude(log);
}

static bool import_logs(char **paths, exit_code *code, GError **error) {
    if (!*paths && isatty(STDIN_FILENO))
        return fail(error, "name a verbose log, pipe one in, or give -- and a command");
    g_autoptr(verbose_log) log = verbose_log_new();
    for (char **path = *paths ? paths : (char *[]){"-", NULL}; *path; path++)
        if (!verbose_log_read_file(log, *path, error))
            return false;
    *code = write_set(log);
    return true;
}

static bool import_program(char **words, exit_code *code, GError **error) {
    if (strcmp(*words, "--") != 0 || !words[1])
        return fail(error, "to run a program, give only -- and its command");
    g_autoptr(verbose_log) log = verbose_log_new();
    g_autoptr(GError) failure = NULL;
    int wait_status;
    if (!verbose_log_run(log, words + 1, &wait_status, error))
        return false;
    g_spawn_check_wait_status(wait_status, &failure);
    if (log->verbose_lines == 0)
        return fail(error, "%s logged nothing: %s", words[1],
                    failure ? failure->message
                            : "it did not call oneDNN, or its standard output goes elsewhere");
    *code = write_set(log);
    if (failure && *code == EXIT_HOLDS) {
        fprintf(stderr, "UNDECIDED: the set may lack calls, since the program failed: %s.\n",
                failure->message);
        *code = EXIT_UNDECIDED;
    }
    return true;
}

static exit_code run_import(const void *options, char **words, GError **error) {
    (void)options;
    bool has_options = false, has_command = g_strv_contains((const char *const *)words, "--");
    for (char **word = words; *word; word++)
        has_options |= is_option(*word);
    exit_code code = EXIT_BAD_INPUT;
    if ((has_command   ? import_program
         : has_options ? import_batch
                       : import_logs)(words, &code, error) &&
        (fflush(stdout) != 0 || ferror(stdout)) && errno != EPIPE)
        error_set(error, "standard output: %s", g_strerror(errno));
    return code;
}

const command import_command = {
    .name = "import",
    .usage = "[LOG...] | -- COMMAND... | --driver=DRIVER [--benchdnn=2|3] BATCH_FILE...",
    .summary =
        "turn a verbose log, a program's calls or a benchdnn file into Lua, on standard output",
    .takes_problems = true,
    .run = run_import};
