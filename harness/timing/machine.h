/* What timings need to know of the machine. For the supervisor alone: hwloc must stay out of the
 * worker, where its plugins would load libstdc++ before oneDNN does. */
#pragma once

#include <glib.h>
#include <stddef.h>

/* An OMP_PLACES value that pins each thread to a CPU that this process may use, and to a core of
 * its own while there are any. It is "" if there are more threads than CPUs. */
void machine_places(int threads, char *places, size_t size);

/* All of the last-level caches that this process's CPUs have, or NAN. */
double machine_cache_bytes(void);

/* GB/s read plus written by a plain copy beyond the caches, or NAN. It takes a few tenths of a
 * second, and its threads are gone when it returns. */
double machine_copy_gbps(int threads);

/* Says on standard error if timings with that many threads will suffer. Call it while no worker
 * runs. */
void machine_warn(int threads);

/* The CPUs' worth of time that a process's cgroups allow it, or INFINITY. `memberships` is the path
 * of /proc/self/cgroup, and `root` is where the hierarchies are mounted. */
double cgroup_cpu_quota(const char *memberships, const char *root);

/* The bytes that a new process could use now: the least of what the machine has available, what its
 * cgroups have left, and its limit on address space. */
double available_memory(void);

/* What one cgroup allows, less what it holds and cannot give back; or INFINITY. */
double cgroup_memory_left(const char *folder);

/* The lines of one of the kernel's files; none if it is not there. */
GStrv read_kernel_file(const char *folder, const char *name);

/* The least that `limit_of` gives for the folder of any cgroup that holds a process. `memberships`
 * is the path of its list of them, /proc/self/cgroup, and `root` is where they are mounted. */
double min_cgroup_limit(const char *memberships, const char *root,
                        double (*limit_of)(const char *folder));
