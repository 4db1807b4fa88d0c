/* Layouts, generated data, guarded buffers and the memory at hand. */
#include "harness/data/buffer_cache.h"
#include "harness/data/elements.h"
#include "harness/data/fill.h"
#include "harness/problem/layout.h"
#include "harness/problem/list.h"
#include "harness/timing/machine.h"
#include "references/common/types.h"

#include <glib/gstdio.h>
#include <setjmp.h>
#undef fail
#include <cmocka.h>

static qb_tensor tensor_of(const char *text) {
    problem p;
    plan pl;
    assert_true(problem_parse(&p, text, NULL));
    plan_make(&pl, &p);
    assert_int_equal(pl.state, PLAN_READY);
    return *pl.tensors[0];
}

static void blocked_layouts_have_worked_strides(void **state) {
    (void)state;
    qb_tensor t = tensor_of("eltwise --tag=nChw16c 19x21x3x2");
    assert_memory_equal(t.layout.strides, ((int64_t[]){192, 96, 32, 16}), 4 * sizeof(int64_t));
    assert_int_equal(padded_dim(&t, 1), 32);
    assert_int_equal(t.size, 19 * 192 * 4);
    /* 21 is 1 * 16 + 1 * 4 + 1, and a tile is 4 of b by 16 of a by 4 of b. */
    t = tensor_of("eltwise --tag=AB4b16a4b 16x32");
    assert_int_equal(layout_step(&t.layout, 1, 21), 256 + 64 + 1);
    assert_int_equal(layout_step(&t.layout, 0, 3), 12);
    t = tensor_of("eltwise --views=400000x80000@300000x8 2x8");
    assert_int_equal(t.layout.offset, INT64_C(24000000008));
}

/* The walk by runs agrees with the offset of each element on its own. */
static void walks_follow_the_layout(void **state) {
    (void)state;
    const char *const problems[] = {
        "eltwise --tag=cab 3x5x7",        "eltwise --tag=aBc4b 3x5x7",
        "eltwise --tag=ABc2b3a2b 4x9x2",  "eltwise --tag=bCa8c 2x1x19",
        "eltwise --strides=2x9x50 3x5x2", "eltwise --views=5x6x7@1x2x3 3x4x2"};
    uint32_t offsets[CHUNK], codes[CHUNK];
    for (uint32_t i = 0; i < CHUNK; i++)
        offsets[i] = i;
    for (size_t n = 0; n < G_N_ELEMENTS(problems); n++) {
        qb_tensor t = tensor_of(problems[n]);
        for (int count = (int)qb_element_count(&t), first = 0; first < count; first += 5) {
            read_codes(&t, offsets, &t, (chunk){first, count - first}, codes);
            for (int i = first; i < count; i++) {
                int64_t at[QB_MAX_RANK], offset = t.layout.offset;
                coordinates_of(&t, i, at);
                for (int d = 0; d < t.rank; d++)
                    offset += layout_step(&t.layout, d, at[d]);
                assert_int_equal(codes[i - first], offset);
            }
        }
    }
}

static void data_covers_its_type_without_a_period(void **state) {
    (void)state;
    uint32_t codes[CHUNK], others[CHUNK], any_bits = 0;
    bool seen[256] = {0};
    fill_spec bytes = fill_wide(QB_S8, 100, INFINITY), floats = fill_wide(QB_F32, 16, FLT_MAX);
    for (int n = 0; n < 16; n++) {
        generate(&bytes, QB_S8, 1, (chunk){n * CHUNK, CHUNK}, codes);
        for (int i = 0; i < CHUNK; i++)
            seen[codes[i]] = true;
    }
    assert_null(memchr(seen, false, sizeof seen));
    generate(&floats, QB_F32, 1, (chunk){CHUNK, CHUNK}, codes);
    generate(&floats, QB_F32, 1, (chunk){CHUNK + (INT64_C(1) << 32), CHUNK}, others);
    int alike = 0;
    for (int i = 0; i < CHUNK; i++) {
        any_bits |= codes[i];
        alike += codes[i] == others[i];
    }
    assert_int_equal(any_bits, UINT32_MAX);
    assert_true(alike < 10);
    generate(&bytes, QB_S8, 2, (chunk){0, 4}, codes);
    assert_true(codes[1] == 0x7f && codes[3] == 0x80);
}

