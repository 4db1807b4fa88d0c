/* Spawns a worker with its socket and its activity page, and waits for it with time-outs. */
#include "harness/run/process.h"

#include "harness/base/clock.h"
#include "harness/base/paths.h"
#include "harness/run/interrupt.h"
#include "harness/run/target.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <spawn.h>
#include <sys/mman.h>
#include <sys/signalfd.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

enum { START_SECONDS = 60, EXIT_GRACE_MS = 3000, GATHER_US = 3000 };

/* The worker gets a process group of its own, so that Ctrl-C reaches only the supervisor. Returns 0
 * or an errno. */
static int spawn(pid_t *pid, char *program, const target *t, int socket, int page) {
    /* The page is first duplicated to a spare descriptor, since moving the socket could overwrite
     * it. */
    int spare = MAX(MAX(socket, page), ACTIVITY_FD) + 1;
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, page, spare);
    posix_spawn_file_actions_adddup2(&actions, socket, SOCKET_FD);
    posix_spawn_file_actions_adddup2(&actions, spare, ACTIVITY_FD);
    posix_spawn_file_actions_addclosefrom_np(&actions, ACTIVITY_FD + 1);
    if (t->verbose_log)
        posix_spawn_file_actions_addopen(&actions, STDOUT_FILENO, t->verbose_log,
                                         O_WRONLY | O_CREAT | O_APPEND, 0666);
    else if (!t->may_use_stdout)
        posix_spawn_file_actions_adddup2(&actions, STDERR_FILENO, STDOUT_FILENO);
    sigset_t blocked;
    sigemptyset(&blocked);
    sigaddset(&blocked, SIGTTOU);
    posix_spawnattr_t attributes;
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETPGROUP | POSIX_SPAWN_SETSIGMASK);
    posix_spawnattr_setsigmask(&attributes, &blocked);
    g_auto(GStrv) environment = worker_environment(t);
    int cause =
        posix_spawn(pid, program, &actions, &attributes, (char *[]){program, NULL}, environment);
    posix_spawnattr_destroy(&attributes);
    posix_spawn_file_actions_destroy(&actions);
    return cause;
}

bool process_start(process *p, const target *t, GError **error) {
    interrupts_defer();
    g_autofree char *program = installed_path("qbench-worker");
    sigset_t signals = interrupt_signals();
    int ends[2] = {-1, -1}, page = memfd_create("qbench-progress", MFD_CLOEXEC);
    *p = (process){.signals = signalfd(-1, &signals, SFD_CLOEXEC), .activity = MAP_FAILED};
    if (page >= 0 && p->signals >= 0 && ftruncate(page, sizeof(activity)) == 0 &&
        socketpair(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0, ends) == 0)
        p->activity = mmap(NULL, sizeof(activity), PROT_READ, MAP_SHARED, page, 0);
    /* Large socket buffers let a worker run ahead while the supervisor waits for another. */
    for (int end = 0; end < 2; end++)
        setsockopt(ends[end], SOL_SOCKET, SO_SNDBUF, &(int){1 << 20}, sizeof(int));
    int cause = p->activity == MAP_FAILED ? errno : spawn(&p->pid, program, t, ends[1], page);
    p->socket = ends[0];
    close(ends[1]);
    close(page);
    if (cause)
        process_end(p, false, NULL);
    else
        send(p->socket, &t->setup, sizeof t->setup, MSG_NOSIGNAL);
    return !cause || fail(error, "cannot start %s: %s", program, g_strerror(cause));
}

bool process_handshake(process *p, const target *t, backend_info *info, GError **error) {
    wait_result got = process_receive(p, info, sizeof *info, t);
    if (got == PACKET_ARRIVED && !*info->error)
        return p->is_ready = true;
    int wait_status = process_end(p, got == PACKET_ARRIVED, NULL);
    if (got == PACKET_ARRIVED || got == WAIT_INTERRUPTED)
        return fail(error, "%s", got == PACKET_ARRIVED ? info->error : "interrupted");
    return fail(error, "the worker %s while opening %s",
                got == PROCESS_STUCK       ? "hung"
                : WIFSIGNALED(wait_status) ? "crashed"
                                           : "ended",
                *t->setup.module ? t->setup.module : t->setup.library);
}

void process_let_outcomes_gather(const process *p) {
    if (poll(&(struct pollfd){p->socket, POLLIN, 0}, 1, 0) == 0)
        g_usleep(GATHER_US);
}

/* oneDNN's reference kernels take some 10 ns for an operation. So the default is several times what
 * the check of a billion operations needs on one core, and a larger problem gets that for each. */
double job_timeout(const target *t, const activity *current) {
    if (current->may_hang)
        return t->hang_timeout;
    return t->timeout * (t->timeout_grows ? MAX(current->reference_flops / 1e9, 1) : 1);
}

wait_result process_receive(process *p, void *packet, size_t size, const target *t) {
    int64_t began = now_ns();
    for (int wait_ms = 0;;) {
        struct pollfd watched[] = {{p->signals, POLLIN, 0}, {p->socket, POLLIN, 0}};
        poll(watched, G_N_ELEMENTS(watched), wait_ms);
        if (watched[0].revents)
            return WAIT_INTERRUPTED;
        if (watched[1].revents) {
            ssize_t got = recv(p->socket, packet, size, 0);
            /* ECONNRESET means only that the worker left jobs unread. Outcomes that it sent may
             * still be queued. */
            if (got >= 0 || (errno != ECONNRESET && errno != EINTR))
                return got > 0 ? PACKET_ARRIVED : PROCESS_DIED;
            continue;
        }
        /* The limit is read first, so that a new job's is never applied to an old job's start. */
        double limit = p->is_ready ? job_timeout(t, p->activity) : START_SECONDS;
        int64_t started = p->activity->started_ns;
        double left_ms =
            limit * 1000 - (double)(now_ns() - (started ? started : began)) / NS_PER_MS;
        if (left_ms <= 0 && wait_ms > 0)
            return PROCESS_STUCK;
        wait_ms = (int)CLAMP(left_ms, 1, 1000);
    }
}

int process_end(process *p, bool gently, activity *last) {
    int wait_status = 0;
    if (p->pid > 0) {
        /* The worker exits when it reads the end of the stream, and poll() then sees the
         * hang-up. */
        shutdown(p->socket, SHUT_WR);
        if (gently)
            poll(&(struct pollfd){p->socket, 0, 0}, 1, EXIT_GRACE_MS);
        kill(-p->pid, SIGKILL);
        waitpid(p->pid, &wait_status, 0);
    }
    if (p->activity != MAP_FAILED) {
        if (last)
            memcpy(last, p->activity, sizeof *last);
        munmap(p->activity, sizeof(activity));
    }
    close(p->socket);
    close(p->signals);
    *p = (process){0};
    return wait_status;
}
