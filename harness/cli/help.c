/* Prints --help and --version, from the tables of commands and drivers. */
#include "harness/cli/command.h"

#include "harness/problem/driver.h"
#include "harness/run/library.h"

static void print_overview(const command *const *commands) {
    printf("\nCommands (qbench COMMAND --help):\n");
    for (const command *const *c = commands; *c; c++)
        printf("  %-14s %s\n", (*c)->name, (*c)->summary);
    printf("\nDrivers (qbench --driver=DRIVER --help):\n");
    for (const driver *const *d = drivers; *d; d++)
        printf("  %-14s %s\n", (*d)->name, (*d)->summary);
    printf("\nExit codes:\n"
           "  0  the problems ran, were right, and where times are compared, not much slower\n"
           "  1  a wrong result, a crash, a time-out or an error; or a problem was lost\n"
           "  2  bad usage, input or environment, or a report that could not be written\n"
           "  3  nothing ran\n"
           "  4  the results are right, but slower than the base\n"
           "  5  undecided: nothing was wrong or slower, but too little was shown\n");
}

static void print_driver(const driver *d) {
    printf("Usage: qbench --driver=%s [--FIELD=VALUE...] SIZES...\n\n%s.\n", d->name, d->summary);
    if (d->alias)
        printf("Also called %s.\n", d->alias);
    printf("\nFields, which are the keys in Lua too. Commas part alternatives.\n");
    fields_help(d->fields, stdout);
}

bool print_help(const command *const *commands, const command *c, char **arguments,
                GError **error) {
    for (char **word = arguments; *word && c == &run_command; word++) {
        bool is_flag = g_str_has_prefix(*word, "--driver=");
        const driver *d = is_flag ? driver_find(strchr(*word, '=') + 1, error)
                                  : driver_find(*word + strspn(*word, "-"), NULL);
        if (d)
            print_driver(d);
        if (d || is_flag)
            return d;
    }
    printf("Usage: qbench %s %s\n\n%c%s.\n\nOptions:\n", c == &run_command ? "[run]" : c->name,
           c->usage, g_ascii_toupper(*c->summary), c->summary + 1);
    if (c->takes_problems && c != &fuzz_command && c != &sweep_command)
        printf(
            "  --driver=DRIVER\n        whose fields and sizes follow; with a Lua file, it selects "
            "that driver's problems\n  --batch=FILE\n        a Lua problem set (*.lua), or else a "
            "benchdnn batch file; may be repeated\n  --name=TEXT\n        the name of a problem "
            "that flags give\n  --benchdnn=2|3\n        the version whose spelling a batch file "
            "has\n");
    for (const option_group *group = c->groups; group && group->fields; group++)
        fields_help(group->fields, stdout);
    if (c == &run_command)
        print_overview(commands);
    return true;
}

void print_version(void) {
    printf("qbench %s (backend interface %d)\n", QBENCH_VERSION, QB_BACKEND_VERSION);
    g_auto(GStrv) libraries = known_libraries();
    for (char **path = libraries; *path; path++) {
        g_autoptr(GError) error = NULL;
        g_autofree char *version = library_version(*path, &error);
        if (version)
            printf("oneDNN %s: %s%s\n", version, *path, path == libraries ? " (default)" : "");
        else
            printf("cannot load: %s\n", error->message);
    }
    if (!*libraries)
        printf("no oneDNN library was found; install libdnnl-dev, or give --onednn=PREFIX\n");
}
