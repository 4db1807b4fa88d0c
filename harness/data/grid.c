/* Copies a grid in strips of columns, which are narrow if its rows are neighbours in memory. */
#include "harness/data/grid.h"

#include "harness/data/elements.h"
#include "references/common/types.h"
#include "references/common/vectorize.h"

/* A cache holds this many lines even if they all fall into one of its sets. */
enum { STRIP = 8, CACHE_LINE = 64 };

static bool is_dense(const int64_t *offsets, int count) {
    int64_t differences = 0;
    for (int i = 0; i < count; i++)
        differences |= offsets[i] - offsets[0] - i;
    return differences == 0;
}

#define FOR_GRID(g, width, offset, code, pragma)                                                   \
    for (int64_t r = 0; r < (g).height; r++) {                                                     \
        int64_t row = (g).base + (g).rows[r];                                                      \
        _Pragma(pragma) for (int64_t c = 0; c < (width); c++) {                                    \
            int64_t at = row + (offset);                                                           \
            codes[r * (width) + c] = (code);                                                       \
        }                                                                                          \
    }

/* The first two cases stand apart so that the compiler vectorizes one, and unrolls the other. */
#define GATHER(g, code)                                                                            \
    if (has_dense_rows) {                                                                          \
        FOR_GRID(g, (g).width, (g).columns[0] + c, code, "omp simd")                               \
    } else if ((g).width == STRIP) {                                                               \
        FOR_GRID(g, STRIP, (g).columns[c], code, "GCC unroll 8")                                   \
    } else {                                                                                       \
        FOR_GRID(g, (g).width, (g).columns[c], code, "GCC unroll 4")                               \
    }

VECTORIZED static void gather_grid(grid g, bool has_dense_rows, int bits, const void *restrict data,
                                   uint32_t *restrict codes) {
    const uint8_t *bytes = data;
    if (bits == 32) {
        GATHER(g, ((const uint32_t *)data)[at])
    } else if (bits == 16) {
        GATHER(g, ((const uint16_t *)data)[at])
    } else if (bits == 8) {
        GATHER(g, bytes[at])
    } else {
        GATHER(g, bytes[at >> 1] >> (at & 1) * 4 & 15)
    }
}

VECTORIZED static void spread(const double *restrict block, grid g, double *restrict values,
                              int64_t row_stride, int64_t column_stride) {
    for (int64_t r = 0; r < g.height; r++)
        if (column_stride == 1 && g.width == STRIP)
            memcpy(values + r * row_stride, block + r * STRIP, STRIP * sizeof *block);
        else
            for (int64_t c = 0; c < g.width; c++)
                values[r * row_stride + c * column_stride] = block[r * g.width + c];
}

static grid part_of(grid g, int r, int c, int height, int width) {
    return (grid){g.base, g.rows + r, g.columns + c, MIN(height, g.height - r),
                  MIN(width, g.width - c)};
}

/* The CPU does not foresee where the next run of memory begins. */
static void prefetch(grid g, bool has_near_rows, int bits, const uint8_t *data) {
    int per_line = CACHE_LINE * 8 / bits;
    for (int r = 0; r < g.height; r += has_near_rows ? per_line : 1)
        for (int c = 0; c < g.width; c += has_near_rows ? 1 : per_line)
            __builtin_prefetch(data + (g.base + g.rows[r] + g.columns[c]) * bits / 8);
}

void read_grid(const operand *o, grid g, double *values, int64_t row_stride,
               int64_t column_stride) {
    enum { ROWS_AHEAD = 4 };
    bool has_dense_rows = is_dense(g.columns, g.width);
    bool has_near_rows =
        g.height >= STRIP && g.width > 1 && !has_dense_rows &&
        g.rows[1] - g.rows[0] < llabs(g.columns[g.width / 2] - g.columns[g.width / 2 - 1]);
    int width = has_near_rows ? STRIP : g.width, height = CHUNK / MAX(width, 1),
        bits = types[o->tensor.type].bits;
    for (int c = 0; c < g.width; c += width)
        for (int r = 0; r < g.height; r += height) {
            int next_r = has_near_rows ? r : r + ROWS_AHEAD * height,
                next_c = has_near_rows ? c + width : c;
            if (next_r < g.height && next_c < g.width)
                prefetch(part_of(g, next_r, next_c, height, width), has_near_rows, bits,
                         o->initial);
            grid part = part_of(g, r, c, height, width);
            uint32_t codes[CHUNK];
            double block[CHUNK], *out = values + r * row_stride + c * column_stride;
            bool is_one_run = part.height == 1 && column_stride == 1;
            gather_grid(part, has_dense_rows, bits, o->initial, codes);
            type_decode(o->initial_type, codes, part.height * part.width, is_one_run ? out : block);
            if (!is_one_run)
                spread(block, part, out, row_stride, column_stride);
        }
}

#define SCATTER(g, statement)                                                                      \
    for (int c = 0; c < (g).width; c++)                                                            \
        for (int64_t r = 0, column = (g).base + (g).columns[c]; r < (g).height; r++) {             \
            int64_t at = column + (g).rows[r];                                                     \
            uint32_t code = codes[r * (g).width + c];                                              \
            (statement);                                                                           \
        }

void write_grid(const qb_tensor *t, void *data, grid g, const uint32_t *codes) {
    int bits = types[t->type].bits;
    if (bits == 32) {
        SCATTER(g, ((uint32_t *)data)[at] = code)
    } else if (bits == 16) {
        SCATTER(g, ((uint16_t *)data)[at] = (uint16_t)code)
    } else if (bits == 8) {
        SCATTER(g, ((uint8_t *)data)[at] = (uint8_t)code)
    } else {
        SCATTER(g, put_nibble(data, at, code))
    }
}
