/* Keeps parents to mutate, and scores for pairs of traits.
 *
 * A problem becomes a parent if it passed with a pair of traits that is new to its implementation.
 * The parents of each implementation are mutated equally often, however seldom a random draw would
 * reach it. A draw is discarded more often if its pairs of traits were mostly refused, reached
 * overused implementations, or crashed. */
#include "harness/fuzz/corpus.h"

#include "harness/base/hash.h"
#include "harness/fuzz/draw.h"
#include "harness/fuzz/random.h"
#include "harness/fuzz/target_pool.h"

enum { MAX_PARENTS = 256, PAIR_BITS = 1 << 26, SCORE_SLOTS = 1 << 20, MAX_IMPL_INDEX = 4 };

typedef struct {
    int impl_index;
    char text[];
} parent;

/* The parents of one implementation, and how many trials have reached it. */
typedef struct {
    const driver *driver;
    qb_text impl;
    GPtrArray *parents;
    double visits;
} impl_corpus;

/* Totals over the trials that had one pair of traits, or one implementation index. See visit() for
 * `worth`, and effort_of() for `effort`. */
typedef struct {
    float tried, worth, effort;
} score;

struct corpus {
    GRand *random;
    const driver *only;
    GArray *impls;
    double usual_cost;
    /* Both are indexed by hash, with no check for collisions, which only make the guidance less
     * exact. */
    score scores[SCORE_SLOTS];
    uint8_t pairs_seen[PAIR_BITS / 8];
};

static void impl_corpus_clear(void *n) { g_ptr_array_unref(((impl_corpus *)n)->parents); }

corpus *corpus_new(GRand *random, const driver *only) {
    corpus *s = g_new0(corpus, 1);
    s->random = random;
    s->only = only;
    s->usual_cost = FIRST_USUAL_COST;
    s->impls = g_array_new(false, false, sizeof(impl_corpus));
    g_array_set_clear_func(s->impls, impl_corpus_clear);
    return s;
}

void corpus_free(corpus *s) {
    g_array_unref(s->impls);
    g_free(s);
}

static const driver *any_driver(corpus *s) {
    int count = 0;
    while (drivers[count])
        count++;
    return s->only ? s->only : drivers[below(s->random, MAX(count, 1))];
}

static const impl_corpus *draw_impl_corpus(corpus *s, const driver *d) {
    const impl_corpus *chosen = NULL;
    for (guint i = 0, seen = 0; i < s->impls->len; i++) {
        const impl_corpus *n = &g_array_index(s->impls, impl_corpus, i);
        if (n->driver == d && n->parents->len > 0 && one_in(s->random, (int)++seen))
            chosen = n;
    }
    return chosen;
}

/* The implementation's visits, as a ratio to the mean over its driver's implementations. */
static double share_of(const corpus *s, const impl_corpus *visited) {
    double total = 0, count = 0;
    for (guint i = 0; i < s->impls->len; i++) {
        const impl_corpus *n = &g_array_index(s->impls, impl_corpus, i);
        total += n->driver == visited->driver ? n->visits : 0;
        count += n->driver == visited->driver;
    }
    return visited->visits * count / total;
}

static score *score_of(corpus *s, uint64_t hash) { return &s->scores[hash % SCORE_SLOTS]; }

/* `i` may equal `j`, so that single traits are scored too. */
static uint64_t pair_hash(const trait_set *traits, int i, int j) {
    return traits->items[i].hash + traits->items[j].hash;
}

static uint64_t choice_hash(const driver *d, int impl_index) {
    return hash_bytes((uint64_t)impl_index, d->name, strlen(d->name));
}

/* The chance to keep a draw with this score. It is 1 if the mean worth is at least a third and
 * workers were seldom restarted, and it is never below 1 in 50. The added constants make a score
 * with few trials count as good. */
static double keep_chance(const score *past) {
    double worth = (past->worth + 2.0) / (past->tried + 2.0);
    double effort = (past->effort + 32.0) / (past->tried + 32.0);
    return CLAMP(MIN(3 * worth, 1.5 / (effort * effort * effort)), 0.02, 1);
}

/* The lowest chance over all pairs of traits. Later implementations have scores of their own, since
 * a refusal or a crash there says nothing about the first. */
static double min_keep_chance(corpus *s, const trait_set *traits, bool uses_later_impl) {
    double least = 1;
    for (int i = 0; i < traits->count; i++)
        for (int j = 0; j <= i; j++)
            least = MIN(least, keep_chance(score_of(s, pair_hash(traits, i, j) + uses_later_impl)));
    return least;
}

