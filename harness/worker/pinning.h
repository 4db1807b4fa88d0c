/* The CPUs that a timed worker's threads are pinned to, which OMP_PLACES lists one for a thread. */
#pragma once

#include "harness/base/error.h"

#include <sched.h>

typedef struct {
    int count; /* 0 if the worker is not pinned; the functions below then do nothing */
    int cpus[CPU_SETSIZE];
} pinning;

void pinning_read(pinning *p);

/* Lets the calling thread run on all the CPUs, and by default the threads that are started later.
 *
 * libgomp pins the main thread as soon as it is loaded. Any other threading runtime would take that
 * one CPU for the whole machine, so this must precede its start. */
void pinning_widen(const pinning *p);

/* Pins the calling thread as thread `index` of a team. */
void pinning_apply(const pinning *p, int index);

/* Fails unless each thread of OpenMP is pinned to its own CPU. */
bool pinning_check_team(const pinning *p, GError **error);

/* Fails if enough threads for a team are all confined to the main thread's CPU. That reveals a
 * runtime that the worker cannot reach, such as one that is linked statically. */
bool pinning_check_others(const pinning *p, GError **error);
