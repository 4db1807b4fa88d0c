/* `qbench known`: lists the known issues that apply to a library. */
#include "harness/cli/command.h"
#include "harness/cli/options.h"
#include "harness/known/known.h"
#include "harness/run/worker.h"

static exit_code list_known(const void *options, char **words, GError **error) {
    if (*words)
        return bad_input(error, "unexpected '%.80s'; a file is given as --known-issues=FILE",
                         *words);
    g_autoptr(GArray) targets = targets_from(options, error);
    if (!targets)
        return EXIT_BAD_INPUT;
    const target *t = &g_array_index(targets, target, 0);
    g_autoptr(worker) w = worker_start(t, error);
    if (!w)
        return EXIT_BAD_INPUT;
    const qb_identity *identity = worker_identity(w);
    g_auto(GStrv) paths = g_strsplit(t->setup.strict ? "" : t->setup.known_files, "\n", -1);
    g_autoptr(known_issues) k = known_load(paths, identity, t->setup.threads, error);
    if (!k)
        return EXIT_BAD_INPUT;
    g_autoptr(GString) list = g_string_new("");
    int count = known_list(k, list);
    qb_text judged_as = known_judged_as(k);
    printf("%s%d known issue%s for %s %s%s%s\n", list->str, count, plural(count),
           identity->name.text, identity->version.text,
           *judged_as.text ? ", which is judged as " : "", judged_as.text);
    return EXIT_HOLDS;
}

const command known_command = {
    .name = "known",
    .usage = "[--onednn=LIBRARY] [--known-issues=FILE]",
    .summary = "list the known issues that apply to a library",
    .options_size = sizeof(target_options),
    .groups = (const option_group[]){{library_fields, 0}, {target_fields, 0}, {0}},
    .run = list_known,
};
