/* Picks the commands out of pasted text, and drops the rest of benchdnn's output. */
#include "harness/input/benchdnn/tokens.h"

#include <string.h>

/* A result, whatever a log has put before it; or the program's name, after a prompt. */
#define BEFORE_A_COMMAND                                                                           \
    "^(?:[^#]*?(?<number>\\d+):[A-Z_]+\\b[^#]*__REPRO:|\\s*__REPRO:|"                              \
    "\\s*(?:\\$\\s+)?(?:[^-#\\s]\\S*/|/)?benchdnn(?=\\s|$))"

/* The other lines that benchdnn prints. A line that fits none is an error, and so is never lost. */
#define OTHER_OUTPUT                                                                               \
    "^[^#]*(?:\\btests:\\d+ passed:|\\btotal(?: perf)?: |\\] "                                     \
    "exp_f32:|\\[COMPARE_STATS\\])|^[=|\\[]|"                                                      \
    "^(?:run|create|Error|ERROR|Warning|WARNING|Note|Output template|Template entries|"            \
    "oneDNN implementation): |^(?:perf|benchdnn_summary|onednn_verbose|dnnl_verbose),|"            \
    "^\\(\\.\\.\\. \\d+ more cases"

/* Each command stands alone, so the options that outlast a change of driver must not. */
#define NEW_COMMAND "--engine= --cpu-isa-hints= --global-impl= --global-skip-impl= "

char *problems_in_transcript(const char *text) {
    if (!strstr(text, "__REPRO:") && !strstr(text, "benchdnn"))
        return g_strdup(text);
    g_autoptr(GRegex) command = g_regex_new(BEFORE_A_COMMAND, 0, 0, NULL);
    g_autoptr(GRegex) other_output = g_regex_new(OTHER_OUTPUT, 0, 0, NULL);
    g_autoptr(GHashTable) results = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_auto(GStrv) lines = g_strsplit(text, "\n", -1);
    GString *out = g_string_new("");
    bool goes_on = false;
    for (char **line = lines; *line; line++, g_string_append_c(out, '\n')) {
        g_autoptr(GMatchInfo) match = NULL;
        bool is_command = g_regex_match(command, *line, 0, &match);
        /* In a shell, a backslash after a space joins no words, as it does in a batch file. */
        goes_on = (is_command || goes_on) && g_str_has_suffix(*line, " \\");
        if (goes_on)
            *strrchr(*line, '\\') = ' ';
        if (!is_command) {
            if (**line == '-' || !g_regex_match(other_output, *line, 0, NULL))
                g_string_append(out, *line);
            continue;
        }
        int end;
        g_match_info_fetch_pos(match, 0, NULL, &end);
        /* The summary at the end repeats the failed cases, under their numbers. */
        g_autofree char *number = g_match_info_fetch_named(match, "number");
        if (!number || !*number ||
            g_hash_table_add(results, g_strconcat(number, *line + end, NULL)))
            g_string_append(g_string_append(out, NEW_COMMAND), *line + end);
    }
    return g_string_free(out, false);
}
