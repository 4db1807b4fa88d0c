/* One worker process at the level of system calls: spawning it, receiving packets and ending it. */
#pragma once

#include "harness/run/target.h"

#include <sys/types.h>

typedef struct {
    pid_t pid;           /* 0 if there is none */
    int socket, signals; /* `signals` is a signalfd for interrupts */
    bool is_ready;       /* it has answered its setup */
    activity *activity;
} process;

bool process_start(process *p, const target *t, GError **error);

/* Waits for the worker's answer to its setup. If that is an error, it ends the process. */
bool process_handshake(process *p, const target *t, backend_info *info, GError **error);

typedef enum { PACKET_ARRIVED, PROCESS_DIED, PROCESS_STUCK, WAIT_INTERRUPTED } wait_result;

/* Sleeps for a moment unless a packet is waiting. Several outcomes gather meanwhile, so that the
 * worker need not wake the supervisor for each. Use it when the worker has many jobs queued. */
void process_let_outcomes_gather(const process *p);

/* The seconds that the worker's current job may take. */
double job_timeout(const target *t, const activity *current);

/* Waits for a packet. The time-out counts from the start of the worker's current job. */
wait_result process_receive(process *p, void *packet, size_t size, const target *t);

/* Kills the process; if `gently`, it first gets a few seconds to exit by itself. Returns its wait
 * status, and copies its activity page to `last`, unless that is NULL. */
int process_end(process *p, bool gently, activity *last);
