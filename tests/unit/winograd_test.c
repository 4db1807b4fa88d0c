/* The bound of Winograd's algorithm, against a plain one in f32 that makes 4x4 results from a 6x6
 * tile and 3x3 weights. */
#include "references/convolution.h"

#include <glib.h>
#include <setjmp.h>
#include <stdarg.h>

#include <cmocka.h>

enum { TILE = 6, TAPS = 3, RESULTS = 4 };

/* How many are transformed for each length of the sum. */
enum { TILES = 1 << 13 };

/* Each is used from its top left corner. */
typedef struct {
    float at[TILE][TILE];
} square;

/* Both factors are evaluated as polynomials at 0, 1, -1, 2, -2 and infinity. */
static const square of_src = {{{4, 0, -5, 0, 1, 0},
                               {0, -4, -4, 1, 1, 0},
                               {0, 4, -4, -1, 1, 0},
                               {0, -2, -1, 2, 1, 0},
                               {0, 2, -1, -2, 1, 0},
                               {0, 4, 0, -5, 0, 1}}};
static const square of_weights = {{{1 / 4.F, 0, 0},
                                   {-1 / 6.F, -1 / 6.F, -1 / 6.F},
                                   {-1 / 6.F, 1 / 6.F, -1 / 6.F},
                                   {1 / 24.F, 1 / 12.F, 1 / 6.F},
                                   {1 / 24.F, -1 / 12.F, 1 / 6.F},
                                   {0, 0, 1}}};
static const square of_sums = {
    {{1, 1, 1, 1, 1, 0}, {0, 1, -1, 2, -2, 0}, {0, 1, 1, 4, 4, 0}, {0, 1, -1, 8, -8, 1}}};

static square times_transposed(const square *a, square b) {
    square product = {0};
    for (int i = 0; i < TILE; i++)
        for (int j = 0; j < TILE; j++)
            for (int k = 0; k < TILE; k++)
                product.at[i][j] += a->at[i][k] * b.at[j][k];
    return product;
}

/* t x t', which transforms both dims. */
static square transformed(const square *t, square x) {
    return times_transposed(t, times_transposed(t, x));
}

typedef struct {
    double src_size, weights_size;
    bool are_integers;
} data;

static square any_square(GRand *random, int width, double size, bool is_integer) {
    square x = {0};
    for (int i = 0; i < width * width; i++)
        x.at[i / width][i % width] =
            (float)(is_integer ? g_rand_int_range(random, -(int)size, (int)size + 1)
                               : g_rand_double_range(random, -size, size));
    return x;
}

/* The largest error in one tile of results, as a share of the bound. With `drops_tap`, the
 * algorithm misses one tap of one channel, whose weight is a quarter of the largest. */
static double share_of_bound(GRand *random, data d, int channels, bool drops_tap) {
    square sums = {0};
    double right[RESULTS * RESULTS] = {0};
    for (int c = 0; c < channels; c++) {
        square src = any_square(random, TILE, d.src_size, d.are_integers);
        square weights = any_square(random, TAPS, d.weights_size, d.are_integers);
        if (drops_tap && c == 0)
            weights.at[0][0] = (float)d.weights_size / 4;
        for (int i = 0; i < RESULTS * RESULTS; i++)
            for (int tap = 0; tap < TAPS * TAPS; tap++)
                right[i] += (double)src.at[i / RESULTS + tap / TAPS][i % RESULTS + tap % TAPS] *
                            weights.at[tap / TAPS][tap % TAPS];
        if (drops_tap && c == 0)
            weights.at[0][0] = 0;
        square left = transformed(&of_src, src), other = transformed(&of_weights, weights);
        for (int i = 0; i < TILE; i++)
            for (int j = 0; j < TILE; j++)
                sums.at[i][j] += left.at[i][j] * other.at[i][j];
    }
    square got = transformed(&of_sums, sums);
    double worst = 0;
    for (int i = 0; i < RESULTS * RESULTS; i++)
        worst = fmax(worst, fabs(got.at[i / RESULTS][i % RESULTS] - right[i]));
    return worst / winograd_error((int64_t)channels * TAPS * TAPS, d.src_size, d.weights_size);
}

/* As on the full-range pass and on the exact one. */
static const data kinds_of_data[] = {{1, 1, false}, {64, 4, true}};
static const int channel_counts[] = {1, 3, 16, 64, 512, 2048};

static void a_right_result_is_well_within_the_bound(void **state) {
    (void)state;
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    for (size_t k = 0; k < G_N_ELEMENTS(kinds_of_data); k++)
        for (size_t c = 0; c < G_N_ELEMENTS(channel_counts); c++) {
            double worst = 0;
            for (int tile = 0; tile < TILES / channel_counts[c]; tile++)
                worst =
                    fmax(worst, share_of_bound(random, kinds_of_data[k], channel_counts[c], false));
            print_message("%s, %d channels: %.3f of the bound\n",
                          kinds_of_data[k].are_integers ? "integers" : "full range",
                          channel_counts[c], worst);
            assert_true(worst > 0.002 && worst < 0.5);
        }
}

static void one_dropped_tap_is_outside_it(void **state) {
    (void)state;
    g_autoptr(GRand) random = g_rand_new_with_seed(2);
    for (size_t k = 0; k < G_N_ELEMENTS(kinds_of_data); k++)
        for (size_t c = 0; c < G_N_ELEMENTS(channel_counts); c++)
            assert_true(share_of_bound(random, kinds_of_data[k], channel_counts[c], true) > 1);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(a_right_result_is_well_within_the_bound),
                                       cmocka_unit_test(one_dropped_tap_is_outside_it)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
