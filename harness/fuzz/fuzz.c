/* The fuzzer's main loop: draws trials, keeps the workers busy, and passes failures to triage. */
#include "harness/fuzz/fuzz.h"

#include "harness/base/clock.h"
#include "harness/fuzz/corpus.h"
#include "harness/fuzz/kinds.h"

/* Trials go to a few active targets at a time. One of them is replaced every TRIALS_PER_ROTATION
 * trials. */
enum { ACTIVE_TARGETS = 4, TRIALS_PER_ROTATION = 128 };

/* How many trials may be pending. Few at first, so that the corpus soon learns from their outcomes;
 * later enough that one slow worker does not leave the others idle. */
static int64_t most_ahead(int64_t drawn) { return CLAMP(drawn / 8, 64, MAX_PENDING); }

typedef struct {
    trial trial;
    const driver *driver;
    trait_set traits;
} pending_trial;

typedef struct {
    campaign *campaign;
    triage *triage;
    GRand *random;
    corpus *corpus;
    guint active[ACTIVE_TARGETS];
    /* Outcomes are collected in the order drawn, so that timing never changes what is drawn
     * next. */
    GQueue pending;
    int64_t drawn;
} fuzz_loop;

static void pending_trial_free(void *item) {
    pending_trial *f = item;
    g_free(f->trial.text);
    g_free(f);
}
G_DEFINE_AUTOPTR_CLEANUP_FUNC(pending_trial, pending_trial_free)

/* Each driver keeps to one of the active targets, so that other drivers' crashes seldom restart its
 * worker. In a new process, oneDNN must generate its gemm kernels again. */
static guint target_for(const fuzz_loop *h, const driver *d) {
    return h->campaign->only ? PICK(h->random, h->active)
                             : h->active[driver_index(d) % ACTIVE_TARGETS];
}

static bool submit_next(fuzz_loop *h, GError **error) {
    target_pool *targets = h->campaign->pool;
    if (h->drawn++ % TRIALS_PER_ROTATION == 0)
        h->active[h->drawn / TRIALS_PER_ROTATION % ACTIVE_TARGETS] =
            target_pool_draw_target(targets, h->random);
    problem p;
    pending_trial *f = g_new0(pending_trial, 1);
    int impl_index = corpus_draw(h->corpus, &p, &f->traits);
    f->driver = p.driver;
    f->trial = (trial){problem_text(&p), target_for(h, p.driver), DEFAULT_SEED, impl_index};
    g_queue_push_tail(&h->pending, f);
    return target_pool_submit(targets, &f->trial, error);
}

static void add_one(GHashTable *counts, char *key) {
    size_t count = GPOINTER_TO_SIZE(g_hash_table_lookup(counts, key));
    g_hash_table_insert(counts, key, GSIZE_TO_POINTER(count + 1));
}

static void count_outcome(campaign *c, const driver *d, const outcome *o) {
    c->counts[o->status]++;
    if (!status_is_skip(o->status) && *o->impl.text)
        add_one(c->implementations, g_strdup_printf("%s %s", d->name, o->impl.text));
    g_auto(GStrv) ids = split(o->known_hit.text, ",");
    for (char **id = ids; *id; id++)
        add_one(c->known_hits, g_strdup(*id));
}

static bool collect_next(fuzz_loop *h, GError **error) {
    g_autoptr(pending_trial) f = g_queue_pop_head(&h->pending);
    outcome o;
    if (!target_pool_collect(h->campaign->pool, &f->trial, &o, error))
        return false;
    count_outcome(h->campaign, f->driver, &o);
    corpus_record(h->corpus, f->driver, f->trial.text, &f->traits, f->trial.impl_index, &o);
    if (status_is_wrong(o.status))
        triage_add(h->triage, failure_new(h->campaign->pool, &f->trial, &o), &f->traits, h->drawn);
    return true;
}

campaign campaign_new(void) {
    return (campaign){.findings = findings_new(),
                      g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL),
                      g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL)};
}

void campaign_clear(campaign *c) {
    g_clear_pointer(&c->pool, target_pool_free);
    g_clear_pointer(&c->base.pool, target_pool_free);
    g_ptr_array_unref(c->findings);
    g_hash_table_unref(c->implementations);
    g_hash_table_unref(c->known_hits);
}

bool campaign_run(campaign *c, finding_sink *sink, void *context, GError **error) {
    g_autoptr(GRand) random = g_rand_new_with_seed(c->seed);
    g_autoptr(corpus) parents = corpus_new(random, c->only);
    fuzz_loop h = {c, triage_begin(c->pool, &c->base, c->findings, sink, context), random, parents};
    for (int i = 0; i < ACTIVE_TARGETS; i++)
        h.active[i] = target_pool_draw_target(c->pool, random);
    int64_t started = now_ns();
    bool ok = true, is_late = false;
    while (ok && !triage_has_failed(h.triage)) {
        is_late = (double)(now_ns() - started) >= c->seconds * (double)NS_PER_SECOND;
        if (!is_late && h.drawn < c->problems && h.pending.length < most_ahead(h.drawn))
            ok = submit_next(&h, error);
        else if (h.pending.length > 0)
            ok = collect_next(&h, error);
        else
            break;
    }
    g_queue_clear_full(&h.pending, pending_trial_free);
    return triage_end(h.triage, is_late || !ok, ok ? error : NULL) && ok;
}
