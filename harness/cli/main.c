/* The program qbench: finds the command, parses its options and runs it. */
#include "harness/cli/arguments.h"
#include "harness/cli/command.h"
#include "harness/problem/driver.h"
#include "harness/run/interrupt.h"
#include "harness/run/target.h"

#include <errno.h>
#include <fcntl.h>
#include <unistd.h>

/* NULL if the first word is no command. It may then begin a problem, as in `qbench DRIVER 8x64`;
 * any other plain word is an error. */
static const command *find_command(const command *const *commands, const char *word,
                                   GError **error) {
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    for (; word && *commands; commands++) {
        if (same_word(word, (*commands)->name))
            return *commands;
        g_ptr_array_add(names, (gpointer)(*commands)->name);
    }
    if (word && !word[strspn(word, G_CSET_a_2_z G_CSET_A_2_Z)] && !driver_find(word, NULL))
        fail_unknown(error, "command", word, names);
    return NULL;
}

/* What follows "--" is another program's command. */
static bool is_given(char **argv, const char *option) {
    while (*argv && strcmp(*argv, "--") != 0 && strcmp(*argv, option) != 0)
        argv++;
    return g_strcmp0(*argv, option) == 0;
}

static exit_code dispatch(char **argv, GError **error) {
    static const command *const commands[] = {&run_command,
                                              &import_command,
                                              &ab_command,
                                              &compare_command,
                                              &history_command,
                                              &merge_command,
                                              &report_command,
                                              &fuzz_command,
                                              &sweep_command,
                                              &known_command,
                                              NULL};
    bool wants_help = *argv && same_word(*argv, "help");
    argv += wants_help;
    const command *named = find_command(commands, *argv, error), *c = named ? named : &run_command;
    if (*error)
        return EXIT_BAD_INPUT;
    argv += named != NULL;
    if (wants_help || is_given(argv, "--help") || is_given(argv, "-h"))
        return print_help(commands, c, argv, error) ? EXIT_HOLDS : EXIT_BAD_INPUT;
    if (is_given(argv, "--version")) {
        print_version();
        return EXIT_HOLDS;
    }
    g_auto(arguments) a;
    bool is_parsed = arguments_parse(&a, c, argv, error);
    if (c->begin)
        c->begin(a.options);
    if (!is_parsed || !check_output_paths(c, &a, error))
        return EXIT_BAD_INPUT;
    exit_code code = c->run(a.options, (char **)a.words->pdata, error);
    suggest_option(c, error);
    return code;
}

int main(int argc, char **argv) {
    (void)argc;
    /* If a standard stream is closed, a file or socket opened later would get its descriptor. */
    for (int fd = STDIN_FILENO; fd <= STDERR_FILENO; fd++)
        if (fcntl(fd, F_GETFD) < 0)
            open("/dev/null", O_RDWR);
    /* A closed pipe or a limit on file size then makes a write fail instead of killing the process,
     * so the reports still get closed. */
    signal(SIGPIPE, SIG_IGN);
    signal(SIGXFSZ, SIG_IGN);
    signal(SIGCHLD, SIG_DFL);
    /* Called for its side effect on the CPU affinity. */
    usable_cpus();
    g_autoptr(GError) error = NULL;
    exit_code code = dispatch(argv + 1, &error);
    /* Only a full disk is an error here. A reader that has closed the pipe, such as `head`, is
     * not. */
    if (!error && (fflush(stdout) != 0 || ferror(stdout)) && errno == ENOSPC)
        error_set(&error, "standard output: %s", g_strerror(errno));
    if (error)
        fprintf(stderr, "qbench: %s\n", error->message);
    if (interrupt_pending())
        return EXIT_SIGNALLED + interrupt_pending();
    return (int)(error ? EXIT_BAD_INPUT : code);
}
