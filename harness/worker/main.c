/* The program qbench-worker: loads one backend, and does the jobs that arrive on its socket. */
#include "harness/base/clock.h"
#include "harness/worker/worker.h"

#include <omp.h>
#include <signal.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

/* Writes the faulting address to the activity page, and ends the process by the same signal. The
 * default action returns only after the write, or else a second thread that faults could end the
 * process before there is an address. */
static void note_fault(int number, siginfo_t *info, void *context) {
    (void)context;
    uintptr_t address = info->si_code == SI_KERNEL ? PROTECTION_FAULT : (uintptr_t)info->si_addr;
    if (info->si_code > 0)
        (void)!pwrite(ACTIVITY_FD, &address, sizeof address, offsetof(activity, fault_address));
    signal(number, SIG_DFL);
    raise(number);
}

static void prepare_for_crashes(void) {
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    /* No core dumps: a crash is an ordinary result here, and a dump would take seconds. */
    setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
    struct sigaction action = {.sa_sigaction = note_fault, .sa_flags = SA_SIGINFO};
    sigaction(SIGSEGV, &action, NULL);
    sigaction(SIGBUS, &action, NULL);
}

static bool pin_threads(const pinning *p, GError **error) {
    /* LLVM's runtime counts the CPUs when it is first asked, so it is asked while the thread has
     * them all. The backend's open() may have loaded a libgomp, which took them away. */
    pinning_widen(p);
    if (p->count > 0 && omp_get_max_threads() > 0)
        pinning_apply(p, 0);
    return pinning_check_team(p, error);
}

static bool open_backend(worker_state *w, const setup *s, backend_info *info, GError **error) {
    w->threads = s->threads;
    w->caller = caller_state_read();
    pinning_read(&w->pinning);
    if (!load_backend(w, s, info, error))
        return false;
    qb_text reason = {""};
    if (w->backend->open(s->isa.text, &w->opened, &w->identity, &reason) != QB_OK)
        return fail(error, "%s", reason.text);
    w->changed_by_open = caller_state_restore(w->caller);
    g_auto(GStrv) files = g_strsplit(s->known_files, "\n", -1);
    /* Loading a user's known issues forks, which is not safe once OpenMP has started. */
    w->known = known_load(files, &w->identity, s->threads, error);
    if (w->known && !pin_threads(&w->pinning, error))
        g_clear_pointer(&w->known, known_free);
    if (w->known && s->strict)
        known_set_strict(w->known);
    else if (w->known)
        info->judged_as = known_judged_as(w->known);
    if (!w->known && w->backend->close)
        w->backend->close(w->opened);
    return w->known;
}

/* Fails a timed job whose threads are no longer where they were put. Returns the outcome's size. */
static size_t check_pinning(const pinning *p, bool had_extra_threads, outcome *o, size_t size) {
    g_autoptr(GError) error = NULL;
    if (pinning_check_team(p, &error) && (had_extra_threads || pinning_check_others(p, &error)))
        return size;
    o->status = STATUS_FAIL;
    o->figures = NO_FIGURES;
    o->needs_restart = true;
    return offsetof(outcome, reason) + g_strlcpy(o->reason, error->message, sizeof o->reason) + 1;
}

static void enter_arena(void *worker, int index) {
    pinning_apply(&((worker_state *)worker)->pinning, index);
}

/* Does jobs until the socket closes, or until the process must exit because its memory may be
 * corrupt. */
static void serve(void *worker) {
    worker_state *w = worker;
    job j;
    outcome o = {0};
    /* A problem with more threads than the run leaves idle ones behind, on any of the CPUs. */
    bool had_extra_threads = false;
    while (!o.needs_restart && recv(SOCKET_FD, &j, sizeof j, 0) > 0) {
        w->activity->started_ns = now_ns();
        size_t size = do_job(w, &j, &o);
        had_extra_threads |= w->caller.threads > w->threads;
        if (o.was_timing && !status_is_wrong(o.status))
            size = check_pinning(&w->pinning, had_extra_threads, &o, size);
        /* Flush first, so that what the library printed precedes the supervisor's report of the
         * job. */
        fflush(stdout);
        w->activity->may_hang = false;
        w->activity->started_ns = 0;
        if (send(SOCKET_FD, &o, size, MSG_NOSIGNAL) < 0)
            break;
    }
    w->must_exit = o.needs_restart;
}

int main(void) {
    prepare_for_crashes();
    setup s;
    activity *page = mmap(NULL, sizeof *page, PROT_READ | PROT_WRITE, MAP_SHARED, ACTIVITY_FD, 0);
    /* The setup stays in the socket until the backend is open, in case the worker starts over. */
    if (page == MAP_FAILED || recv(SOCKET_FD, &s, sizeof s, MSG_PEEK) != sizeof s) {
        fputs("qbench-worker is started by qbench; run that instead\n", stderr);
        return EXIT_BAD_INPUT;
    }
    g_autofree worker_state *w = g_new0(worker_state, 1);
    g_autoptr(GError) error = NULL;
    backend_info info = {0};
    w->activity = page;
    if (!open_backend(w, &s, &info, &error))
        g_strlcpy(info.error, error->message, sizeof info.error);
    recv(SOCKET_FD, &s, sizeof s, 0);
    info.identity = w->identity;
    send(SOCKET_FD, &info, sizeof info, MSG_NOSIGNAL);
    if (error)
        return EXIT_BAD_INPUT;

    int wait_status;
    if (s.uses_fork_server && !run_fork_server(page, &wait_status)) {
        /* End the way the child did, since the supervisor sees only this process. */
        if (WIFSIGNALED(wait_status))
            raise(WTERMSIG(wait_status));
        _exit(WEXITSTATUS(wait_status));
    }
    /* A forked child does not inherit the parent-death signal, so it is set again. */
    prepare_for_crashes();
    w->tensors = (tensor_buffers){
        .plan = &w->plan, .buffer_cache = buffer_cache_new(), .shared = &s.shared_data};
    w->reason = g_string_new("");
    w->known_details = g_string_new("");
    w->layouts = g_hash_table_new(NULL, NULL);
    w->kinds = g_hash_table_new(NULL, NULL);
    if (w->run_in_arena) {
        /* TBB starts its threads on the CPUs that it first finds. */
        pinning_widen(&w->pinning);
        w->run_in_arena(w->threads, enter_arena, serve, w);
    } else {
        serve(w);
    }
    if (w->must_exit)
        _exit(EXIT_WRONG);
    state_clear(w);
    g_string_free(w->reason, true);
    g_string_free(w->known_details, true);
    g_hash_table_unref(w->layouts);
    g_hash_table_unref(w->kinds);
    buffer_cache_free(w->tensors.buffer_cache);
    known_free(w->known);
    if (w->backend->close)
        w->backend->close(w->opened);
    return EXIT_HOLDS;
}
