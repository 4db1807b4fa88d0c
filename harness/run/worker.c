/* Queues jobs for a worker, and replaces its process when that dies, hangs or must restart. */
#include "harness/run/worker.h"

#include "harness/run/process.h"
#include "harness/worker/protocol.h"

#include <sys/socket.h>
#include <sys/wait.h>

struct worker {
    target target;
    backend_info info;
    process process;
    GQueue pending; /* the jobs, as GBytes, oldest first */
    GList *unsent;  /* the first pending job that the current process has not been sent */
};

worker *worker_new(const target *t) {
    worker *w = g_new0(worker, 1);
    w->target = *t;
    return w;
}

bool worker_launch(worker *w, GError **error) {
    if (w->process.pid)
        return true;
    w->unsent = w->pending.head;
    return process_start(&w->process, &w->target, error);
}

bool worker_await(worker *w, GError **error) {
    return worker_launch(w, error) &&
           (w->process.is_ready || process_handshake(&w->process, &w->target, &w->info, error));
}

worker *worker_start(const target *t, GError **error) {
    g_autoptr(worker) w = worker_new(t);
    return worker_await(w, error) ? g_steal_pointer(&w) : NULL;
}

void worker_ask_to_exit(worker *w) {
    if (w->process.pid)
        shutdown(w->process.socket, SHUT_WR);
}

void worker_stop(worker *w) {
    worker_resume(w);
    if (w->process.pid)
        process_end(&w->process, w->pending.length == 0, NULL);
    g_queue_clear_full(&w->pending, (GDestroyNotify)g_bytes_unref);
    g_free(w);
}

bool probe_targets(const GArray *targets, guint first, GError **error) {
    for (guint i = first; i < targets->len; i++) {
        g_autoptr(worker) w = worker_start(&g_array_index(targets, target, i), error);
        if (!w)
            return false;
    }
    return true;
}

const qb_identity *worker_identity(const worker *w) { return &w->info.identity; }

const backend_info *worker_backend_info(const worker *w) { return &w->info; }

/* It must not block: the worker may itself be blocked on sending outcomes, which would be a
 * deadlock. */
static void send_what_fits(worker *w) {
    for (; w->unsent && w->process.pid; w->unsent = w->unsent->next) {
        gsize size;
        const void *packet = g_bytes_get_data(w->unsent->data, &size);
        if (send(w->process.socket, packet, size, MSG_DONTWAIT | MSG_NOSIGNAL) < 0)
            break;
    }
}

void worker_submit(worker *w, const job *j) {
    g_queue_push_tail(&w->pending, g_bytes_new(j, offsetof(job, problem) + strlen(j->problem) + 1));
    if (!w->unsent)
        w->unsent = w->pending.tail;
    send_what_fits(w);
}

bool worker_collect(worker *w, outcome *o, GError **error) {
    if (!worker_await(w, error))
        return false;
    send_what_fits(w);
    if (w->pending.length > MAX_PENDING / 2)
        process_let_outcomes_gather(&w->process);
    wait_result got = process_receive(&w->process, o, sizeof *o, &w->target);
    if (got == WAIT_INTERRUPTED)
        return fail(error, "interrupted");
    if (got != PACKET_ARRIVED || (o->needs_restart && !w->target.setup.uses_fork_server)) {
        activity last;
        int wait_status = process_end(&w->process, false, &last);
        w->unsent = NULL;
        if (got == PROCESS_DIED)
            explain_crash(&last, wait_status, o);
        else if (got == PROCESS_STUCK)
            explain_timeout(&last, job_timeout(&w->target, &last), o);
    }
    g_bytes_unref(g_queue_pop_head(&w->pending));
    return true;
}

bool worker_do(worker *w, const job *j, outcome *o, GError **error) {
    worker_submit(w, j);
    return worker_collect(w, o, error);
}

void worker_pause(worker *w) {
    siginfo_t info;
    /* WNOWAIT leaves a worker that has died for worker_collect() to find. */
    if (w->process.pid && kill(w->process.pid, SIGSTOP) == 0)
        waitid(P_PID, (id_t)w->process.pid, &info, WSTOPPED | WEXITED | WNOWAIT);
}

void worker_resume(worker *w) {
    if (w->process.pid)
        kill(w->process.pid, SIGCONT);
}
