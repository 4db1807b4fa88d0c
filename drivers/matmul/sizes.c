/* Parsing, printing and drawing the sizes of a matmul. */
#include "drivers/matmul/matmul.h"

#include "harness/fuzz/kinds.h"

#include <string.h>

shape matmul_dst(const matmul_sizes *sizes) {
    shape dst = sizes->src;
    for (int d = 0; d < dst.rank; d++)
        if (d == dst.rank - 1 || (d < dst.rank - 2 && dst.dims[d] == 1))
            dst.dims[d] = sizes->weights.dims[d];
    return dst;
}

static bool check_sizes(const matmul_sizes *sizes, GError **error) {
    const int64_t *src = sizes->src.dims, *weights = sizes->weights.dims;
    int rank = sizes->src.rank;
    if (rank < 2 || sizes->weights.rank != rank)
        return fail(error, "src and the weights need equally many dimensions, and at least two");
    if (src[rank - 1] != weights[rank - 2])
        return fail(error,
                    "src has %" G_GINT64_FORMAT " columns, but the weights have %" G_GINT64_FORMAT
                    " rows",
                    src[rank - 1], weights[rank - 2]);
    for (int d = 0; d < rank - 2; d++)
        if (src[d] != weights[d] && src[d] != 1 && weights[d] != 1)
            return fail(error, "dimension %d of src and of the weights must be equal, or 1 in one",
                        d);
    return true;
}

/* 2.x may add the dims of dst. */
static bool sizes_parse(const field *f, const char *text, void *value, GError **error) {
    g_auto(GStrv) parts = split(text, ":");
    guint count = g_strv_length(parts);
    if (count != 2 && count != 3)
        return fail(error, "'%.80s' is not the sizes of src and of the weights, such as 8x16:16x4",
                    text);
    shape given[3];
    for (guint i = 0; i < count; i++)
        if (!shape_value.parse(f, parts[i], &given[i], error))
            return false;
    matmul_sizes sizes = {given[0], given[1]};
    if (!check_sizes(&sizes, error))
        return false;
    shape dst = matmul_dst(&sizes);
    *(matmul_sizes *)value = sizes;
    return count == 2 ||
           (given[2].rank == dst.rank && memcmp(given[2].dims, dst.dims, sizeof dst.dims) == 0) ||
           fail(error, "'%.80s' is not the sizes of the product", parts[2]);
}

static void sizes_print(const field *f, const void *value, int rank, GString *out) {
    const matmul_sizes *sizes = value;
    shape_value.print(f, &sizes->src, rank, out);
    shape_value.print(f, &sizes->weights, rank, g_string_append_c(out, ':'));
}

static void sizes_draw(const drawing *d) {
    static const int ranks[] = {2, 2, 2, 2, 3, 3, 3, 4, 4, 5};
    int rank = d->rank ? d->rank : PICK(d->random, ranks);
    int64_t drawn[QB_MAX_RANK + 1];
    any_sizes(d->random, drawn, rank + 1);
    matmul_sizes sizes = {{rank}, {rank}};
    for (int i = 0; i < rank; i++) {
        bool is_batch = i < rank - 2;
        sizes.src.dims[i] = is_batch && one_in(d->random, 8) ? 1 : drawn[i];
        sizes.weights.dims[i] = !is_batch ? drawn[i + 1] : one_in(d->random, 3) ? 1 : drawn[i];
    }
    sizes_print(d->field, &sizes, rank, d->out);
}

const value_type matmul_sizes_value = {"[Bx...]MxK:[Bx...]KxN", sizeof(matmul_sizes), sizes_parse,
                                       sizes_print, ':'};
const value_kind matmul_sizes_kind = {&matmul_sizes_value, sizes_draw};
