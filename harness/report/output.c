/* Opens, writes and renames output files. */
#include "harness/report/output.h"

#include "harness/base/clock.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#define PARTIAL ".partial-"

struct output {
    int fd;
    char *name;     /* as the user gave it */
    char *beside;   /* the temporary file, if there is an earlier file to replace */
    char *replaces; /* the real path of that earlier file */
    off_t size;
    int cause; /* the errno of a failed write */
    bool is_file, is_stdout, is_kept;
};

static bool fail_to_write(const output *o, int cause, GError **error) {
    return fail(error, "cannot write %s: %s", o->name, g_strerror(cause));
}

static output *output_new(const char *name) {
    output *o = g_new0(output, 1);
    o->fd = -1;
    o->name = g_strdup(name);
    return o;
}

static bool names_stream(const char *path, int fd) {
    struct stat named, stream;
    return stat(path, &named) == 0 && fstat(fd, &stream) == 0 && named.st_dev == stream.st_dev &&
           named.st_ino == stream.st_ino;
}

static bool open_beside(output *o, mode_t mode) {
    close(o->fd);
    o->fd = -1;
    o->replaces = realpath(o->name, NULL);
    if (!o->replaces)
        return false;
    o->beside = g_strconcat(o->replaces, PARTIAL "XXXXXX", NULL);
    o->fd = g_mkstemp_full(o->beside, O_WRONLY | O_CLOEXEC, (int)(mode & ACCESSPERMS));
    return o->fd >= 0;
}

