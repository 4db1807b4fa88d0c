/* Reading Lua problem sets, their error messages, and printing problems as Lua. */
#include "harness/input/lua/lua.h"

#include "harness/problem/driver.h"

#include <glib/gstdio.h>
#include <setjmp.h>
#include <unistd.h>

#include <cmocka.h>

/* Returns the problems, one a line, with any name and calls; or else the error, starting at its
 * line number. */
static char *read_source(const char *source, const driver *only, GString *as_lua) {
    g_autofree char *path = NULL;
    close(g_file_open_tmp("qbench-XXXXXX.lua", &path, NULL));
    assert_true(g_file_set_contents_full(path, source, -1, G_FILE_SET_CONTENTS_NONE, 0600, NULL));
    g_autoptr(problem_list) list = list_new();
    g_autoptr(GError) error = NULL;
    bool ok = read_lua(path, only, list, &error);
    g_unlink(path);
    if (!ok) {
        assert_true(g_str_has_prefix(error->message, path));
        return g_strdup(error->message + strlen(path) + 1);
    }
    GString *out = g_string_new("");
    for (guint i = 0; i < list->entries->len; i++) {
        const listed_problem *entry = list_at(list, i);
        g_string_append_printf(out, "%s%s", i ? "\n" : "", entry->text);
        if (*entry->name || entry->calls > 0)
            g_string_append_printf(out, " [%s] %g", entry->name, entry->calls);
        if (as_lua)
            print_lua(as_lua, entry);
    }
    return g_string_free(out, false);
}

static const char *const good[][2] = {
    {"", ""},
    {"sum { dims = { 8, 2^6 }, sdt = { 'u8', 's8' }, scales = { 0.1, 2 }, inplace = false }",
     "sum --sdt=u8:s8 --scales=0.1:2 8x64"},
    {"\xef\xbb\xbf#!qbench\r\nreorder { DIMS = ' 4 X 2 ', Ddt = 'S8\\t' } -- caf\xe9\r\n",
     "quantize --ddt=s8 4x2"},
    {"ip { dims = { oc = 32, ic = 16, ih = 3, mb = each { 1, 4 } } }",
     "inner-product mb1ic16ih3iw3oc32\ninner-product mb4ic16ih3iw3oc32"},
    {"inner_product { dims = 'ic1oc1', attr_post_ops = { { 'sum', 1e30 }, 'relu' },"
     " attr_scales = { wei = 'per_oc', src = { 'common', 0.5 } } }",
     "inner-product --attr-scales=src:common:0.5+wei:per_oc --attr-post-ops=sum:1e30+relu "
     "mb2ic1oc1"},
    {"quantize { dims = '2x3', strides = { { 4, 1 }, '5x1' }, ['runtime-dim-mask'] = 1 }",
     "quantize --strides=4x1:5x1 --runtime-dim-mask=1 2x3"},
    {"eltwise { dt = each { 's8', 'u8' }, dims = each { 1, { 2, each { 3 } } } }",
     "eltwise --dt=s8 1\neltwise --dt=u8 1\neltwise --dt=s8 2x3\neltwise --dt=u8 2x3"},
    {"eltwise { each { { alg = 'elu', alpha = each { 1, 2 } }, {} }, { dims = 4 } }",
     "eltwise --alg=elu --alpha=1 4\neltwise --alg=elu --alpha=2 4\neltwise 4"},
    {"eltwise { dims = 1, alpha = -0.0, beta = 1 / 3, inplace = true, calls = 2.5,"
     " name = ' \"\\\\]] caf\xc3\xa9 a=b' }",
     "eltwise --alpha=-0 --beta=0.33333334 --inplace=true 1 [ \"\\]] caf\xc3\xa9 a=b] 2.5"},
    {"for _, n in pairs { d = 4, b = 2, c = 3, 1 } do sum { dims = n } end",
     "sum 1\nsum 2\nsum 3\nsum 4"},
    {"assert(not (io or os or debug or package or dofile or loadfile or string.dump))\n"
     "assert(select(2, load('\\27Lua', 'x', 'b')):find 'attempt to load a binary chunk')\n"
     "assert(not pcall(require, 'absent'))\n"
     "unset = nil; sum { dims = unset or load('return n', 'x', 't', { n = 5 })() }",
     "sum 5"}};

