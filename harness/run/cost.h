/* Estimates the time and memory that problems need, from their plans and without running them. */
#pragma once

#include "harness/problem/list.h"

typedef struct {
    double bytes;            /* the most that one call of any problem reads and writes */
    int workers;             /* how many workers the cores and the available memory allow */
    bool is_short_of_memory; /* there is no room for a second worker */
} resource_needs;

/* Fills `needs`. Fails, and names the problem, if one is too large for the memory at hand. */
bool check_resources(const problem_list *list, resource_needs *needs, GError **error);

/* Splits the list into shards of about equal cost, and keeps only the problems of `shard`, in their
 * order. Shards count from 1. */
void keep_shard(problem_list *list, int shard, int shards);
