/* Multiplies two tiles, with TILE_LANES sums at a time held in vector registers. */
#include "references/common/tile.h"

#include "references/common/vectorize.h"

#include <string.h>

VECTORIZED static void multiply(const tile *left, const tile *right, int rows, int columns,
                                int length, tile_sums *restrict out) {
    for (int column = 0; column < columns; column += TILE_LANES)
        for (int row = 0; row < rows; row++) {
            double sums[TILE_LANES], squares[TILE_LANES];
            memcpy(sums, &out->sums[row][column], sizeof sums);
            memcpy(squares, &out->squares[row][column], sizeof squares);
            for (int k = 0; k < length; k++)
#pragma GCC unroll 4
                for (int i = 0; i < TILE_LANES; i++) {
                    double term = left->at[k][row] * right->at[k][column + i];
                    sums[i] += term;
                    squares[i] += term * term;
                }
            memcpy(&out->sums[row][column], sums, sizeof sums);
            memcpy(&out->squares[row][column], squares, sizeof squares);
        }
}

void multiply_tiles(const tile *left, const tile *right, int rows, int columns, int length,
                    tile_sums *out) {
    multiply(left, right, rows, columns, length, out);
}
