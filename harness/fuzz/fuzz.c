#include "harness/fuzz/fuzz.h"

#include "harness/base/clock.h"
#include "harness/fuzz/kinds.h"
#include "harness/fuzz/steering.h"

/* Trials go to a crew of targets, one of which is replaced after each shift. */
enum { CREW = 4, SHIFT = 128 };

/* Few at first, so that steering soon learns from them; then enough that one slow worker does not
 * leave the others idle. */
static int64_t most_ahead(int64_t drawn) { return CLAMP(drawn / 8, 64, MAX_PENDING); }

typedef struct {
    trial trial;
    const driver *driver;
    trait_set traits;
} flight;

typedef struct {
    campaign *campaign;
    inquiry *inquiry;
    GRand *random;
    steering *steering;
    guint crew[CREW];
    /* Outcomes are taken in the order drawn, so timing never changes what is drawn next. */
    GQueue pending;
    int64_t drawn;
} hunt;

static void flight_free(void *item) {
    flight *f = item;
    g_free(f->trial.text);
    g_free(f);
}
G_DEFINE_AUTOPTR_CLEANUP_FUNC(flight, flight_free)

/* A driver keeps to one seat, so that the crashes of others seldom cost it its worker: in a new
 * one, oneDNN must generate its gemm kernels again. */
static guint target_for(const hunt *h, const driver *d) {
    return h->campaign->only ? PICK(h->random, h->crew) : h->crew[driver_index(d) % CREW];
}

static bool launch(hunt *h, GError **error) {
    fleet *targets = h->campaign->fleet;
    if (h->drawn++ % SHIFT == 0)
        h->crew[h->drawn / SHIFT % CREW] = fleet_any_target(targets, h->random);
    problem p;
    flight *f = g_new0(flight, 1);
    int passed_over = steering_draw(h->steering, &p, &f->traits);
    f->driver = p.driver;
    f->trial = (trial){problem_text(&p), target_for(h, p.driver), DEFAULT_SEED, passed_over};
    g_queue_push_tail(&h->pending, f);
    return fleet_submit(targets, &f->trial, error);
}

static void add_one(GHashTable *counts, char *key) {
    size_t count = GPOINTER_TO_SIZE(g_hash_table_lookup(counts, key));
    g_hash_table_insert(counts, key, GSIZE_TO_POINTER(count + 1));
}

static void tally(campaign *c, const driver *d, const outcome *o) {
    c->counts[o->status]++;
    if (!status_is_skip(o->status) && *o->impl.text)
        add_one(c->implementations, g_strdup_printf("%s %s", d->name, o->impl.text));
    g_auto(GStrv) ids = split(o->known_hit.text, ",");
    for (char **id = ids; *id; id++)
        add_one(c->known_hits, g_strdup(*id));
}

static bool land(hunt *h, GError **error) {
    g_autoptr(flight) f = g_queue_pop_head(&h->pending);
    outcome o;
    if (!fleet_collect(h->campaign->fleet, &f->trial, &o, error))
        return false;
    tally(h->campaign, f->driver, &o);
    steering_learn(h->steering, f->driver, f->trial.text, &f->traits, f->trial.passed_over, &o);
    if (status_is_wrong(o.status))
        inquiry_add(h->inquiry, failure_new(h->campaign->fleet, &f->trial, &o), &f->traits,
                    h->drawn);
    return true;
}

campaign campaign_new(void) {
    return (campaign){.findings = findings_new(),
                      g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL),
                      g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL)};
}

void campaign_clear(campaign *c) {
    g_clear_pointer(&c->fleet, fleet_free);
    g_ptr_array_unref(c->findings);
    g_hash_table_unref(c->implementations);
    g_hash_table_unref(c->known_hits);
}

bool campaign_run(campaign *c, finding_sink *sink, void *context, GError **error) {
    g_autoptr(GRand) random = g_rand_new_with_seed(c->seed);
    g_autoptr(steering) steer = steering_new(random, c->only);
    hunt h = {c, inquiry_begin(c->fleet, c->findings, sink, context), random, steer};
    for (int i = 0; i < CREW; i++)
        h.crew[i] = fleet_any_target(c->fleet, random);
    int64_t started = now_ns();
    bool ok = true, is_late = false;
    while (ok && !inquiry_has_failed(h.inquiry)) {
        is_late = (double)(now_ns() - started) >= c->seconds * (double)NS_PER_SECOND;
        if (!is_late && h.drawn < c->problems && h.pending.length < most_ahead(h.drawn))
            ok = launch(&h, error);
        else if (h.pending.length > 0)
            ok = land(&h, error);
        else
            break;
    }
    g_queue_clear_full(&h.pending, flight_free);
    return inquiry_end(h.inquiry, is_late || !ok, ok ? error : NULL) && ok;
}
