/* The gate: the one rule that turns results into the exit code of run, merge, ab, compare and
 * sweep. See docs/gate.md. */
#pragma once

#include "harness/base/field.h"
#include "harness/gate/comparison.h"

typedef enum {
    GATE_OF_A_RUN,
    /* A run that accepts what was wrong in --baseline; no times are compared. */
    GATE_ON_A_BASELINE,
    GATE_OF_TWO_SIDES
} gate_kind;

/* The reasons for EXIT_UNDECIDED. undecided_texts has the wording of each. */
typedef enum {
    UNDECIDED_UNORDERED,
    UNDECIDED_ROWS_DELETED,
    UNDECIDED_UNCHECKED,
    UNDECIDED_UNTIMED,
    UNDECIDED_BASE_FAILED,
    UNDECIDED_UNLIKE,
    UNDECIDED_DISTURBED,
    UNDECIDED_SLOWDOWN,
    UNDECIDED_TOTAL,
    UNDECIDED_UNJUDGED,
    UNDECIDED_LOGGED_CALL,
    UNDECIDED_COVERAGE,
    UNDECIDED_IDLE_DRIVER,
    UNDECIDED_COUNT
} undecided_reason;

/* The gate holds only if a slowdown by this ratio is ruled out. It is 1.25, unless the user's
 * threshold is higher. */
static inline double slowdown_limit(double threshold_pct) {
    return 1 + fmax(threshold_pct, 25) / 100;
}

static inline bool rules_out(const comparison *c, double limit) {
    return c->ratio_high <= limit && !(c->mean_ratio_high > limit) && !c->may_create_slowly;
}

typedef struct {
    gate_kind kind;
    const char *allow;           /* the words of --allow, joined by commas */
    double limit;                /* for two sides: from slowdown_limit() */
    const char *slowdown_remedy; /* for two sides: advice for when a slowdown is not ruled out */
    bool gates_total;            /* for two sides: a single problem's times do not count */
    double other_shards_pct;     /* see problem_list */
} gate_options;

typedef struct gate gate;

gate *gate_new(gate_options options);
void gate_free(gate *g);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(gate, gate_free)

/* Compares two rows by their statuses; one may be NULL. It first gives a row that known issues
 * explain its final status, `known` or a failure, so write the row only afterwards. */
comparison gate_compare(const gate *g, result *base, result *new);

/* Counts one row, and returns its effect on the gate. In a plain run the comparison has no base.
 * `cause` receives the likely cause of a failure. */
effect gate_add(gate *g, const comparison *c, GString *cause);

/* Counts the total of one ISA and thread count, which `example` is a row of. */
effect gate_add_total(gate *g, const total_time *total, const result *example);

/* Counts a reason to be undecided, unless --allow covers it. Callers use it for what no row
 * shows. */
effect gate_undecided(gate *g, undecided_reason d);

exit_code gate_code(const gate *g);

/* Prints a command's last line: the verdict, what was checked on what, what was left out, and what
 * to do. */
void gate_print(const gate *g, bool complete, GString *out);

/* A table with the one option --allow. Its value is a const char *: the words, joined by commas. */
extern const field allow_fields[];
