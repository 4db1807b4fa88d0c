#include "harness/worker/revive.h"

#include "harness/worker/autopsy.h"

#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

static void answer_for(progress *page, int ending) {
    outcome o;
    explain_crash(page, ending, &o);
    memset(page, 0, sizeof *page);
    send(SOCKET_FD, &o, offsetof(outcome, reason) + strlen(o.reason) + 1, MSG_NOSIGNAL);
}

bool revive(progress *page, int *ending) {
    /* Or each child would print it again. */
    fflush(stdout);
    for (;;) {
        *ending = W_EXITCODE(EXIT_BAD_INPUT, 0);
        pid_t child = fork();
        if (child <= 0 || waitpid(child, ending, 0) < 0)
            return child == 0;
        if (page->started_ns)
            answer_for(page, *ending);
        else if (*ending != W_EXITCODE(EXIT_WRONG, 0))
            return false;
    }
}
