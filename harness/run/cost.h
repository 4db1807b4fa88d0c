/* What problems will take, worked out from their plans alone. */
#pragma once

#include "harness/problem/list.h"

typedef struct {
    double bytes;            /* the most that one call moves */
    int workers;             /* that the cores and the memory at hand suffice for */
    bool is_short_of_memory; /* the memory suffices for only one */
} resource_needs;

/* Refuses by name a problem that needs more memory than there is. */
bool check_resources(const problem_list *list, resource_needs *needs, GError **error);

/* Keeps the problems of one shard, from 1, in their order. */
void keep_shard(problem_list *list, int shard, int shards);