/* A large tensor whose last dim is not the innermost is filled in another order. */
static void data_is_the_same_in_every_layout(void **state) {
    (void)state;
    const char *const problems[] = {"eltwise --tag=ba 35x1031",
                                    "eltwise --tag=acdb 2x19x23x41",
                                    "eltwise --tag=aBc8b 3x13x1100",
                                    "eltwise --tag=BA16a4b 250x133",
                                    "eltwise --dt=u4 --tag=ba 35x1031",
                                    "eltwise --dt=bf16 --strides=1x700 683x49",
                                    "eltwise --dt=s8 --tag=ba --views=40x1040@3x5 35x1031"};
    for (size_t n = 0; n < G_N_ELEMENTS(problems); n++) {
        qb_tensor t = tensor_of(problems[n]);
        int64_t count = qb_element_count(&t);
        assert_true(chunk_count(count) >= PARALLEL_CHUNKS);
        fill_spec specs[] = {
            fill_grid(t.type, 1, -9, 9), fill_uniform(t.type, -9, 9),
            fill_wide(t.type, 4, 100),   {FILL_SCALES, .typical = 2},
            {FILL_POWERS, .typical = 2}, {FILL_LISTED, 3, .edge_values = {1, 2, 5}}};
        specs[1].specials =
            types[t.type].is_integer ? (special_places){0} : (special_places){1500, 5003};
        for (size_t s = 0; s < G_N_ELEMENTS(specs); s++) {
            g_autofree void *data = g_malloc0(t.size);
            generate_tensor(&specs[s], t.type, s, &t, data);
            for (int64_t c = 0; c < chunk_count(count); c++) {
                uint32_t got[CHUNK], in_row_major[CHUNK];
                chunk part = nth_chunk(count, c);
                read_codes(&t, data, &t, part, got);
                generate(&specs[s], t.type, s, part, in_row_major);
                assert_memory_equal(got, in_row_major, (size_t)part.count * sizeof *got);
            }
        }
    }
}

static void the_cache_keeps_what_is_in_use_and_forgets_the_rest(void **state) {
    (void)state;
    buffer_cache *s = buffer_cache_new();
    buffer *first = buffer_cache_get(s, 0, 10, AT_END);
    assert_true(first->is_new && first->data + 10 == first->pages + first->span);
    for (uint64_t key = 1; key < 2000; key++)
        buffer_cache_get(s, key, 10, AT_END);
    assert_false(buffer_cache_get(s, 0, 10, AT_END)->is_new);
    buffer_cache_release(s);
    buffer_cache_get(s, 2000, 10, AT_END);
    assert_true(buffer_cache_get(s, 1, 10, AT_END)->is_new);
    buffer_cache_free(s);
}

/* Stored baselines are matched by these. */
static void ids_never_change(void **state) {
    (void)state;
    g_autoptr(problem_list) list = list_new();
    for (int i = 0; i < 2; i++)
        assert_true(list_add(list, "sum --sdt=u8:s8 8x64", i ? "named" : "", 0, NULL));
    assert_string_equal(problem_id(list_at(list, 0)).text, "sum-0ff212bc56d65c73");
    assert_string_equal(problem_id(list_at(list, 1)).text, "sum-0ff212bc56d65c73-2");
}

/* `files` holds names and contents in turn. */
static double left_with(const char *const *files) {
    g_autofree char *folder = g_dir_make_tmp(NULL, NULL);
    g_autoptr(GPtrArray) paths = g_ptr_array_new_with_free_func(g_free);
    for (; *files; files += 2) {
        g_ptr_array_add(paths, g_build_filename(folder, files[0], NULL));
        assert_true(g_file_set_contents(paths->pdata[paths->len - 1], files[1], -1, NULL));
    }
    double left = cgroup_memory_left(folder);
    for (guint i = 0; i < paths->len; i++)
        g_remove(paths->pdata[i]);
    g_rmdir(folder);
    return left;
}

static void cgroups_of_both_versions_limit_memory(void **state) {
    (void)state;
    assert_true(
        left_with((const char *[]){"memory.max", "1000\n", "memory.current", "700\n", "memory.stat",
                                   "anon 5\ninactive_file 40\nactive_file 2\n", NULL}) == 342);
    assert_true(left_with((const char *[]){"memory.limit_in_bytes", "1000\n",
                                           "memory.usage_in_bytes", "100\n", NULL}) == 900);
    assert_true(isinf(left_with((const char *[]){"memory.max", "max\n", NULL})));
    assert_true(
        isinf(left_with((const char *[]){"memory.limit_in_bytes", "9223372036854771712\n", NULL})));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(blocked_layouts_have_worked_strides),
        cmocka_unit_test(walks_follow_the_layout),
        cmocka_unit_test(data_covers_its_type_without_a_period),
        cmocka_unit_test(data_is_the_same_in_every_layout),
        cmocka_unit_test(the_cache_keeps_what_is_in_use_and_forgets_the_rest),
        cmocka_unit_test(ids_never_change),
        cmocka_unit_test(cgroups_of_both_versions_limit_memory)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
