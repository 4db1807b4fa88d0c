/* Errors travel up as a GError; only main() ends the process. */
#pragma once

#include <glib.h>
#include <stdbool.h>

typedef enum {
    EXIT_HOLDS = 0,
    EXIT_WRONG = 1,
    EXIT_BAD_INPUT = 2,
    EXIT_NOTHING_RAN = 3,
    EXIT_SLOWER = 4,
    EXIT_UNDECIDED = 5,
    EXIT_SIGNALLED = 128 /* plus the signal's number */
} exit_code;

void error_set(GError **error, const char *format, ...) G_GNUC_PRINTF(2, 3);

/* Both are false, for `return fail(error, ...)`. fail_within() puts a place before the cause. */
#define fail(error, ...) (error_set(error, __VA_ARGS__), false)
#define fail_within(error, ...) (g_prefix_error(error, __VA_ARGS__), false)

/* NULL if none is near enough to be what was meant. */
const char *nearest_name(const char *word, const GPtrArray *names);

/* "unknown KIND 'WORD'", with the nearest of `names` if one is near, and else with all of them. */
bool fail_unknown(GError **error, const char *kind, const char *word, const GPtrArray *names);
