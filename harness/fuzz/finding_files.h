/* The two files of a finding: a Lua file that repeats it, and a bug report in Markdown. */
#pragma once

#include "harness/fuzz/fuzz.h"
#include "harness/problem/list.h"

/* A finding as a row of a report, with the storage for the texts that the finding lacks. */
typedef struct {
    result row;
    qb_text id, cpu, date;
    char *repro, *reason;
    char *base_repro; /* "" without a base */
} finding_row;

/* The row borrows texts from all three arguments. */
void describe_finding(finding_row *d, const campaign *c, const finding *found);
void finding_row_clear(finding_row *d);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(finding_row, finding_row_clear)

/* The backend, version and file of one side of --base. */
char *describe_side(const target_pool *pool);

/* Writes FOLDER/NAME.lua and FOLDER/NAME.md. If it can, it runs the problem once more, to get its
 * ONEDNN_VERBOSE line. */
bool write_finding_files(const char *folder, const campaign *c, const finding *found,
                         GError **error);
