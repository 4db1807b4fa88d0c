/* The problems of a run, kept as canonical text: a parsed problem is a hundred times larger. */
#pragma once

#include "harness/problem/log_facts.h"
#include "harness/problem/plan.h"

/* The limits of the fields keep a canonical text well below MAX_PROBLEM_TEXT bytes. */
enum { MAX_PROBLEMS = 1000000, MAX_NAME_BYTES = 1000, MAX_PROBLEM_TEXT = 1 << 15 };

typedef struct {
    const driver *driver;
    const char *text;
    const char *name;
    double calls; /* how often the user's program runs it; 0 if that is not known */
    int repeat;   /* how many earlier entries have the same text */
    /* What its file says of it: that it provokes known defects on purpose, and the first release of
     * oneDNN that must not decline it, or "". */
    bool provokes;
    const char *required_since;
    /* From a log: the time of all its calls, or 0, and the implementations that ran them. */
    double logged_ms;
    const char *logged_impl;
} listed_problem;

typedef struct {
    GArray *entries; /* of listed_problem */
    GStringChunk *strings;
    GHashTable *repeats;
    uint64_t fingerprint; /* of the selected problems of all shards, whatever their order */
    log_facts log;
    double other_shards_pct; /* the share of the logged time that other shards' problems have */
} problem_list;

problem_list *list_new(void);
void list_free(problem_list *list);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(problem_list, list_free)

static inline const listed_problem *list_at(const problem_list *list, size_t i) {
    return &g_array_index(list->entries, listed_problem, i);
}

/* `text` must be canonical. */
bool list_add(problem_list *list, const char *text, const char *name, double calls, GError **error);

/* Sets `provokes` and `required_since` of the entry that was added last. */
void list_mark_last(problem_list *list, bool provokes, const char *required_since);

/* Sets `logged_ms` and `logged_impl` of the entry that was added last. */
void list_log_last(problem_list *list, double ms, const char *impl);

/* The sum of the entries' `logged_ms`. */
double list_logged_ms(const problem_list *list);

/* Drops each entry whose place in `kept` is false. */
void list_keep(problem_list *list, const bool *kept);

/* problem_finish(), and an error if its fields contradict each other. */
bool problem_validate(problem *p, GError **error);

/* A name is one line of text. */
bool check_name(const char *name, GError **error);

/* The driver's name and a hash of the text, so it depends on nothing but the problem. The second
 * listing of one problem gets "-2". */
qb_text problem_id(const listed_problem *entry);
