/* Known issues: entries that each describe a real defect of a library, narrowly, so that its
 * failures can be told from new ones. See docs/known-issues.md. */
#pragma once

#include "harness/check/judge.h"
#include "harness/known/crash_cause.h"

typedef struct known_issues known_issues;

/* Loads the files, and keeps the entries that apply to this backend and version. The first file is
 * the shipped one, and the others are the user's own. */
known_issues *known_load(char **paths, const qb_identity *identity, int threads, GError **error);
void known_free(known_issues *k);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(known_issues, known_free)

/* If no shipped entry names the library's version, the nearest release whose entries are used
 * instead. Otherwise "". */
qb_text known_judged_as(const known_issues *k);

/* The ids of all entries, including those that do not apply. The array borrows the strings. */
GPtrArray *known_ids(const known_issues *k);

/* For --strict: from now on no entry excuses anything. Only entries that name a hang are still
 * tested, so that known_expects() can warn of them. */
void known_set_strict(known_issues *k);

/* Finds the entries that match a problem. Call it with an `impl` of "" before the kernel is
 * created, and again with the implementation's name. The plan must stay valid until the next
 * call. */
void known_begin(known_issues *k, const plan *pl, const char *impl);

/* Whether a matching entry names that symptom. */
bool known_expects(const known_issues *k, symptom kind);

/* A filter that asks the matching entries about each fault, and records which of them excused
 * one. */
known_issue_filter known_filter(known_issues *k);

/* The ids, joined by commas, of the entries that match the problem, that excused a fault, and that
 * did so on ordinary data. */
qb_text known_matched(const known_issues *k);
qb_text known_hit(const known_issues *k);
qb_text known_hit_ordinary(const known_issues *k); /* see EXPLAINED_ORDINARY */

/* Appends a line "ID: REASON" for each entry that excused a fault, and a line for each Lua error in
 * an entry. */
void known_explain(const known_issues *k, GString *out);

/* "ID: REASON" of the first matching entry that would explain a crash of that cause, or a hang;
 * else "". */
qb_text known_crash_excuse(known_issues *k, crash_cause cause, bool *is_own);
qb_text known_hang_excuse(const known_issues *k, bool *is_own);

/* Appends a paragraph for each entry that applies, and returns their number. */
int known_list(const known_issues *k, GString *out);
