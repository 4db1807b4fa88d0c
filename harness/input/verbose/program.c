/* Runs a program with oneDNN's logging on, and reads the log as it is written. */
#include "harness/input/verbose/log.h"

#include "harness/base/clock.h"

#include <signal.h>
#include <sys/wait.h>

/* qbench ignores this signal, and a child would inherit that. GLib restores SIGPIPE by itself. */
static void restore_signals(gpointer unused) {
    (void)unused;
    signal(SIGXFSZ, SIG_DFL);
}

bool verbose_log_run(verbose_log *log, char **command, int *wait_status, GError **error) {
    /* Versions before 2.5 read only the second name. */
    g_auto(GStrv) environment = g_environ_setenv(
        g_environ_setenv(g_get_environ(), "ONEDNN_VERBOSE", "1", true), "DNNL_VERBOSE", "1", true);
    GPid child;
    int output;
    int64_t started = now_ns();
    if (!g_spawn_async_with_pipes(NULL, command, environment,
                                  G_SPAWN_SEARCH_PATH | G_SPAWN_DO_NOT_REAP_CHILD |
                                      G_SPAWN_CHILD_INHERITS_STDIN,
                                  restore_signals, NULL, &child, NULL, &output, NULL, error))
        return false;
    /* Ctrl-C then ends only the program, such as a server, and what it has logged is kept. */
    void (*on_interrupt)(int) = signal(SIGINT, SIG_IGN);
    FILE *in = fdopen(output, "rb");
    log->other_lines = stderr;
    bool ok = verbose_log_read(log, in, *command, error);
    fclose(in);
    waitpid(child, wait_status, 0);
    signal(SIGINT, on_interrupt);
    log->wall_ms = (double)(now_ns() - started) / NS_PER_MS;
    return ok;
}
