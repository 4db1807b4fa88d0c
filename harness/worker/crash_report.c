/* Describes a crash or a time-out, from what the worker last wrote to its activity page. */
#include "harness/worker/protocol.h"

#include <string.h>
#include <sys/wait.h>

/* A fault that is further than this from every tensor is not reported as an overrun. */
enum { MAX_OVERRUN_BYTES = 1 << 20 };
enum { FIRST_PAGE_BYTES = 4096 };

/* Says which tensor the faulting address lies in or next to, and returns whether there is one. */
static bool locate_fault(const activity *last, GString *out) {
    uintptr_t address = last->fault_address, least = MAX_OVERRUN_BYTES;
    int nearest = -1;
    for (int i = 0; i < MIN(last->buffer_count, QB_MAX_TENSORS); i++) {
        uintptr_t start = last->buffers[i].data, end = start + last->buffers[i].size;
        uintptr_t distance = address < start  ? start - address
                             : address >= end ? address - end + 1
                                              : 0;
        if (distance < least) {
            least = distance;
            nearest = i;
        }
    }
    if (nearest < 0)
        return false;
    const char *name = last->buffers[nearest].name;
    if (least == 0 && last->buffers[nearest].is_read_only)
        g_string_append_printf(out, ": a write to the input %.24s", name);
    else if (least > 0)
        g_string_append_printf(
            out, ": an access %zu bytes %s of %.24s", (size_t)least,
            address < last->buffers[nearest].data ? "before the start" : "past the end", name);
    return true;
}

static crash_cause cause_of(const activity *last, int signal, bool is_at_tensor) {
    if (signal == SIGFPE)
        return CAUSE_DIVISION;
    if (signal == SIGILL)
        return CAUSE_INSTRUCTION;
    if (signal != SIGSEGV && signal != SIGBUS)
        return CAUSE_OTHER;
    if (is_at_tensor)
        return CAUSE_OVERRUN;
    if (last->fault_address == PROTECTION_FAULT)
        return CAUSE_PROTECTION;
    return last->fault_address < FIRST_PAGE_BYTES ? CAUSE_NULL : CAUSE_BAD_ADDRESS;
}

static void set_outcome(const activity *last, status s, const excuse *known, GString *cause,
                        outcome *o) {
    memset(o, 0, offsetof(outcome, reason));
    o->status = o->unexcused = s;
    o->needs_restart = true;
    o->figures = NO_FIGURES;
    /* If the worker died between jobs, the page still describes the previous job, so it is
     * ignored. */
    if (last->started_ns) {
        o->impl = last->impl;
        o->implementation = last->implementation;
        o->known_matched = last->known_matched;
        o->was_timing = last->is_timing;
    }
    if (last->started_ns && known && *known->text.text) {
        o->status = STATUS_KNOWN;
        memcpy(o->known_hit.text, known->text.text, strcspn(known->text.text, ":"));
        if (!known->is_own)
            o->known_ordinary = o->known_hit;
        g_string_prepend(g_string_prepend_c(cause, '\n'), known->text.text);
    }
    g_strlcpy(o->reason, cause->str, sizeof o->reason);
    o->exhausted = !*o->impl.text;
}

static const char *stage_of(const activity *last) {
    return last->started_ns ? last->stage : "waiting for the problem";
}

void explain_crash(const activity *last, int wait_status, outcome *o) {
    int signal = WIFSIGNALED(wait_status) ? WTERMSIG(wait_status) : 0;
    g_autoptr(GString) cause = g_string_new("");
    if (signal)
        g_string_printf(cause, "%s (signal %d)", g_strsignal(signal), signal);
    else
        g_string_printf(cause, "the worker exited with code %d", WEXITSTATUS(wait_status));
    g_string_append_printf(cause, " while %.48s", stage_of(last));
    const excuse *known = &last->crash_excuses[cause_of(last, signal, locate_fault(last, cause))];
    /* A known issue can explain only a crash that the process caused itself, and not a signal from
     * outside, such as the OOM killer's. */
    bool own_fault = !signal || signal == SIGSEGV || signal == SIGBUS || signal == SIGFPE ||
                     signal == SIGILL || signal == SIGTRAP || signal == SIGSYS || signal == SIGABRT;
    set_outcome(last, STATUS_CRASH, own_fault ? known : NULL, cause, o);
    o->was_killed = !own_fault;
}

void explain_timeout(const activity *last, double seconds, outcome *o) {
    g_autoptr(GString) cause = g_string_new("");
    g_string_printf(cause, "still %.48s after %g s; --timeout sets the limit", stage_of(last),
                    seconds);
    set_outcome(last, STATUS_TIMEOUT, &last->hang_excuse, cause, o);
}
