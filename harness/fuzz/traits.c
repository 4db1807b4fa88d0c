/* Sets of traits, kept as hashes. */
#include "harness/fuzz/traits.h"

#include "harness/base/hash.h"
#include "harness/fuzz/kinds.h"

static bool has_trait(const trait_set *traits, uint64_t hash) {
    for (int i = 0; i < traits->count; i++)
        if (traits->items[i].hash == hash)
            return true;
    return false;
}

static void add_trait(trait_set *traits, const driver *d, const field *f, const char *trait) {
    const char *const words[] = {d->name, f->name, trait};
    uint64_t hash = 0;
    for (size_t i = 0; i < G_N_ELEMENTS(words); i++)
        hash = hash_bytes(hash, words[i], strlen(words[i]));
    if (traits->count == MAX_TRAITS || has_trait(traits, hash))
        return;
    traits->items[traits->count].field = f;
    traits->items[traits->count++].hash = hash;
}

void traits_of(const problem *p, trait_set *traits) {
    traits->count = 0;
    for (const field *f = p->driver->fields + 1; f->name; f++) {
        const value_kind *kind = kind_of(f);
        g_autofree char *text = field_text(f, p);
        if (!kind || strcmp(text, f->default_text) == 0)
            continue;
        g_auto(GStrv) entries = entries_of(f, text);
        for (char **entry = entries; *entry; entry++)
            add_trait(traits, p->driver, f, kind->trait ? kind->trait(*entry) : "");
    }
}

bool traits_include(const trait_set *traits, const trait_set *part) {
    for (int i = 0; i < part->count; i++)
        if (!has_trait(traits, part->items[i].hash))
            return false;
    return true;
}

void traits_narrow(trait_set *traits, const trait_set *other) {
    int kept = 0;
    for (int i = 0; i < traits->count; i++)
        for (int j = 0; j < other->count; j++)
            if (traits->items[i].field == other->items[j].field) {
                traits->items[kept++] = traits->items[i];
                break;
            }
    traits->count = kept;
}
