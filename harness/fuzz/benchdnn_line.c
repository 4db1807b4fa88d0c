/* From canonical text to a benchdnn command. */
#include "harness/fuzz/failure.h"

#include "harness/input/benchdnn/syntax.h"

void print_benchdnn_line(GString *out, const char *text, const setup *s) {
    g_autofree char *name = g_strndup(text, strcspn(text, " "));
    const driver *d = driver_find(name, NULL);
    g_autoptr(GString) edited = g_string_new(text);
    if (d->syntax->for_benchdnn)
        d->syntax->for_benchdnn(edited);
    g_auto(GStrv) words = g_strsplit(edited->str, " ", -1);
    g_autoptr(GString) arguments =
        g_string_append(g_string_new("--"), d->alias ? d->alias : d->name);
    for (char **word = words + 1; *word; word++) {
        g_autofree char *option = word[1] ? g_strndup(*word + 2, strcspn(*word + 2, "=")) : NULL;
        if (option && !has_word(d->syntax->benchdnn_options, option) &&
            !g_str_has_prefix(option, "attr-") && !g_str_has_suffix(option, "impl"))
            return;
        /* benchdnn refuses a negative scale, and reads the parts of a select post-op otherwise. */
        if ((g_strcmp0(option, "attr-scales") == 0 && strstr(*word, ":-")) ||
            strstr(*word, "select:"))
            return;
        /* In --impl, our final dot marks the end of the name. benchdnn has no such mark. */
        if (g_str_has_suffix(*word, "."))
            (*word)[strlen(*word) - 1] = '\0';
        /* benchdnn wants the strides of every tensor, even those that are empty. */
        g_string_append_printf(arguments, " %s", *word);
        const char *colon = *word;
        for (const driver_tensor *t = d->tensors + 1; t->name && g_strcmp0(option, "strides") == 0;
             t++)
            if (t->tag_field && !(colon = colon ? strchr(colon + 1, ':') : NULL))
                g_string_append_c(arguments, ':');
    }
    g_autofree char *isa = g_ascii_strup(s->isa.text, -1);
    if (*isa)
        g_string_append_printf(out, "ONEDNN_MAX_CPU_ISA=%s ", isa);
    g_string_append_printf(out, "OMP_NUM_THREADS=%d benchdnn --allow-enum-tags-only=false %s",
                           s->threads, arguments->str);
}
