/* Options that several commands have. */
#pragma once

#include "harness/problem/list.h"
#include "harness/run/target.h"

/* Of a target_options. */
extern const field library_fields[]; /* --onednn, --backend */
extern const field target_fields[];  /* --timeout, --isa, --threads, --strict, --known-issues */

typedef struct {
    int64_t index, count;
} shard;

typedef struct {
    const char *match, *rerun;
    shard shard;
} selection_options;

extern const field selection_fields[];

/* The problems that the words give (see harness/input/benchdnn/words.h), narrowed by the options.
 */
problem_list *select_problems(const selection_options *options, char **words, GError **error);
