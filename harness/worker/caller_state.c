/* Reads, compares and writes a thread's floating-point controls and its OpenMP thread count. */
#include "harness/worker/caller_state.h"

#include <fenv.h>
#include <omp.h>
#include <stddef.h>

#ifdef __SSE__
#include <xmmintrin.h>
#else
static unsigned _mm_getcsr(void) { return 0; }
static void _mm_setcsr(unsigned value) { (void)value; }
#endif

/* The bits of MXCSR. Any call may raise the exception flags. */
enum {
    EXCEPTION_FLAGS = 0x3f,
    DENORMALS_ARE_ZERO = 0x40,
    EXCEPTION_MASKS = 0x1f80,
    ROUNDING_MODE = 0x6000,
    FLUSH_TO_ZERO = 0x8000
};

caller_state caller_state_read(void) {
    return (caller_state){_mm_getcsr() & ~(unsigned)EXCEPTION_FLAGS, fegetround()};
}

void caller_state_write(caller_state s) {
    fesetround(s.rounding);
    _mm_setcsr(s.sse_controls);
    if (s.threads)
        omp_set_num_threads(s.threads);
}

caller_state caller_state_unusual(caller_state s) {
    s.rounding = FE_TOWARDZERO;
#ifdef __SSE__
    s.sse_controls |= ROUNDING_MODE | FLUSH_TO_ZERO | DENORMALS_ARE_ZERO;
#endif
    return s;
}

static const char *changed_setting(caller_state s) {
    caller_state now = caller_state_read();
    unsigned bits = now.sse_controls ^ s.sse_controls;
    if (bits & ROUNDING_MODE || now.rounding != s.rounding)
        return "the rounding mode";
    if (bits & FLUSH_TO_ZERO)
        return "flush-to-zero";
    if (bits & DENORMALS_ARE_ZERO)
        return "denormals-are-zero";
    if (bits & EXCEPTION_MASKS)
        return "the floating-point exception masks";
    return s.threads && omp_get_max_threads() != s.threads ? "the number of OpenMP threads" : NULL;
}

const char *caller_state_restore(caller_state s) {
    const char *name = changed_setting(s);
    if (name)
        caller_state_write(s);
    return name;
}

const char *caller_state_restore_pool(caller_state s) {
    const char *found = NULL;
    s.threads = 0;
#pragma omp parallel
    {
        const char *name = caller_state_restore(s);
        if (name) {
#pragma omp atomic write
            found = name;
        }
    }
    return found;
}
