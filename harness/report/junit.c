/* Formats results as JUnit test cases. */
#include "harness/report/junit.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <unistd.h>

#define HEAD "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites>\n<testsuite name=\"qbench\" "
#define THE_RUN "<testcase classname=\"qbench\" name=\"the run\"><error message=\""
#define TAIL "</testsuite>\n</testsuites>\n"

static bool fail_to_spool(GError **error) {
    return fail(error, "cannot keep the JUnit cases in %s: %s", g_get_tmp_dir(), g_strerror(errno));
}

bool junit_begin(junit *j, GError **error) {
    g_autofree char *path = g_build_filename(g_get_tmp_dir(), "qbench-XXXXXX", NULL);
    int fd = g_mkstemp_full(path, O_RDWR | O_CLOEXEC, 0600);
    *j = (junit){fd >= 0 && unlink(path) == 0 ? fdopen(fd, "w+") : NULL};
    return j->cases || fail_to_spool(error);
}

/* XML 1.0 cannot represent most control characters, U+FFFE or U+FFFF, so they become '?'. */
static void print_escaped(FILE *out, const char *text, gssize length) {
    g_autofree char *valid = g_utf8_make_valid(text, length);
    for (char *c = valid; *c; c = g_utf8_next_char(c)) {
        gunichar code = g_utf8_get_char(c);
        if ((code < ' ' && code != '\n' && code != '\t') || code == 0xFFFE || code == 0xFFFF)
            memset(c, '?', (size_t)g_unichar_to_utf8(code, NULL));
    }
    g_autofree char *escaped = g_markup_escape_text(valid, -1);
    fputs(escaped, out);
}

/* Counts the case, and returns the name of its child element, or NULL for a pass. */
static const char *element_for(junit *j, const result *r) {
    j->tests++;
    if (r->effect != EFFECT_FAILS) {
        bool is_skipped = r->status != STATUS_PASS && r->status != STATUS_TIMED;
        j->skipped += is_skipped;
        return is_skipped ? "skipped" : NULL;
    }
    bool is_error = r->status == STATUS_CRASH || r->status == STATUS_TIMEOUT;
    ++*(is_error ? &j->errors : &j->failures);
    return is_error ? "error" : "failure";
}

bool junit_add(junit *j, const result *r, GError **error) {
    FILE *cases = j->cases;
    g_autofree char *suite = g_strdup_printf("%s.%s.threads-%d", r->driver, r->isa, r->threads);
    g_autofree char *name =
        g_strconcat(r->name, *r->name ? ": " : "", r->problem, " [", r->id, "]", NULL);
    fputs("<testcase classname=\"", cases);
    print_escaped(cases, suite, -1);
    fputs("\" name=\"", cases);
    print_escaped(cases, name, -1);
    fprintf(cases, "\" time=\"%.9f\">", isnan(r->figures.time_us) ? 0 : r->figures.time_us / 1e6);
    const char *element = element_for(j, r);
    if (element) {
        fprintf(cases, "<%s message=\"%s: ", element, status_names[r->status]);
        print_escaped(cases, r->reason, first_line_length(r->reason));
        fputs("\">", cases);
        if (!status_is_skip(r->status) || *r->cause) {
            g_autofree char *details = g_strconcat(r->cause, *r->cause ? "\n" : "", r->reason, "\n",
                                                   r->impl, "\n", r->repro, NULL);
            print_escaped(cases, details, -1);
        }
        fprintf(cases, "</%s>", element);
    }
    fputs("</testcase>\n", cases);
    return !ferror(cases) || fail_to_spool(error);
}

bool junit_write(junit *j, const char *verdict, output *to, GError **error) {
    if (verdict && j->failures + j->errors == 0) {
        j->tests++;
        j->errors++;
        fputs(THE_RUN, j->cases);
        print_escaped(j->cases, verdict, -1);
        fputs("\"/></testcase>\n", j->cases);
    }
    fputs(TAIL, j->cases);
    if (fflush(j->cases) != 0 || ferror(j->cases))
        return fail_to_spool(error);
    rewind(j->cases);

    char block[1 << 16];
    size_t size =
        (size_t)snprintf(block, sizeof block,
                         HEAD "tests=\"%ld\" failures=\"%ld\" errors=\"%ld\" skipped=\"%ld\">\n",
                         j->tests, j->failures, j->errors, j->skipped);
    for (; size > 0; size = fread(block, 1, sizeof block, j->cases))
        if (!output_write(to, block, size, error))
            return false;
    return ferror(j->cases) ? fail_to_spool(error) : output_finish(to, true, error);
}

void junit_invalidate_pass(const char *path) {
    output_invalidate_pass(path, "\\Q" HEAD "\\Etests=\"\\d+\" failures=\"0\" errors=\"0\"",
                           HEAD "tests=\"1\" failures=\"0\" errors=\"1\" skipped=\"0\">\n" THE_RUN
                                "the run has not finished\"/></testcase>\n" TAIL);
}
