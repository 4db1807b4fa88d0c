#include "harness/input/lua/pattern.h"

pattern *pattern_new(void) {
    pattern *p = g_new0(pattern, 1);
    p->text = g_string_new("");
    return p;
}

void pattern_free(pattern *p) {
    if (p->choices) {
        for (guint i = 0; i < p->choices->len; i++)
            pattern_free(p->choices->pdata[i]);
        g_ptr_array_unref(p->choices);
        pattern_free(p->rest);
    }
    g_string_free(p->text, true);
    g_free(p);
}

pattern *pattern_add_choice(pattern *piece) {
    if (!piece->choices) {
        piece->choices = g_ptr_array_new();
        piece->rest = pattern_new();
    }
    pattern *choice = pattern_new();
    g_ptr_array_add(piece->choices, choice);
    return choice;
}

double pattern_count(const pattern *p) {
    if (!p->choices)
        return 1;
    double count = 0;
    for (guint i = 0; i < p->choices->len; i++)
        count += pattern_count(p->choices->pdata[i]);
    return count * pattern_count(p->rest);
}

void pattern_print(const pattern *p, GString *out) {
    for (; p; p = p->rest) {
        g_string_append_len(out, p->text->str, (gssize)p->text->len);
        if (p->choices)
            pattern_print(p->choices->pdata[p->chosen], out);
    }
}

bool pattern_advance(pattern *p) {
    if (!p->choices)
        return false;
    if (pattern_advance(p->rest) || pattern_advance(p->choices->pdata[p->chosen]))
        return true;
    p->chosen = (p->chosen + 1) % p->choices->len;
    return p->chosen > 0;
}
