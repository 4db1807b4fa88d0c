/* Known issues: narrow excuses for real library defects. See docs/known-issues.md. */
#pragma once

#include "harness/check/judge.h"

typedef struct known_issues known_issues;

/* Keeps the entries of the files that apply to this backend and version. The first file is the
 * shipped one, and the others are the user's own. */
known_issues *known_load(char **paths, const qb_identity *identity, int threads, GError **error);
void known_free(known_issues *k);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(known_issues, known_free)

/* The release whose shipped entries stand in, if none names the library's own; else "". */
qb_text known_judged_as(const known_issues *k);

/* The ids of all entries, whatever they apply to. The array borrows them. */
GPtrArray *known_ids(const known_issues *k);

/* From now on they only warn, through known_expects(), and only those that name a hang. */
void known_set_strict(known_issues *k);

/* Finds the entries that fit a problem, once its kernel exists, or with an `impl` of "" before
 * that. The plan must stay until the next call. */
void known_begin(known_issues *k, const plan *pl, const char *impl);

/* Whether one of them names that symptom. */
bool known_expects(const known_issues *k, symptom kind);

/* Speaks for those entries, and notes which of them excused something. */
known_issue_filter known_filter(known_issues *k);

/* Ids joined by commas. */
qb_text known_matched(const known_issues *k);
qb_text known_hit(const known_issues *k);
qb_text known_hit_ordinary(const known_issues *k); /* see EXPLAINED_ORDINARY */

/* A line "ID: REASON" for each entry that excused something, and for an error in an entry. */
void known_explain(const known_issues *k, GString *out);

/* "ID: REASON" of an entry that expects that of this problem, or "". */
qb_text known_excuse(const known_issues *k, symptom kind, bool *is_own);

/* A paragraph for each entry that applies. Returns how many there are. */
int known_list(const known_issues *k, GString *out);
