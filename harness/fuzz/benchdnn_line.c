#include "harness/fuzz/benchdnn_line.h"

/* Besides these, each takes --impl, --skip-impl and the attributes. */
static const struct {
    const char *driver, *flag, *options;
} benchdnn_drivers[] = {
    {"sum", "--sum", "--sdt= --ddt= --stag= --dtag= --scales= --inplace="},
    {"eltwise", "--eltwise", "--dir= --dt= --tag= --alg= --alpha= --beta= --inplace="},
    {"quantize", "--reorder",
     "--sdt= --ddt= --stag= --dtag= --strides= --oflag= --runtime-dim-mask="},
    {"inner-product", "--ip", "--dir= --dt= --bia-dt= --stag= --wtag= --dtag="}};

void print_benchdnn_line(GString *out, const char *text, const setup *s) {
    g_auto(GStrv) words = g_strsplit(text, " ", -1);
    int row = FIND_ROW(benchdnn_drivers, words[0], "", NULL);
    if (row < 0)
        return;
    g_autoptr(GString) arguments = g_string_new(benchdnn_drivers[row].flag);
    for (char **word = words + 1; *word; word++) {
        g_autofree char *option = g_strndup(*word, strcspn(*word, "=") + 1);
        if (word[1] && !strstr(benchdnn_drivers[row].options, option) &&
            !g_str_has_prefix(option, "--attr-") && !g_str_has_suffix(option, "impl="))
            return;
        /* It cannot tie a name to its end. */
        if (g_str_has_suffix(*word, "."))
            (*word)[strlen(*word) - 1] = '\0';
        /* It wants both sides of the strides, even if one is empty. */
        bool lacks_dst = strcmp(option, "--strides=") == 0 && !strchr(*word, ':');
        g_string_append_printf(arguments, " %s%s", *word, lacks_dst ? ":" : "");
    }
    g_autofree char *isa = g_ascii_strup(s->isa.text, -1);
    if (*isa)
        g_string_append_printf(out, "ONEDNN_MAX_CPU_ISA=%s ", isa);
    g_string_append_printf(out, "OMP_NUM_THREADS=%d benchdnn --allow-enum-tags-only=false %s",
                           s->threads, arguments->str);
}
