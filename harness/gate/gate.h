/* The one rule for the exit code of run, merge, ab, compare and sweep. See docs/gate.md. */
#pragma once

#include "harness/base/field.h"
#include "harness/gate/comparison.h"

typedef enum {
    GATE_OF_A_RUN,
    GATE_ON_A_BASELINE, /* a run that accepts what was wrong before; times are not compared */
    GATE_OF_TWO_SIDES
} gate_kind;

/* Why too little was shown. */
typedef enum {
    UNDECIDED_UNORDERED,
    UNDECIDED_ROWS_DELETED,
    UNDECIDED_UNCHECKED,
    UNDECIDED_UNTIMED,
    UNDECIDED_BASE_FAILED,
    UNDECIDED_UNLIKE,
    UNDECIDED_DISTURBED,
    UNDECIDED_SLOWDOWN,
    UNDECIDED_UNJUDGED,
    UNDECIDED_LOGGED_CALL,
    UNDECIDED_IDLE_DRIVER,
    UNDECIDED_COUNT
} undecided_reason;

/* The ratio of times that must be ruled out: 1.25, unless the user's threshold is higher. */
static inline double slowdown_limit(double threshold_pct) {
    return 1 + fmax(threshold_pct, 25) / 100;
}

static inline bool rules_out(const comparison *c, double limit) {
    return c->ratio_high <= limit && !(c->mean_ratio_high > limit);
}

typedef struct {
    gate_kind kind;
    const char *allow;           /* see allow.h */
    double limit;                /* of two sides: from slowdown_limit() */
    const char *slowdown_remedy; /* of two sides: how to narrow an interval */
} gate_options;

typedef struct gate gate;

gate *gate_new(gate_options options);
void gate_free(gate *g);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(gate, gate_free)

/* Compares the rows by their statuses; one may be NULL. A row that known issues explain first gets
 * its final status, `known` or wrong, so write it only afterwards. */
comparison gate_compare(const gate *g, result *base, result *new);

/* Judges one row. In a run, the comparison has no base. `cause` gets the likely cause of a failure.
 */
effect gate_add(gate *g, const comparison *c, GString *cause);

/* For what only the caller knows. */
effect gate_undecided(gate *g, undecided_reason d);

exit_code gate_code(const gate *g);

/* The last line: the verdict, what was shown on what, what was left out, and what to do. */
void gate_print(const gate *g, bool complete, GString *out);

/* A table of that one option. Its value is a const char *: the words, joined by commas. */
extern const field allow_fields[];
