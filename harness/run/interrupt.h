/* Orderly exit on SIGINT, SIGTERM and SIGHUP. The signals are blocked, and a pending one makes any
 * wait for a worker fail. The error travels up, each report is closed on the way, and main() exits
 * with 128 plus the signal's number. */
#pragma once

#include <signal.h>

/* Blocks the signals. Call it before the first worker or thread starts; until then there is nothing
 * to close, and a signal may simply end the process. */
void interrupts_defer(void);

/* The signal that is pending, or 0. */
int interrupt_pending(void);

sigset_t interrupt_signals(void);
