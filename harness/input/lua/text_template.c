/* Builds text templates, and enumerates their combinations. */
#include "harness/input/lua/text_template.h"

text_template *text_template_new(void) {
    text_template *p = g_new0(text_template, 1);
    p->text = g_string_new("");
    return p;
}

void text_template_free(text_template *p) {
    if (p->choices) {
        g_ptr_array_unref(p->choices);
        text_template_free(p->rest);
    }
    g_string_free(p->text, true);
    g_free(p);
}

text_template *text_template_add_choice(text_template *piece) {
    if (!piece->choices) {
        piece->choices = g_ptr_array_new_with_free_func((GDestroyNotify)text_template_free);
        piece->rest = text_template_new();
    }
    text_template *choice = text_template_new();
    g_ptr_array_add(piece->choices, choice);
    return choice;
}

double text_template_count(const text_template *p) {
    if (!p->choices)
        return 1;
    double count = 0;
    for (guint i = 0; i < p->choices->len; i++)
        count += text_template_count(p->choices->pdata[i]);
    return count * text_template_count(p->rest);
}

void text_template_print(const text_template *p, GString *out) {
    for (; p; p = p->rest) {
        g_string_append_len(out, p->text->str, (gssize)p->text->len);
        if (p->choices)
            text_template_print(p->choices->pdata[p->chosen], out);
    }
}

bool text_template_advance(text_template *p) {
    if (!p->choices)
        return false;
    if (text_template_advance(p->rest) || text_template_advance(p->choices->pdata[p->chosen]))
        return true;
    p->chosen = (p->chosen + 1) % p->choices->len;
    return p->chosen > 0;
}
