/* One worker process: its start, its packets and its end. */
#pragma once

#include "harness/run/target.h"

#include <sys/types.h>

typedef struct {
    pid_t pid; /* 0 if there is none */
    int socket, signals;
    bool is_ready;
    activity *activity;
} process;

bool process_start(process *p, const target *t, GError **error);

/* Waits for the answer to its setup. If that is an error, the process is ended. */
bool process_handshake(process *p, const target *t, backend_info *info, GError **error);

typedef enum { PACKET_ARRIVED, PROCESS_DIED, PROCESS_STUCK, WAIT_INTERRUPTED } wait_result;

/* Sleeps for a moment unless a packet is there. Several gather meanwhile, and none has to wake the
 * supervisor. For a worker that has plenty to do. */
void process_let_outcomes_gather(const process *p);

/* The time-outs count from the start of the job in hand, in seconds. The second is for a job that
 * a known issue expects to hang. */
wait_result process_receive(process *p, void *packet, size_t size, double timeout,
                            double hang_timeout);

/* Gives it a moment to end by itself if `gently`, and else kills it. Returns its wait status, and
 * leaves its last progress in `last`, unless that is NULL. */
int process_end(process *p, bool gently, activity *last);
