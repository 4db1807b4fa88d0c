/* A fork server, which makes crashes cheap for the fuzzer. Loading oneDNN takes as long as twenty
 * small problems, so the worker loads it once, and forks one child after another to do the jobs. */
#include "harness/worker/worker.h"

#include "harness/worker/protocol.h"

#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

static void report_crash(activity *page, int wait_status) {
    outcome o;
    explain_crash(page, wait_status, &o);
    memset(page, 0, sizeof *page);
    send(SOCKET_FD, &o, offsetof(outcome, reason) + strlen(o.reason) + 1, MSG_NOSIGNAL);
}

bool run_fork_server(activity *page, int *wait_status) {
    /* Each child would otherwise inherit the buffered output, and print it again. */
    fflush(stdout);
    for (;;) {
        *wait_status = W_EXITCODE(EXIT_BAD_INPUT, 0);
        pid_t child = fork();
        if (child <= 0 || waitpid(child, wait_status, 0) < 0)
            return child == 0;
        if (page->started_ns)
            report_crash(page, *wait_status);
        else if (*wait_status != W_EXITCODE(EXIT_WRONG, 0))
            return false;
    }
}
