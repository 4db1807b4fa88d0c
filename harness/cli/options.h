/* The options that several commands share: the target, and the selection of problems. */
#pragma once

#include "harness/problem/list.h"
#include "harness/run/target.h"

/* These two tables fill a target_options. */
extern const field library_fields[]; /* --onednn, --backend */
extern const field target_fields[];  /* --timeout, --isa, --threads, --strict, --known-issues */

typedef struct {
    int64_t index, count;
} shard;

typedef struct {
    const char *logs, *match, *rerun;
    shard shard;
} selection_options;

extern const field selection_fields[];

/* Reads the problems of --log and of the words (see harness/input/benchdnn/words.h), and narrows
 * them by --rerun, --match and --shard. */
problem_list *select_problems(const selection_options *options, char **words, GError **error);

/* For --rerun: adds each problem that failed in the report once, after the earlier problems that
 * its repro names. */
bool read_failures(const char *path, problem_list *list, GError **error);

/* For --rerun: options such as "--isa=avx2" that select the failures' library, ISAs, threads and
 * seed again. It also sets the environment variables that they ran with, unless those are set
 * already. */
GStrv restore_settings(const char *path, GError **error);
