/* Layout tags, to and from text, and the strides and blocks that they stand for. */
#include "harness/problem/tag.h"

#include <stdlib.h>
#include <string.h>

static const char letters[] = "abcdefghijkl";

enum { LARGEST_BLOCK = 1 << 16 };

bool tag_is_open(const char *text) {
    return strcmp(text, "any") == 0 || strcmp(text, "undef") == 0;
}

static int dim_of(char letter) { return g_ascii_tolower(letter) - 'a'; }

/* The letters that a named tag uses become a, b, c... in the order of their alphabet. */
static bool rename_letters(char *text, const char *alphabet) {
    char present[8] = "";
    size_t count = 0;
    for (const char *letter = alphabet; *letter; letter++)
        if (strchr(text, *letter) || strchr(text, g_ascii_toupper(*letter)))
            present[count++] = *letter;
    for (const char *c = text; *c; c++)
        if (!g_ascii_isdigit(*c) && !strchr(present, g_ascii_tolower(*c)))
            return false;
    for (char *c = text; *c; c++)
        if (!g_ascii_isdigit(*c))
            *c = (char)((g_ascii_isupper(*c) ? 'A' : 'a') +
                        (strchr(present, g_ascii_tolower(*c)) - present));
    return true;
}

/* Reads the order of the dims into `order`, and the blocks into `layout`. Returns the rank, or -1
 * if the text is no tag. */
static int read_tag(const char *text, int *order, qb_layout *layout) {
    int rank = 0, seen = 0, upper = 0, blocked = 0;
    for (; g_ascii_isalpha(*text); text++) {
        int d = dim_of(*text);
        if (d >= QB_MAX_RANK || seen >> d & 1)
            return -1;
        seen |= 1 << d;
        upper |= g_ascii_isupper(*text) << d;
        order[rank++] = d;
    }
    *layout = (qb_layout){0};
    for (char *end; *text; text = end + 1) {
        int64_t size = g_ascii_isdigit(*text) ? strtoll(text, &end, 10) : 0;
        if (size < 1 || size > LARGEST_BLOCK || !g_ascii_islower(*end) ||
            dim_of(*end) >= QB_MAX_RANK || layout->block_count == QB_MAX_RANK)
            return -1;
        blocked |= 1 << dim_of(*end);
        layout->block_dims[layout->block_count] = dim_of(*end);
        layout->block_sizes[layout->block_count++] = size;
    }
    return rank > 0 && seen == (1 << rank) - 1 && upper == blocked ? rank : -1;
}

tag tag_for_rank(const tag *t, int rank) {
    if (!strchr(t->text, 'x'))
        return *t;
    int first_remaining = 2;
    for (const char *c = t->text; *c; c++)
        if (g_ascii_isalpha(*c) && *c != 'x')
            first_remaining = MAX(first_remaining, dim_of(*c) + 1);
    tag result = {""};
    char *out = result.text;
    for (const char *c = t->text; *c; c++) {
        const char *letter = c + strspn(c, G_CSET_DIGITS);
        if (*letter == 'x')
            for (int d = first_remaining; d < rank; d++)
                *out++ = letters[d];
        else if (dim_of(*letter) < rank)
            out = mempcpy(out, c, (size_t)(letter - c + 1));
        c = *letter ? letter : letter - 1;
    }
    return result;
}

static bool is_tag(const tag *t) {
    const char *x = strchr(t->text, 'x');
    if (x && (strchr(x + 1, 'x') || strlen(t->text) + QB_MAX_RANK >= TAG_SIZE ||
              strcspn(t->text, G_CSET_DIGITS) < (size_t)(x - t->text) ||
              t->text[strspn(t->text, G_CSET_DIGITS "xabcdefghijklABCDEFGHIJKL")]))
        return false;
    int order[QB_MAX_RANK];
    qb_layout layout;
    tag widest = tag_for_rank(t, QB_MAX_RANK);
    return read_tag(widest.text, order, &layout) > 0;
}

bool parse_tag(const char *text, tag *result, GError **error) {
    static const char *const alphabets[] = {"ncdhw", "goidhw", "tnc", "ldnc", "ldigo"};
    bool fits = g_strlcpy(result->text, strcmp(text, "x") == 0 ? "a" : text, TAG_SIZE) < TAG_SIZE;
    /* Upper case marks a blocked dim, so with no block it can only be a matter of style. */
    if (!strpbrk(result->text, G_CSET_DIGITS))
        for (char *c = result->text; *c; c++)
            *c = g_ascii_tolower(*c);
    if (tag_is_open(result->text))
        return true;
    for (size_t i = 0; i < G_N_ELEMENTS(alphabets) && !strpbrk(result->text, "aA"); i++)
        rename_letters(result->text, alphabets[i]);
    return (fits && is_tag(result)) ||
           fail(error, "'%.80s' is not a layout tag such as abx, nhwc, aBcd16b or any", text);
}

void print_tag(GString *out, const tag *t, int rank) {
    tag spelled = tag_for_rank(t, rank);
    bool row_major =
        strlen(spelled.text) == (size_t)rank && strncmp(spelled.text, letters, (size_t)rank) == 0;
    g_string_append(out, row_major ? "abx" : spelled.text);
}

bool tag_to_layout(const char *text, int rank, const int64_t *dims, qb_layout *layout,
                   GError **error) {
    int order[QB_MAX_RANK];
    int tag_rank = read_tag(text, order, layout);
    if (tag_rank != rank)
        return fail(error, "the tag %s has %d dimensions, but its tensor has %d", text, tag_rank,
                    rank);
    int64_t stride = 1, blocks[QB_MAX_RANK];
    bool overflows = false;
    for (int d = 0; d < rank; d++)
        blocks[d] = 1;
    for (int j = 0; j < layout->block_count && !overflows; j++) {
        overflows = __builtin_mul_overflow(stride, layout->block_sizes[j], &stride);
        blocks[layout->block_dims[j]] *= overflows ? 1 : layout->block_sizes[j];
    }
    for (int i = rank - 1; i >= 0 && !overflows; i--) {
        int d = order[i];
        layout->strides[d] = stride;
        overflows = __builtin_mul_overflow(stride, (MAX(dims[d], 1) - 1) / blocks[d] + 1, &stride);
    }
    return (!overflows && stride <= MAX_ELEMENTS) ||
           fail(error, "the tensor is too large in the layout %s; the most is 2^48 elements", text);
}

static bool tag_parse(const field *f, const char *text, void *value, GError **error) {
    (void)f;
    return parse_tag(text, value, error);
}

static void tag_print(const field *f, const void *value, int rank, GString *out) {
    (void)f;
    print_tag(out, value, rank);
}

const value_type tag_value = {"TAG", sizeof(tag), tag_parse, .print = tag_print};
const value_type tag_list_value = {"TAG:TAG...", sizeof(tag_list), list_parse, list_print,
                                   ':',          &tag_value};