int corpus_draw(corpus *s, problem *p, trait_set *traits) {
    const driver *d = any_driver(s);
    const parent *chosen;
    bool uses_later_impl, is_starved;
    /* Problems grow slowly: small ones soon stop reaching new code, and some kernels accept only
     * large ones. */
    s->usual_cost += 1.0 / 32;
    do {
        problem original;
        const impl_corpus *n = one_in(s->random, 8) ? NULL : draw_impl_corpus(s, d);
        chosen = n ? n->parents->pdata[below(s->random, (int)n->parents->len)] : NULL;
        /* Variants for a rarely reached implementation are never discarded. Their traits may score
         * badly, but they are the only way to reach it. */
        is_starved = n && share_of(s, n) < 1.0 / 3;
        if (chosen && problem_parse(&original, chosen->text, NULL))
            draw_variant(s->random, s->usual_cost, &original, p);
        else
            draw_problem(s->random, s->usual_cost, d, p);
        traits_of(p, traits);
        uses_later_impl = chosen && chosen->impl_index > 0 && (is_starved || one_in(s->random, 2));
    } while (!is_starved && !with_chance(s->random, min_keep_chance(s, traits, uses_later_impl)));
    if (uses_later_impl)
        return chosen->impl_index;
    int impl_index = 1 + below(s->random, MAX_IMPL_INDEX);
    double chance =
        MIN(keep_chance(score_of(s, choice_hash(d, impl_index))), min_keep_chance(s, traits, true));
    return with_chance(s->random, chance / 4) ? impl_index : 0;
}

static impl_corpus *impl_corpus_of(corpus *s, const driver *d, const qb_text *impl) {
    for (guint i = 0; i < s->impls->len; i++) {
        impl_corpus *n = &g_array_index(s->impls, impl_corpus, i);
        if (n->driver == d && strcmp(n->impl.text, impl->text) == 0)
            return n;
    }
    impl_corpus fresh = {d, *impl, g_ptr_array_new_with_free_func(g_free)};
    return &g_array_index(g_array_append_val(s->impls, fresh), impl_corpus, s->impls->len - 1);
}

/* Records the pairs of traits as seen on this implementation. True if any is new. */
static bool note_pairs(corpus *s, const trait_set *traits, const char *impl) {
    uint64_t base = hash_bytes(0, impl, strlen(impl));
    bool any_new = false;
    for (int i = 0; i < traits->count; i++)
        for (int j = 0; j <= i; j++) {
            uint64_t bit = hash_word(base, pair_hash(traits, i, j)) % PAIR_BITS;
            any_new |= !(s->pairs_seen[bit / 8] >> bit % 8 & 1);
            s->pairs_seen[bit / 8] |= (uint8_t)(1 << bit % 8);
        }
    return any_new;
}

/* Counts a visit, and returns its worth: 1, or less if the implementation has had more than its
 * share. That is mostly a reference implementation, which takes whatever the others refuse. */
static double visit(corpus *s, impl_corpus *visited) {
    visited->visits++;
    double share = MAX(share_of(s, visited), 1);
    return MAX(1 / (share * share), 0.1);
}

static void add_try(score *past, double worth, const outcome *o) {
    past->tried++;
    past->worth += (float)worth;
    past->effort += (float)effort_of(o);
}

void corpus_record(corpus *s, const driver *d, const char *text, const trait_set *traits,
                   int impl_index, const outcome *o) {
    impl_corpus *n = status_is_skip(o->status) ? NULL : impl_corpus_of(s, d, &o->impl);
    double worth = n ? visit(s, n) : 0;
    if (impl_index > 0)
        add_try(score_of(s, choice_hash(d, impl_index)), worth, o);
    for (int i = 0; i < traits->count; i++)
        for (int j = 0; j <= i; j++)
            add_try(score_of(s, pair_hash(traits, i, j) + (impl_index > 0)), worth, o);
    /* A problem that forced a restart is no parent, since most of its variants would force one
     * too. */
    if (!n || o->status != STATUS_PASS || o->needs_restart)
        return;
    GPtrArray *parents = n->parents;
    if (!note_pairs(s, traits, o->impl.text) && parents->len > 0)
        return;
    if (parents->len == MAX_PARENTS)
        g_ptr_array_remove_index_fast(parents, (guint)below(s->random, MAX_PARENTS));
    parent *fresh = g_malloc(sizeof *fresh + strlen(text) + 1);
    fresh->impl_index = impl_index;
    g_stpcpy(fresh->text, text);
    g_ptr_array_add(parents, fresh);
}