static bool open_named(output *o) {
    /* If the name is that of a redirected stdout or stderr, its descriptor is duplicated. Opening
     * it again would write from the start of the file. */
    for (int fd = STDOUT_FILENO; fd <= STDERR_FILENO; fd++)
        if (names_stream(o->name, fd)) {
            o->is_stdout = fd == STDOUT_FILENO && !names_stream("/dev/null", fd);
            o->fd = fcntl(fd, F_DUPFD_CLOEXEC, STDERR_FILENO + 1);
            return o->fd >= 0;
        }
    o->fd = open(o->name, O_WRONLY | O_CREAT | O_CLOEXEC, 0666);
    if (o->fd < 0)
        return false;
    /* An empty file is written in place, unless its lock shows that another run has just opened
     * it. */
    bool is_busy = flock(o->fd, LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK;
    struct stat found;
    if (fstat(o->fd, &found) != 0)
        return false;
    if (!S_ISREG(found.st_mode))
        return true;
    o->is_file = (!is_busy && found.st_size == 0) || open_beside(o, found.st_mode);
    return o->is_file;
}

output *output_open(const char *path, GError **error) {
    g_autoptr(output) o = output_new(g_str_equal(path, "-") ? "/dev/stdout" : path);
    return open_named(o) || fail_to_write(o, errno, error) ? g_steal_pointer(&o) : NULL;
}

bool output_open_optional(output **o, const char *path, GError **error) {
    *o = NULL;
    return !path || !*path || (*o = output_open(path, error));
}

output *output_open_default(const char *subject, GError **error) {
    g_autoptr(GDateTime) now = g_date_time_new_now_utc();
    g_autofree char *stamp = g_date_time_format(now, "%Y%m%d-%H%M%S");
    g_autofree char *word = g_strndup(subject, 64);
    g_strcanon(word, G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "_-.", '_');
    g_autofree char *pattern = g_strdup_printf("reports/%s-%s-XXXXXX.csv", word, stamp);
    g_autoptr(output) o = output_new(pattern);
    if (g_mkdir_with_parents("reports", ACCESSPERMS) == 0)
        o->fd = g_mkstemp_full(o->name, O_WRONLY | O_CLOEXEC, 0666);
    if (o->fd < 0) {
        error_set(error, "cannot write in reports/: %s; name another place with --csv",
                  g_strerror(errno));
        return NULL;
    }
    o->is_file = true;
    return g_steal_pointer(&o);
}

bool output_write(output *o, const char *bytes, size_t size, GError **error) {
    for (size_t done = 0; done < size && !o->cause;) {
        ssize_t written = write(o->fd, bytes + done, size - done);
        if (written >= 0)
            done += (size_t)written;
        else if (errno != EINTR)
            o->cause = errno;
    }
    if (!o->cause) {
        o->size += (off_t)size;
        return true;
    }
    if (o->is_file && ftruncate(o->fd, o->size) != 0)
        o->size = 0; /* so that a file with a partial write is not kept */
    return fail_to_write(o, o->cause, error);
}

bool output_finish(output *o, bool complete, GError **error) {
    o->is_kept = o->size > 0 || (complete && !o->cause);
    if (!complete)
        return true;
    if (o->cause)
        return fail_to_write(o, o->cause, error);
    /* A network file system may report a full disk only now. */
    if (o->is_file && fdatasync(o->fd) != 0 && errno != EINVAL)
        return fail_to_write(o, errno, error);
    if (o->beside && rename(o->beside, o->replaces) != 0)
        return fail_to_write(o, errno, error);
    g_clear_pointer(&o->beside, g_free);
    return true;
}

bool output_put(output *o, const GString *text, GError **error) {
    return !o || (output_write(o, text->str, text->len, error) && output_finish(o, true, error));
}

const char *output_path(const output *o) { return o->beside ? o->beside : o->name; }

bool output_is_stdout(const output *o) { return o && o->is_stdout; }

void output_free(output *o) {
    if (!o)
        return;
    if (o->is_file && !o->is_kept)
        unlink(output_path(o));
    if (o->fd >= 0)
        close(o->fd);
    g_free(o->name);
    g_free(o->beside);
    free(o->replaces);
    g_free(o);
}

void output_invalidate_pass(const char *path, const char *holds, const char *text) {
    char head[256] = "";
    FILE *earlier = g_file_test(path, G_FILE_TEST_IS_REGULAR) ? fopen(path, "rbe") : NULL;
    if (!earlier)
        return;
    head[fread(head, 1, sizeof head - 1, earlier)] = '\0';
    fclose(earlier);
    g_autoptr(output) o = g_regex_match_simple(holds, head, G_REGEX_RAW, G_REGEX_MATCH_ANCHORED)
                              ? output_open(path, NULL)
                              : NULL;
    if (o && o->beside && output_write(o, text, strlen(text), NULL))
        output_finish(o, true, NULL);
}

void output_mark_begun(const char *path, bool is_begun) {
    g_autofree char *real = g_file_test(path, G_FILE_TEST_IS_REGULAR) ? realpath(path, NULL) : NULL;
    g_autofree char *mark = real ? g_strconcat(real, PARTIAL "begun", NULL) : NULL;
    if (mark && is_begun)
        g_file_set_contents(mark, "", 0, NULL);
    else if (mark)
        unlink(mark);
}

static int64_t modified_ns(const char *path) {
    struct stat found;
    return stat(path, &found) == 0 ? found.st_mtim.tv_sec * NS_PER_SECOND + found.st_mtim.tv_nsec
                                   : -1;
}

bool output_is_current(const char *path, GError **error) {
    g_autofree char *real = realpath(path, NULL);
    if (!real)
        return true;
    g_autofree char *folder = g_path_get_dirname(real), *name = g_path_get_basename(real);
    g_autofree char *start = g_strconcat(name, PARTIAL, NULL);
    g_autoptr(GDir) files = g_dir_open(folder, 0, NULL);
    for (const char *other; files && (other = g_dir_read_name(files));) {
        g_autofree char *beside =
            g_str_has_prefix(other, start) ? g_build_filename(folder, other, NULL) : NULL;
        if (beside && modified_ns(beside) >= modified_ns(real))
            return fail(
                error,
                "%s is left over from an earlier run: a later one did not finish, or ran "
                "nothing, and left %s. Run it again, or delete that file to use the old report",
                path, other);
    }
    return true;
}
