/* The settings of a thread that a library may change during a call, but must then put back. */
#pragma once

typedef struct {
    unsigned sse_controls; /* x86's MXCSR, without its exception flags */
    int rounding;          /* as fegetround() has it; on x86, that of the x87 unit */
    int threads;           /* of the next OpenMP region, or 0 to leave that alone */
} caller_state;

/* Its `threads` is 0. OpenMP must not start before the library is loaded, nor in a fork server. */
caller_state caller_state_read(void);
void caller_state_write(caller_state s);

/* The same state with another rounding mode, and with denormals flushed to zero. */
caller_state caller_state_unusual(caller_state s);

/* Writes `s` again. Returns the name of a setting that differed, or NULL. */
const char *caller_state_restore(caller_state s);

/* The same on each thread of OpenMP's pool, which the caller shares with the library. */
const char *caller_state_restore_pool(caller_state s);
