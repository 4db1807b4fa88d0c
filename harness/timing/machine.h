/* Facts about the machine that timings depend on: cores, caches, bandwidth, load and memory.
 *
 * Only the supervisor may call these. Some use hwloc, whose plugins would load libstdc++ into a
 * worker before oneDNN does, and that breaks newer oneDNN builds. */
#pragma once

#include <glib.h>
#include <stddef.h>

/* Writes an OMP_PLACES value that pins each thread to a CPU that this process may use. Threads
 * share a core only when every core has one. The value is "" if there are more threads than
 * CPUs. */
void machine_places(int threads, char *places, size_t size);

/* The total size of the last-level caches of this process's CPUs, or NAN if it is unknown. */
double machine_cache_bytes(void);

/* The GB/s, read plus written, of a memcpy that is too large for the caches; or NAN. It takes a few
 * tenths of a second, and leaves no thread running. */
double machine_copy_gbps(int threads);

/* Warns on standard error if timings with that many threads will be noisy. Call it while no worker
 * runs, since a worker would count as load. */
void machine_warn(int threads);

/* The time of this process's CPUs, and the part of it that went to other work than its own and that
 * of its workers. Read it while no worker exists, as a worker's time counts once it has ended. */
typedef struct {
    double all, others;
} cpu_ticks;
cpu_ticks cpu_ticks_now(void);
double others_pct_since(cpu_ticks before);

/* How many CPUs' worth of time the cgroups of a process allow it, or INFINITY. `memberships` is the
 * path of /proc/self/cgroup, and `root` is where the hierarchies are mounted. */
double cgroup_cpu_quota(const char *memberships, const char *root);

/* The bytes that a new process could use now: the smallest of the machine's available memory, what
 * its cgroups have left, and its limit on address space. */
double available_memory(void);

/* A cgroup's memory limit minus its usage, or INFINITY. The page cache counts as free, since the
 * kernel can reclaim it. */
double cgroup_memory_left(const char *folder);

/* The lines of a file such as /proc/stat, or no lines if it cannot be read. */
GStrv read_kernel_file(const char *folder, const char *name);
