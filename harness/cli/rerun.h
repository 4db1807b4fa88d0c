/* --rerun: what failed in a report, and what it failed on. */
#pragma once

#include "harness/problem/list.h"

/* Each once, and after the earlier problems that its repro names. */
bool read_failures(const char *path, problem_list *list, GError **error);

/* Words such as "--isa=avx2" that choose the library, ISAs, threads and data of the failures again.
 * The variables that they ran with are set in this process, unless it has them. */
GStrv restore_settings(const char *path, GError **error);
