/* Groups failures into findings, by signature and traits. */
#include "harness/fuzz/findings.h"

static void finding_free(void *item) {
    finding *found = item;
    failure_free(found->smallest);
    g_free(found->name);
    g_array_unref(found->trait_sets);
    g_free(found);
}

GPtrArray *findings_new(void) { return g_ptr_array_new_with_free_func(finding_free); }

finding *findings_match(const GPtrArray *findings, const failure *fault, const trait_set *traits) {
    for (guint i = 0; i < findings->len; i++) {
        finding *found = findings->pdata[i];
        if (strcmp(found->smallest->signature.text, fault->signature.text) != 0)
            continue;
        for (guint j = 0; j < found->trait_sets->len; j++)
            if (!traits || traits_include(traits, &g_array_index(found->trait_sets, trait_set, j)))
                return found;
    }
    return NULL;
}

static char *next_name(const GPtrArray *findings, const driver *d) {
    int count = 0;
    for (guint i = 0; i < findings->len; i++)
        count += g_str_has_prefix(((const finding *)findings->pdata[i])->name, d->name);
    return g_strdup_printf("%s-%d", d->name, count + 1);
}

finding *findings_add(GPtrArray *findings, failure *fault, const trait_set *first_traits) {
    problem p;
    trait_set needed, as_first_seen = *first_traits;
    problem_parse(&p, fault->trial.text, NULL);
    traits_of(&p, &needed);
    finding *found = findings_match(findings, fault, &needed), *fresh = NULL;
    if (found) {
        failure_free(fault);
    } else {
        found = fresh = g_new(finding, 1);
        *fresh = (finding){fault, next_name(findings, p.driver), 0,
                           g_array_new(false, false, sizeof(trait_set))};
        g_array_append_val(fresh->trait_sets, needed);
        g_ptr_array_add(findings, fresh);
    }
    /* Also keep the surviving traits with the values that they had at first. If shrinking turned u8
     * into s8, the next failure with u8 then joins this finding without being shrunk. */
    traits_narrow(&as_first_seen, &needed);
    g_array_append_val(found->trait_sets, as_first_seen);
    found->failures++;
    return fresh;
}
