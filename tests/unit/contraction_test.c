/* The contraction engine against a plain loop, on factors that exist only as formulas. */
#include "drivers/common/contraction.h"
#include "harness/base/hash.h"
#include "tests/unit/cache_fixture.h"

#include <setjmp.h>
#undef fail
#include <cmocka.h>

/* The right factor is shared by pairs of batches. The first pair has full f32 mantissas within 1 of
 * zero. The second has integers whose tiles floats can sum, and the third has larger ones. */
static double factor_at(bool is_right, int64_t batch, int64_t vector, int64_t k) {
    const int64_t place[] = {is_right, is_right ? batch / 2 : batch, vector, k};
    double x = (double)(int32_t)hash_bytes(0, place, sizeof place) * 0x1p-31;
    return batch < 2 ? (float)x : floor(fabs(x) * (batch < 4 ? 290 : 1000));
}

static void pack(const plan *pl, tile_span span, tile out) {
    (void)pl;
    g_assert(span.count <= TILE_WIDTH && span.length <= TILE_LENGTH);
    for (int k = 0; k < span.length; k++)
        for (int i = 0; i < span.count; i++)
            *tile_at(span, out, i, k) =
                factor_at(span.is_right, span.batch, span.first + i, span.first_k + k);
}

static void never_pack(const plan *pl, tile_span span, tile out) {
    (void)pl, (void)span, (void)out;
    g_assert_not_reached();
}

/* Up to a chunk of results, from `first` on, have sums with the very bits of the plain loop. */
static void check_from(const contraction *c, int64_t first) {
    dot_product dots[CHUNK];
    chunk part = {first, (int)MIN(CHUNK, c->batches * c->rows * c->columns - first)};
    contraction_read(c, NULL, part, dots);
    for (int64_t at = first; at < first + part.count; at++) {
        int64_t batch = at / c->columns / c->rows, row = at / c->columns % c->rows;
        dot_product right = {0};
        for (int64_t k = 0; k < c->length; k++) {
            double term =
                factor_at(false, batch, row, k) * factor_at(true, batch, at % c->columns, k);
            right = (dot_product){right.sum + term, right.squares + term * term};
        }
        assert_true(dots[at - first].sum == right.sum);
        assert_true(fabs(dots[at - first].squares - (c->wants_squares ? right.squares : 0)) <=
                    2e-5 * right.squares);
    }
}

static void sizes_around_the_edges_of_tiles(void **state) {
    const contraction cases[] = {{1, 1, 1, 1},
                                 {1, 3, 5, 0},
                                 {2, 0, 5, 3},
                                 {1, 1, 17, 2 * TILE_LENGTH + 1},
                                 {1, 7, TILE_WIDTH, TILE_LENGTH},
                                 {1, TILE_WIDTH + 1, 1, TILE_LENGTH - 1},
                                 {3, TILE_WIDTH + 3, 2 * TILE_WIDTH + 5, 2},
                                 {6, 7, 19, 2 * TILE_LENGTH + 1}};
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        contraction c = cases[i];
        c.pack = pack;
        c.wants_squares = i % 3 != 0;
        assert_true(contraction_prepare(&c, NULL, i, *state));
        for (int64_t first = 0; first < c.batches * c.rows * c.columns; first += CHUNK)
            check_from(&c, first);
    }
}

/* The largest error of the root of the squares, as a share of the true root. */
static double worst_estimate(buffer_cache *memory, int64_t length) {
    contraction c = {1, 16, CHUNK / 16, length, pack, true}, estimated = c;
    estimated.has_independent_factors = true;
    dot_product right[CHUNK], got[CHUNK];
    assert_true(contraction_prepare(&c, NULL, 1000 + (uint64_t)length, memory));
    contraction_read(&c, NULL, (chunk){0, CHUNK}, right);
    assert_true(contraction_prepare(&estimated, NULL, 9000 + (uint64_t)length, memory));
    contraction_read(&estimated, NULL, (chunk){0, CHUNK}, got);
    double worst = 0;
    for (int i = 0; i < CHUNK; i++) {
        assert_true(got[i].sum == right[i].sum);
        worst = fmax(worst, fabs(sqrt(got[i].squares / right[i].squares) - 1));
    }
    return worst;
}

static void estimated_squares_are_near_the_true_ones(void **state) {
    assert_true(worst_estimate(*state, 63) == 0);
    double shortest = worst_estimate(*state, 64);
    assert_true(shortest > 0 && shortest < 0.35);
    assert_true(worst_estimate(*state, TILE_LENGTH + 5) < 0.2);
    assert_true(worst_estimate(*state, 2000) < 0.07);
}

static void the_same_key_shares_the_work(void **state) {
    contraction first = {2, 9, 70, 20, pack}, second = {2, 9, 70, 20, never_pack};
    assert_true(contraction_prepare(&first, NULL, 100, *state));
    assert_true(contraction_prepare(&second, NULL, 100, *state));
    contraction_prepare_slab(&second, NULL, (slab){0, 1260});
    check_from(&second, 900);
}

/* The first slab ends in the middle of a batch, a block and a row. */
static void a_large_result_is_kept_one_slab_at_a_time(void **state) {
    contraction c = {3, 851, 853, 2, pack};
    int64_t results = c.batches * c.rows * c.columns;
    for (int problems = 0; problems < 2; problems++) {
        assert_true(contraction_prepare(&c, NULL, 200, *state));
        assert_int_equal(c.kept.count, SLAB);
        const int64_t places[] = {0, SLAB - CHUNK, SLAB - 9, SLAB, SLAB + 70000, results - 5};
        for (size_t i = 0; i < G_N_ELEMENTS(places); i++)
            check_from(&c, places[i]);
        contraction_prepare_slab(&c, NULL, (slab){SLAB, results - SLAB});
        for (size_t i = 0; i < G_N_ELEMENTS(places); i++)
            check_from(&c, places[i]);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(sizes_around_the_edges_of_tiles),
                                       cmocka_unit_test(estimated_squares_are_near_the_true_ones),
                                       cmocka_unit_test(the_same_key_shares_the_work),
                                       cmocka_unit_test(a_large_result_is_kept_one_slab_at_a_time)};
    return cmocka_run_group_tests(tests, make_cache, free_cache);
}
