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

/* Each once, and after the earlier problems that its repro names. */
bool read_failures(const char *path, problem_list *list, GError **error);

/* Words such as "--isa=avx2" that choose the library, ISAs, threads and data of the failures again.
 * The variables that they ran with are set in this process, unless it has them. */
GStrv restore_settings(const char *path, GError **error);
