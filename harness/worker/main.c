/* qbench-worker: loads one library, and does the jobs that arrive on its socket. */
#include "harness/base/clock.h"
#include "harness/worker/jobs.h"
#include "harness/worker/load.h"
#include "harness/worker/revive.h"

#include <signal.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

/* The handler is reset on entry, so the signal that it raises again ends the process. */
static void note_fault(int signal, siginfo_t *info, void *context) {
    (void)context;
    if (info->si_code > 0)
        (void)!pwrite(PROGRESS_FD, &info->si_addr, sizeof info->si_addr,
                      offsetof(progress, fault_address));
    raise(signal);
}

static void prepare_to_die(void) {
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    /* A crash is an ordinary result here, and a core dump of it would take seconds. */
    setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
    struct sigaction action = {.sa_sigaction = note_fault,
                               .sa_flags = (int)(SA_SIGINFO | SA_RESETHAND)};
    sigaction(SIGSEGV, &action, NULL);
    sigaction(SIGBUS, &action, NULL);
}

static bool open_backend(worker_state *b, const setup *s, greeting *hello, GError **error) {
    g_autoptr(GString) loaded = g_string_new("");
    b->backend = load_backend(s, loaded, error);
    g_strlcpy(hello->files, loaded->str, sizeof hello->files);
    if (!b->backend)
        return false;
    qb_text reason = {""};
    if (b->backend->open(s->isa.text, &b->opened, &b->identity, &reason) != QB_OK)
        return fail(error, "%s", reason.text);
    g_auto(GStrv) files = g_strsplit(s->known_files, "\n", -1);
    b->known = known_load(files, &b->identity, s->threads, error);
    if (b->known && s->strict)
        known_excuse_nothing(b->known);
    else if (b->known)
        hello->judged_as = known_stand_in(b->known);
    if (!b->known && b->backend->close)
        b->backend->close(b->opened);
    return b->known;
}

/* False if it must end at once. */
static bool serve(worker_state *b) {
    job j;
    outcome o = {0};
    while (!o.retires && recv(SOCKET_FD, &j, sizeof j, 0) > 0) {
        b->progress->started_ns = now_ns();
        size_t size = do_job(b, &j, &o);
        /* What the library printed goes out before the supervisor's words on it. */
        fflush(stdout);
        b->progress->may_hang = false;
        b->progress->started_ns = 0;
        if (send(SOCKET_FD, &o, size, MSG_NOSIGNAL) < 0)
            break;
    }
    return !o.retires;
}

int main(void) {
    prepare_to_die();
    setup s;
    progress *page = mmap(NULL, sizeof *page, PROT_READ | PROT_WRITE, MAP_SHARED, PROGRESS_FD, 0);
    if (page == MAP_FAILED || recv(SOCKET_FD, &s, sizeof s, 0) != sizeof s) {
        fputs("qbench-worker is started by qbench; run that instead\n", stderr);
        return EXIT_BAD_INPUT;
    }
    g_autofree worker_state *b = g_new0(worker_state, 1);
    g_autoptr(GError) error = NULL;
    greeting hello = {0};
    b->progress = page;
    if (!open_backend(b, &s, &hello, &error))
        g_strlcpy(hello.error, error->message, sizeof hello.error);
    hello.identity = b->identity;
    send(SOCKET_FD, &hello, sizeof hello, MSG_NOSIGNAL);
    if (error)
        return EXIT_BAD_INPUT;

    int ending;
    if (s.revives && !revive(page, &ending)) {
        /* The supervisor learns of the child's end from this one. */
        if (WIFSIGNALED(ending))
            raise(WTERMSIG(ending));
        _exit(WEXITSTATUS(ending));
    }
    /* Again, since a child does not inherit all of it. */
    prepare_to_die();
    b->tensors = (tensor_buffers){.plan = &b->plan, .buffer_cache = buffer_cache_new()};
    b->reason = g_string_new("");
    b->known_details = g_string_new("");
    b->layouts = g_hash_table_new(NULL, NULL);
    if (!serve(b))
        _exit(EXIT_WRONG);
    bench_clear(b);
    g_string_free(b->reason, true);
    g_string_free(b->known_details, true);
    g_hash_table_unref(b->layouts);
    buffer_cache_free(b->tensors.buffer_cache);
    known_free(b->known);
    if (b->backend->close)
        b->backend->close(b->opened);
    return EXIT_HOLDS;
}