static const char *const bad[][2] = {
    {"\nsum {\n dims = 1,\n sdtt = 's8' }", "2: unknown key 'sdtt'; did you mean 'sdt'?"},
    {"sum { dims = 1, nmae = 'x' }", "1: unknown key 'nmae'; did you mean 'name'?"},
    {"eltwise { dims = 1, alg = 'rleu' }",
     "1: alg: unknown algorithm 'rleu'; did you mean 'relu'?"},
    {"eltwize { dims = 1 }", "1: unknown variable 'eltwize'; did you mean 'eltwise'?"},
    {"sum { dims = 1, ddt = bf16 }", "1: unknown variable 'bf16'; if it is text, put it in quotes"},
    {"sum {}", "1: dims is missing"},
    {"sum { dims = -4 }", "1: dims: -4 is negative"},
    {"sum { dims = 2^70 }", "1: dims: 1180591620717411303424 is too large"},
    {"sum { dims = { 2^30, 2^30 } }", "1: dims: 1.15e+18 elements is too large"},
    {"sum { dims = 2.5 }", "1: dims: '2.5' is not a whole number"},
    {"sum { dims = 1, scales = 1 / 0 }", "1: scales: inf is not a finite f32"},
    {"sum { dims = 1, scales = { 1, 2, 3 } }", "1: scales: give one entry"},
    {"sum { dims = print }", "1: dims: cannot be a function"},
    {"sum { dims = '1\\0002' }", "1: dims: holds a line break or another control character"},
    {"sum { dims = 1, name = 'a\\tb' }", "1: name: holds a line break"},
    {"sum { dims = 1, name = true }", "1: name: cannot be a boolean"},
    {"sum { dims = 1, calls = -1 }", "1: calls: '-1' is not a count"},
    {"sum { dims = { '8x8', '4x4' } }", "1: dims: '8x8' is not one entry of a list"},
    {"sum { dims = 1, ddt = { 's8', 'u8' } }", "1: ddt: takes no list here"},
    {"sum { dims = 1, ddt = { a = 1 } }", "1: ddt: takes no table with keys"},
    {"sum { dims = 1, { dims = 2 } }", "1: dims is given twice"},
    {"sum { '8x8' }", "1: sum: a string has no key"},
    {"sum({ dims = 1 }, { dims = 2 })", "1: sum takes one table"},
    {"sum(setmetatable({ dims = 1 }, { __index = { ddt = 's8' } }))", "1: sum: keys inherited"},
    {"local t = {}; t[1] = t; sum(t)", "1: sum: tables are nested more than"},
    {"sum { dims = each {} }", "1: each: the list is empty"},
    {"sum { dims = each { 1, nil, 3 } }", "1: each: an entry of the list is nil"},
    {"sum { dims = each(math.absent) }", "1: each takes one list"},
    {"sum { dims = each { a = 1 } }", "1: each: takes a list here"},
    {"sum { dims = 1 }\npcall(sum, { dims = 1, oops = 1 })", "2: unknown key 'oops'"},
    {"\ncoroutine.resume(coroutine.create(sum), { dims = 'x' })", "2: dims: "},
    {"\n\nsum { dims = = 1 }", "3: unexpected symbol"},
    {"sum { dims = \u201c8\u201d }", "1: unexpected symbol near '<\\226>'; outside strings"},
    {"\nerror('stop', 0)", "2: stop"},
    {"\nio.open('x')", "2: attempt to index a nil value (global 'io'); the file has no io"},
    {"\33Lua", "1: bytecode is not allowed"},
    {"local function f() return 1 + f() end\nf()", "1: stack overflow"},
    {"\npcall(string.rep, 'x', 1 << 30)", "2: out of memory"},
    {"local n = {}; for i = 1, 1000 do n[i] = i end\nsum { dims = { each(n), each(n), each(n) } }",
     "2: 1000000000 problems is more than the limit of 1000000"}};

static void reads_good_files_and_writes_them_back(void **state) {
    (void)state;
    for (size_t i = 0; i < G_N_ELEMENTS(good); i++) {
        g_autoptr(GString) written = g_string_new("");
        g_autofree char *first = read_source(good[i][0], NULL, written);
        g_autofree char *second = read_source(written->str, NULL, NULL);
        assert_string_equal(first, good[i][1]);
        assert_string_equal(second, good[i][1]);
    }
}

static void names_the_line_and_the_cause(void **state) {
    (void)state;
    for (size_t i = 0; i < G_N_ELEMENTS(bad); i++) {
        g_autofree char *message = read_source(bad[i][0], NULL, NULL);
        g_autofree char *start = g_strndup(message, strlen(bad[i][1]));
        assert_string_equal(start, bad[i][1]);
    }
}

static void selects_one_driver_but_checks_all(void **state) {
    (void)state;
    const driver *sum = driver_find("sum", NULL);
    g_autofree char *kept = read_source("eltwise { dims = 1 } sum { dims = 2 }", sum, NULL);
    g_autofree char *refused = read_source("eltwise { dims = -1 } sum { dims = 2 }", sum, NULL);
    assert_string_equal(kept, "sum 2");
    assert_string_equal(refused, "1: dims: -1 is negative");
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(reads_good_files_and_writes_them_back),
                                       cmocka_unit_test(names_the_line_and_the_cause),
                                       cmocka_unit_test(selects_one_driver_but_checks_all)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
