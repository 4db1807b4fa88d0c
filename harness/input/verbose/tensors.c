/* Reads the tensors of a record. */
#include "harness/input/verbose/call.h"

#define COPY(array, text) (g_strlcpy(array, text, sizeof(array)) < sizeof(array))

static void read_extras(char **extras, logged_tensor *t, logged_call *call) {
    for (char **extra = extras; *extra; extra++) {
        size_t used = strlen(t->compensations);
        if (g_str_has_prefix(*extra, "s8m") || g_str_has_prefix(*extra, "zpm"))
            g_snprintf(t->compensations + used, sizeof t->compensations - used, "%s%s:%s",
                       used ? "+" : "", **extra == 's' ? "s8s8_comp" : "zp_comp", *extra + 3);
        else if (g_str_has_prefix(*extra, "sa"))
            assume(call, "weights that were halved for a CPU without VNNI are not halved");
    }
}

/* A name may hold underscores, as diff_dst does, and so may a type, as f8_e4m3 does. The type is
 * the first word that is "undef", or has a digit after at most two letters. */
static void put_colon_before_type(char *text) {
    for (char *c = text; *c && *c != ':'; c++) {
        size_t letters = strspn(c + 1, G_CSET_a_2_z);
        if (*c == '_' && (g_str_has_prefix(c + 1, "undef") ||
                          (letters <= 2 && g_ascii_isdigit(c[letters + 1])))) {
            *c = ':';
            return;
        }
    }
}

/* No tag describes a sparse tensor, or one that the library has packed, as it does for Winograd's
 * algorithm. Weights get such a layout by leaving the choice to the library. */
static bool read_other_layout(const char *kind, const char *encoding, logged_tensor *t,
                              logged_call *call, GError **error) {
    bool is_sparse = strcmp(kind, "sparse") == 0, is_weights = strcmp(t->name, "wei") == 0;
    if (!is_sparse && !has_word("opaque,wino,rnn_packed", kind))
        return fail(error, "%s has a layout of the unknown kind '%.80s'", t->name, kind);
    if (is_sparse || !is_weights)
        mark_unsupported(call, is_sparse ? "encoding" : "layout", is_sparse ? encoding : kind);
    t->layout = is_weights ? (tag){"any"} : (tag){"abx"};
    return true;
}

/* NAME_TYPE:FLAGS:KIND:TAG:fN, with :STRIDES before fN from 3.2, and NAME:TYPE from 3.6. */
static bool read_tensor(char *text, logged_tensor *t, logged_call *call, GError **error) {
    enum { NAME, TYPE, FLAGS, KIND, TAG, STRIDES };
    put_colon_before_type(text);
    g_auto(GStrv) parts = g_strsplit(text, ":", -1);
    *t = (logged_tensor){0};
    if (g_strv_length(parts) <= STRIDES || !COPY(t->name, parts[NAME]) ||
        !COPY(t->type, parts[TYPE]))
        return fail(error, "'%.80s' does not describe a tensor", text);
    if (strcmp(t->type, "undef") == 0)
        return true;
    const char *mask = strstr(text, "_mask");
    t->mask =
        mask ? (int)(g_ascii_strtoull(mask + strlen("_mask"), NULL, 10) & EVERY_DIM) : NO_MASK;
    if (strcmp(parts[KIND], "blocked") != 0)
        return read_other_layout(parts[KIND], parts[TAG], t, call, error);
    bool has_strides_field = parts[STRIDES][0] != 'f';
    if (has_strides_field)
        call->spelling = SPELLING_3X;
    bool is_strided = has_strides_field && parts[STRIDES][0];
    bool is_blocked = strpbrk(parts[TAG], G_CSET_DIGITS);
    if (strpbrk(parts[FLAGS], "o0") || (is_strided && is_blocked))
        assume(call, ASSUMED_DENSE);
    read_extras(parts + STRIDES, t, call);
    if (strchr(parts[FLAGS], 'a')) {
        if (!parse_tag(parts[TAG], &t->chosen, NULL))
            t->chosen = (tag){""};
        return COPY(t->layout.text, "any");
    }
    if (is_strided && !is_blocked)
        return (COPY(t->layout.text, "abx") && COPY(t->strides, parts[STRIDES])) ||
               fail(error, "the strides of %s are too long", t->name);
    return parse_tag(parts[TAG], &t->layout, error);
}

bool read_tensors(const char *text, logged_call *call, GError **error) {
    call->tensor_count = 0;
    g_auto(GStrv) tensors = g_strsplit(text, " ", -1);
    for (char **tensor = tensors; *tensor; tensor++) {
        if (call->tensor_count == (int)G_N_ELEMENTS(call->tensors))
            return fail(error, "more than %d inputs", MAX_INPUTS);
        if (**tensor && !read_tensor(*tensor, &call->tensors[call->tensor_count++], call, error))
            return false;
    }
    return true;
}
