/* Reports as files: written safely, read back the same, and refused if cut off. */
#include "harness/report/columns.h"
#include "harness/stored/results.h"

#include <glib/gstdio.h>
#include <setjmp.h>
#include <string.h>

#include <cmocka.h>

static const char *const names[] = {"=1+1",       "'=1+1",      "''-2",  "'plain",
                                    " @sum(a1) ", "+",          "a,\"b", "a;b\t=c",
                                    "<script>",   "größe 尺寸", "",      "\""};
enum { ROWS = G_N_ELEMENTS(names) };

static void write_report(const char *path, bool complete) {
    g_autoptr(table) t = result_table_open(&(table_files){path}, NULL);
    assert_non_null(t);
    for (int i = 0; i < ROWS; i++) {
        result r = {.figures = NO_FIGURES, .calls = 1234567890123, .row = i + 1, .rows = ROWS};
        for (const column *c = result_columns; c->name; c++)
            if (c->kind == COLUMN_TEXT)
                G_STRUCT_MEMBER(const char *, &r, c->offset) = "x";
        r.name = names[i];
        r.reason = "first\n  second\xff\n";
        r.figures.time_us = 1.25 * (i + 1);
        r.yardstick = (yardstick_ratio){"x", "x", 0.75, 0.5, NAN};
        assert_true(result_table_add(t, &r, NULL));
    }
    assert_true(table_finish(t, complete, NULL));
}

static bool check_row(void *context, const result *r, GError **error) {
    (void)error;
    int i = (*(int *)context)++;
    assert_string_equal(r->name, names[i]);
    assert_string_equal(r->reason, "first | second\uFFFD");
    assert_true(r->figures.time_us == 1.25 * (i + 1) && isnan(r->figures.gbps));
    assert_true(r->calls == 1234567890123 && r->row == i + 1);
    assert_true(r->yardstick.ratio == 0.75 && r->yardstick.low == 0.5 && isnan(r->yardstick.high));
    return true;
}

static char *contents(const char *path) {
    char *text = NULL;
    assert_true(g_file_get_contents(path, &text, NULL, NULL));
    return text;
}

static void replace(const char *path, const char *text, size_t size) {
    g_remove(path);
    assert_true(g_file_set_contents_full(path, text, (gssize)size, 0, 0600, NULL));
}

static void text_reads_back_and_is_no_formula(void **state) {
    (void)state;
    write_report("a.csv", true);
    int rows = 0;
    assert_true(report_read("a.csv", (read_options){0}, check_row, &rows, NULL));
    assert_int_equal(rows, ROWS);
    g_autofree char *text = contents("a.csv");
    assert_non_null(strstr(text, ",'=1+1,x,pass,"));
    assert_false(g_regex_match_simple(",\"? *[-=+@]", text, 0, 0));
}

static void a_cut_at_any_byte_is_told(void **state) {
    (void)state;
    write_report("a.csv", true);
    g_autofree char *text = contents("a.csv");
    size_t header = strcspn(text, "\r") + 1;
    for (size_t size = 1; size < strlen(text) - strlen("\r\n"); size++) {
        replace("cut.csv", text, size);
        g_autoptr(GError) error = NULL;
        int rows = 0;
        assert_false(report_read("cut.csv", (read_options){0}, check_row, &rows, &error));
        assert_non_null(strstr(error->message, "cut off"));
        rows = 0;
        read_options lenient = {.accept_incomplete = true};
        assert_true(report_read("cut.csv", lenient, check_row, &rows, NULL) == (size >= header));
    }
}

static void only_a_whole_file_replaces_an_earlier_one(void **state) {
    (void)state;
    replace("a.csv", "earlier", strlen("earlier"));
    write_report("a.csv", false);
    g_autofree char *kept = contents("a.csv");
    assert_string_equal(kept, "earlier");
    write_report("a.csv", true);
    g_autofree char *replaced = contents("a.csv");
    assert_true(g_str_has_prefix(replaced, "schema,id,"));
}

static void two_writers_of_one_new_path_do_not_mix(void **state) {
    (void)state;
    g_autoptr(output) first = output_open("b.txt", NULL), second = output_open("b.txt", NULL);
    assert_true(output_write(second, "22", 2, NULL) && output_write(first, "1111", 4, NULL));
    assert_true(output_finish(first, true, NULL) && output_finish(second, true, NULL));
    g_autofree char *text = contents("b.txt");
    assert_string_equal(text, "22");
}

static void an_abandoned_file_is_removed(void **state) {
    (void)state;
    output *o = output_open("c.txt", NULL);
    assert_true(output_write(o, "x", 1, NULL));
    output_free(o);
    assert_false(g_file_test("c.txt", G_FILE_TEST_EXISTS));
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(text_reads_back_and_is_no_formula),
                                       cmocka_unit_test(a_cut_at_any_byte_is_told),
                                       cmocka_unit_test(only_a_whole_file_replaces_an_earlier_one),
                                       cmocka_unit_test(two_writers_of_one_new_path_do_not_mix),
                                       cmocka_unit_test(an_abandoned_file_is_removed)};
    g_autofree char *folder = g_dir_make_tmp("qbench-XXXXXX", NULL);
    if (!folder || g_chdir(folder) != 0)
        return 1;
    int failures = cmocka_run_group_tests(tests, NULL, NULL);
    g_autoptr(GDir) files = g_dir_open(".", 0, NULL);
    for (const char *name; (name = g_dir_read_name(files));)
        g_remove(name);
    g_rmdir(folder);
    return failures;
}
