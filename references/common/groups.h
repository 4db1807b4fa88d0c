/* A grouping sorts the elements of a tensor into equal groups: those that are reduced to one
 * result, or that share one broadcast value. A table has an entry for each group. */
#pragma once

#include "qbench/backend.h"

typedef struct {
    int64_t count;   /* of groups */
    int64_t members; /* of each */
    /* Neighbouring dims of one kind are merged into an axis. Its step is what each index adds to
     * the group's number, and is 0 along the members of a group. */
    int rank;
    int64_t extents[QB_MAX_RANK], steps[QB_MAX_RANK];
} grouping;

/* The elements of a group differ only in the dims that are 1 in `kept`. Groups are numbered in
 * row-major order. */
grouping make_grouping(int rank, const int64_t *dims, const int64_t *kept);

/* These two are for plain loops. An index counts elements in row-major order. */
int64_t group_of(const grouping *g, int64_t index);
int64_t index_of_member(const grouping *g, int64_t group, int64_t member);

enum { MAX_RUN_ELEMENTS = 512 };

/* Successive elements, split into runs. Each run lies in one group if `is_within_groups`, and else
 * has one element of each of some successive groups. */
typedef struct {
    bool is_within_groups;
    int count;
    int lengths[MAX_RUN_ELEMENTS];
    int64_t groups[MAX_RUN_ELEMENTS]; /* of each run's first element */
} group_runs;

void find_runs(const grouping *g, int64_t first, int count, group_runs *runs);

/* Gives each element the entry of its group. */
void spread_groups(const group_runs *runs, const double *table, double *values);

/* Folds each element into the entry of its group, by QB_ADD, QB_MUL, QB_MIN or QB_MAX. */
void fold_groups(const group_runs *runs, qb_binary op, const double *values, double *table);
