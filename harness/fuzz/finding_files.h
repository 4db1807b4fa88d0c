/* The two files of a finding: one that repeats it, and one that tells the library's makers. */
#pragma once

#include "harness/fuzz/findings.h"
#include "harness/problem/list.h"

/* The texts of a finding's row that are not the finding's own. */
typedef struct {
    result row;
    qb_text id, cpu, date;
    char *repro;
} finding_row;

/* The row borrows from all three. */
void describe_finding(finding_row *d, const target_pool *pool, const finding *found);
static inline void finding_row_clear(finding_row *d) { g_free(d->repro); }
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(finding_row, finding_row_clear)

/* Writes FOLDER/NAME.lua and FOLDER/NAME.md. It runs the problem once more for its verbose line,
 * if it can. */
bool write_finding_files(const char *folder, const target_pool *pool, const finding *found,
                         GError **error);
