/* The fast path's inner loop for dot products: one tile of a matrix times one tile of another. */
#pragma once

enum { TILE_WIDTH = 64, TILE_LENGTH = 128 };

/* A part of up to TILE_WIDTH vectors: element k of vector i is at[k][i]. The spare entries keep the
 * rows from all falling into the same few sets of the CPU's cache. */
typedef struct {
    double at[TILE_LENGTH][TILE_WIDTH + 8];
} tile;

/* For each pair of a left and a right vector: the sum of the terms, and of their squares. */
typedef struct {
    double sums[TILE_WIDTH][TILE_WIDTH], squares[TILE_WIDTH][TILE_WIDTH];
} tile_sums;

/* Right vectors are taken this many at a time. The caller pads the last group with zeros. */
enum { TILE_LANES = 16 };

/* Adds `length` terms to each of `rows` by `columns` sums. The terms are
 * added in order, so the sums have the bits of a plain loop on any CPU. */
void multiply_tiles(const tile *left, const tile *right, int rows, int columns, int length,
                    tile_sums *out);
