/* What a program's ONEDNN_VERBOSE output says that it ran. See docs/problem-sets.md. */
#pragma once

#include "harness/input/verbose/call.h"
#include "harness/problem/list.h"

/* The calls of one problem, or of one kind of primitive. */
typedef struct {
    char *name;
    const driver *driver;
    double calls, ms;
    double imported_ms;   /* of a kind */
    uint64_t assumptions; /* of a problem: a bit for each of the log's */
    bool is_unsupported;  /* likewise: it has an attribute that qbench lacks */
    const char *impl;     /* likewise: the implementations that ran it, joined by commas */
} call_count;

typedef struct {
    GHashTable *problems, *kinds; /* counts by name: the canonical text, or the primitive */
    GHashTable *records;          /* from each distinct record to the count of its problem */
    GPtrArray *assumptions;       /* the texts of all that any call assumes */
    spelling spelling;
    int64_t verbose_lines, unread_lines, read_executions, creations;
    double unread_ms; /* of the unread lines that at least have a time */
    double ms_since_graph;
    GString *unread; /* the first few, with their places and causes */
    log_facts facts; /* those of the header */
    /* For a program that qbench ran: where its own output goes, and how long it took. */
    FILE *other_lines;
    double wall_ms;
} verbose_log;

verbose_log *verbose_log_new(void);
void verbose_log_free(verbose_log *log);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(verbose_log, verbose_log_free)

/* Adds the executions in a stream. `name` is for messages. */
bool verbose_log_read(verbose_log *log, FILE *in, const char *name, GError **error);

/* The same for a file, or for standard input if `path` is "-". It must have verbose lines. */
bool verbose_log_read_file(verbose_log *log, const char *path, GError **error);

/* The same for the output of a command, which it runs to its end. */
bool verbose_log_run(verbose_log *log, char **command, int *wait_status, GError **error);

/* In header.c. `line` is what follows "info,". */
void read_header_line(verbose_log *log, const char *line);

/* Whether the lines that could not be read are over a tenth of the calls, or of their time. */
bool verbose_log_is_unclear(const verbose_log *log);

/* Coverage, assumptions and unread lines. Each line begins with `margin`. */
void verbose_log_summary(const verbose_log *log, const char *margin, FILE *out);

/* Adds the log's facts and its problems, the heaviest first: those of one driver, or all if `only`
 * is NULL. */
bool verbose_log_list(const verbose_log *log, const driver *only, problem_list *list,
                      GError **error);

/* The same problems as a Lua set. */
void verbose_log_write(const verbose_log *log, FILE *out);
