#pragma once

/* The bytes that a new process could use now: the least of what the machine has available, what its
 * cgroups have left, and its limit on address space. */
double memory_at_hand(void);

/* What one cgroup allows, less what it holds and cannot give back; or INFINITY. */
double cgroup_memory_left(const char *folder);
