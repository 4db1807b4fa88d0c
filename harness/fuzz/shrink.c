/* Shrinks a failure greedily: it takes any simpler target or problem that fails with the same
 * signature, and that the base gets right if there is one, until none does. */
#include "harness/fuzz/failure.h"
#include "harness/fuzz/kinds.h"
#include "harness/fuzz/regression.h"
#include "harness/fuzz/simplify.h"

enum { MAX_EFFORT = 2000 };

/* The usual steps can get stuck. A defect may show at only a few sizes, or only on rare values that
 * are lost when the sizes change. So a problem with a tensor of more than FEW_ELEMENTS is also
 * tried at every short size, and with other data seeds. */
enum { FEW_ELEMENTS = 200, MAX_SHORT_SIZE = 64, OTHER_SEEDS = 48 };

typedef struct {
    target_pool *pool, *base;
    failure *best;
    GHashTable *tried;
    guint next_step;
    int64_t effort;
    GError *error;
} search;

static bool may_go_on(const search *s) { return !s->error && s->effort < MAX_EFFORT; }

static char *key_of(const trial *t) {
    return g_strdup_printf("%u %" G_GUINT64_FORMAT " %s", t->target, t->data_seed, t->text);
}

/* Runs the trial, unless it was tried before. If it fails with the same signature, and not on the
 * base, it becomes the best. */
static bool attempt(search *s, trial t) {
    outcome o;
    if (!may_go_on(s) || !g_hash_table_add(s->tried, key_of(&t)) ||
        !target_pool_run(s->pool, &t, &o, &s->error))
        return false;
    s->effort += effort_of(&o);
    if (!failure_recurs(s->best, &o) ||
        (s->base && ask_base(s->base, &t, &s->effort, &s->error) != REGRESSION))
        return false;
    failure *simpler = failure_new(s->pool, &t, &o);
    failure_free(s->best);
    s->best = simpler;
    return true;
}

static bool try_targets(search *s) {
    for (guint i = 0; i < target_pool_size(s->pool); i++) {
        trial t = s->best->trial;
        t.target = i;
        if (target_pool_is_simpler(s->pool, i, s->best->trial.target) && attempt(s, t))
            return true;
    }
    return false;
}

/* Tries the texts in a circle from `*next`, since those before the last one that worked will mostly
 * not work now either. */
static bool try_texts(search *s, const GPtrArray *texts, guint *next, uint64_t data_seed) {
    const trial *best = &s->best->trial;
    for (guint n = 0, first = *next < texts->len ? *next : 0; n < texts->len; n++) {
        *next = (first + n) % texts->len;
        if (attempt(s, (trial){texts->pdata[*next], best->target, data_seed, best->impl_index}))
            return true;
    }
    return false;
}

static bool is_small(const problem *p) {
    plan pl;
    plan_make(&pl, p);
    for (int i = 0; i < pl.op.tensor_count; i++)
        if (qb_element_count(pl.tensors[i]) > FEW_ELEMENTS)
            return false;
    return true;
}

static bool take_step(search *s) {
    problem p;
    if (!problem_parse(&p, s->best->trial.text, &s->error))
        return false;
    g_autoptr(GPtrArray) simpler = simpler_problems(&p);
    if (try_targets(s) || try_texts(s, simpler, &s->next_step, s->best->trial.data_seed))
        return true;
    if (is_small(&p))
        return false;
    g_autoptr(GPtrArray) shortened = short_problems(&p, MAX_SHORT_SIZE);
    if (try_texts(s, shortened, &(guint){0}, s->best->trial.data_seed))
        return true;
    if (s->best->status != STATUS_FAIL)
        return false;
    g_autoptr(GPtrArray) smaller = smaller_problems(&p);
    for (uint64_t seed = 0; seed < OTHER_SEEDS; seed++)
        if (try_texts(s, smaller, &(guint){0}, seed))
            return true;
    return false;
}

bool shrink(target_pool *pool, target_pool *base, failure **fault, int64_t *effort,
            GError **error) {
    g_autoptr(GHashTable) tried = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    search s = {pool, base, *fault, tried};
    g_hash_table_add(tried, key_of(&s.best->trial));
    while (may_go_on(&s) && take_step(&s))
        continue;
    *fault = s.best;
    *effort += s.effort;
    if (s.error)
        g_propagate_error(error, s.error);
    return !s.error;
}
