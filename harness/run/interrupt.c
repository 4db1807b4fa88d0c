/* Blocks and polls the signals that ask qbench to end. */
#include "harness/run/interrupt.h"

#include <stddef.h>

sigset_t interrupt_signals(void) {
    sigset_t set;
    sigemptyset(&set);
    sigaddset(&set, SIGINT);
    sigaddset(&set, SIGTERM);
    /* Under nohup SIGHUP is ignored. Blocking it would make it pending all the same, so it is left
     * out. */
    struct sigaction hangup;
    if (sigaction(SIGHUP, NULL, &hangup) == 0 && hangup.sa_handler != SIG_IGN)
        sigaddset(&set, SIGHUP);
    return set;
}

void interrupts_defer(void) {
    sigset_t set = interrupt_signals();
    sigprocmask(SIG_BLOCK, &set, NULL);
}

int interrupt_pending(void) {
    sigset_t pending;
    sigpending(&pending);
    return sigismember(&pending, SIGINT)    ? SIGINT
           : sigismember(&pending, SIGTERM) ? SIGTERM
           : sigismember(&pending, SIGHUP)  ? SIGHUP
                                            : 0;
}
