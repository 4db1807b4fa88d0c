/* Measures how much of its CPU a timed thread lost to other work over a stretch of time: to other
 * processes, and in a virtual machine to the host. */
#pragma once

#include <glib.h>

/* Linux's counters of lost time, as they stood at one moment. */
typedef struct load_reading load_reading;

/* `proc` is where procfs is mounted. */
load_reading *load_read(const char *proc);
void load_reading_free(load_reading *r);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(load_reading, load_reading_free)

/* The percentage that was lost of the `ns` between two readings, or NAN if Linux does not count it.
 * It is that of the thread and the CPU that lost most, since the others wait for those. */
double load_between(const load_reading *before, const load_reading *after, double ns);
