/* Joins the facts of several logs. */
#include "harness/problem/log_facts.h"

enum { MAX_FACT_BYTES = 400 };

#define AT(member) offsetof(log_facts, member)

const field log_fields[] = {{"ms", &positive_value, AT(ms), .max = 1e30},
                            {"library", &free_text_value, AT(library)},
                            {"runtime", &free_text_value, AT(runtime)},
                            {"isa", &free_text_value, AT(isa)},
                            {"threads", &free_text_value, AT(threads)},
                            {"left-out", &free_text_value, AT(left_out)},
                            {0}};

void log_fact_add(const char **list, const char *words) {
    g_autoptr(GString) all = g_string_new(*list);
    add_words(all, words);
    if (all->len <= MAX_FACT_BYTES)
        *list = g_intern_string(all->str);
}

void log_facts_join(log_facts *all, const log_facts *more) {
    all->ms += more->ms;
    for (const field *f = log_fields; f->name; f++)
        if (f->type == &free_text_value)
            log_fact_add(G_STRUCT_MEMBER_P(all, f->offset),
                         G_STRUCT_MEMBER(const char *, more, f->offset));
}
