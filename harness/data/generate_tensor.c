/* Fills a whole tensor: chunk by chunk, or in grids if its last dim is not the innermost in memory.
 */
#include "harness/data/elements.h"
#include "harness/data/fill.h"
#include "harness/data/grid.h"

/* A grid's column then fills a cache line of f32. The width is no power of two, so that its rows of
 * codes fall into different sets of the cache. */
enum { GRID_HEIGHT = 16, GRID_WIDTH = CHUNK - 16, MIN_COLUMNS = 48 };

/* How far apart in row-major order two elements are that are neighbours in memory. */
static int64_t columns_of(const qb_tensor *t) {
    const qb_layout *l = &t->layout;
    int inner = t->rank - 1;
    for (int d = t->rank - 2; d >= 0; d--)
        if (t->dims[d] > 1 &&
            (t->dims[inner] == 1 || layout_step(l, d, 1) < layout_step(l, inner, 1)))
            inner = d;
    int64_t columns = 1;
    for (int d = inner + 1; d < t->rank; d++)
        columns *= t->dims[d];
    return columns;
}

static void generate_grid(const fill_spec *spec, qb_type type, uint64_t key, const qb_tensor *t,
                          void *data, int64_t columns, int64_t row, int64_t column) {
    uint32_t codes[GRID_HEIGHT * GRID_WIDTH];
    int64_t row_offsets[GRID_HEIGHT], column_offsets[GRID_WIDTH];
    /* Both lists of offsets include that of the tensor. */
    grid g = {-t->layout.offset, row_offsets, column_offsets,
              (int)MIN(GRID_HEIGHT, qb_element_count(t) / columns - row),
              (int)MIN(GRID_WIDTH, columns - column)};
    list_places(t, (chunk){column, g.width}, column_offsets);
    for (int r = 0; r < g.height; r++) {
        list_places(t, (chunk){(row + r) * columns, 1}, &row_offsets[r]);
        for (int c = 0, count; c < g.width; c += count) {
            int64_t first = (row + r) * columns + column + c;
            count = (int)MIN(g.width - c, CHUNK - first % CHUNK);
            generate(spec, type, key, (chunk){first, count}, &codes[r * g.width + c]);
        }
    }
    write_grid(t, data, g, codes);
}

void generate_tensor(const fill_spec *spec, qb_type type, uint64_t key, const qb_tensor *t,
                     void *data) {
    int64_t elements = qb_element_count(t), chunks = chunk_count(elements);
    int64_t columns = chunks >= PARALLEL_CHUNKS ? columns_of(t) : 1;
    if (columns >= MIN_COLUMNS) {
#pragma omp parallel for collapse(2)
        for (int64_t row = 0; row < elements / columns; row += GRID_HEIGHT)
            for (int64_t column = 0; column < columns; column += GRID_WIDTH)
                generate_grid(spec, type, key, t, data, columns, row, column);
        return;
    }
#pragma omp parallel for if (chunks >= PARALLEL_CHUNKS)
    for (int64_t n = 0; n < chunks; n++) {
        uint32_t codes[CHUNK];
        generate(spec, type, key, nth_chunk(elements, n), codes);
        write_codes(t, data, nth_chunk(elements, n), codes);
    }
}
