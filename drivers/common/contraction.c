/* Cuts a contraction into blocks of results, and each block's sums into tiles. */
#include "drivers/common/contraction.h"

#include "harness/base/hash.h"

/* Below this many terms, waking the other threads costs more than it saves. */
enum { PARALLEL_TERMS = 1 << 17 };

/* Shorter sums are quicker to compute again than to fetch from memory that has gone cold. */
enum { MIN_SHARED_LENGTH = 16 };

static int64_t blocks_in(int64_t size) { return (size + TILE_WIDTH - 1) / TILE_WIDTH; }

/* The blocks of a dim are about equally wide, so that threads get equal shares. */
static int64_t block_width(int64_t size) {
    int64_t even = (size + blocks_in(size) - 1) / blocks_in(size);
    return (even + 15) / 16 * 16;
}

/* The caller frees `*memory`, which the product lies in. */
static tile_product sum_block(const contraction *c, const plan *pl, tile_span rows,
                              tile_span columns, double **memory) {
    int length = (int)MIN(TILE_LENGTH, c->length);
    *memory = g_malloc(tile_product_bytes(rows.count, columns.count, length, c->wants_squares));
    tile_product p = tile_product_in(*memory, rows.count, columns.count, length, c->wants_squares);
    p.has_independent_factors = c->has_independent_factors;
    for (int64_t k = 0; k < c->length; k += TILE_LENGTH) {
        rows.first_k = columns.first_k = k;
        rows.length = columns.length = (int)MIN(TILE_LENGTH, c->length - k);
        c->pack(pl, rows, p.left);
        c->pack(pl, columns, p.right);
        multiply_tiles(&p, rows.length);
    }
    return p;
}

/* Blocks are numbered in row-major order, batch after batch. `dots` has the results of `wanted`,
 * and takes those of them that lie in the block. */
static void compute_block(const contraction *c, const plan *pl, int64_t block, slab wanted,
                          dot_product *dots) {
    int64_t across = blocks_in(c->columns), down = blocks_in(c->rows);
    int64_t height = block_width(c->rows), width = block_width(c->columns);
    int64_t batch = block / across / down, row = block / across % down * height;
    int64_t column = block % across * width;
    tile_span rows = {false, batch, row, .count = (int)MIN(height, c->rows - row)};
    tile_span columns = {true, batch, column, .count = (int)MIN(width, c->columns - column)};
    /* Where the block's first result goes in `dots`. Rows that miss `dots` are left out. */
    int64_t corner = (batch * c->rows + row) * c->columns + column - wanted.first;
    for (; rows.count > 0 && corner + columns.count <= 0; rows.first++, rows.count--)
        corner += c->columns;
    while (rows.count > 0 && corner + (rows.count - 1) * c->columns >= wanted.count)
        rows.count--;
    if (rows.count == 0)
        return;
    g_autofree double *memory = NULL;
    tile_product p = sum_block(c, pl, rows, columns, &memory);
    for (int64_t r = 0, at = corner; r < rows.count; r++, at += c->columns) {
        const double *sums = p.sums.at + r * p.sums.stride;
        const double *squares = p.squares.at ? p.squares.at + r * p.squares.stride : NULL;
        for (int64_t i = MAX(0, -at), end = MIN(columns.count, wanted.count - at); i < end; i++)
            dots[at + i] = (dot_product){sums[i], squares ? squares[i] : 0};
    }
}

/* The number of the first block that has a part of the row of this result. */
static int64_t first_block_of(const contraction *c, int64_t result) {
    int64_t batch = result / c->columns / c->rows, row = result / c->columns % c->rows;
    return (batch * blocks_in(c->rows) + row / block_width(c->rows)) * blocks_in(c->columns);
}

static void compute(const contraction *c, const plan *pl, slab wanted, dot_product *dots) {
    if (wanted.count == 0)
        return;
    int64_t first = first_block_of(c, wanted.first);
    int64_t end = first_block_of(c, wanted.first + wanted.count - 1) + blocks_in(c->columns);
#pragma omp parallel for schedule(dynamic) if (wanted.count * c->length > PARALLEL_TERMS)
    for (int64_t block = first; block < end; block++)
        compute_block(c, pl, block, wanted, dots);
}

bool contraction_prepare(contraction *c, const plan *pl, uint64_t key, buffer_cache *memory) {
    int64_t results = c->batches * c->rows * c->columns;
    c->kept = (slab){0, MIN(results, SLAB)};
    /* Results that are not shared go to a scratch buffer of this contraction's own. */
    bool is_shared = results <= SLAB && c->length >= MIN_SHARED_LENGTH;
    buffer *b =
        buffer_cache_get(memory, is_shared ? hash_word(key, c->wants_squares) : (uintptr_t)c,
                         (size_t)c->kept.count * sizeof(dot_product), AT_START);
    if (!b)
        return false;
    c->dots = (dot_product *)b->data;
    if (b->is_new || !is_shared)
        compute(c, pl, c->kept, c->dots);
    return true;
}

void contraction_prepare_slab(contraction *c, const plan *pl, slab next) {
    if (next.first != c->kept.first)
        compute(c, pl, next, c->dots);
    c->kept = next;
}

void contraction_read(const contraction *c, const plan *pl, chunk part, dot_product *dots) {
    int64_t at = part.first - c->kept.first;
    if (at >= 0 && at + part.count <= c->kept.count)
        memcpy(dots, c->dots + at, (size_t)part.count * sizeof *dots);
    else
        compute(c, pl, (slab){part.first, part.count}, dots);
}

double contraction_memory(const plan *pl) {
    double bytes = 0;
    for (const operand *o = pl->operands; o < pl->operands + pl->op.tensor_count; o++)
        if (o->is_reduced)
            bytes += (double)o->tensor.size;
        else if (o->tensor.is_output)
            bytes += sizeof(dot_product) * (double)MIN(qb_element_count(&o->tensor), SLAB);
    return bytes;
}
