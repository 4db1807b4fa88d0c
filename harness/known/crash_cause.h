/* What can be told of a crash from outside the process, and so what an entry can ask about it. */
#pragma once

typedef enum {
    CAUSE_OVERRUN,     /* an access next to a tensor's buffer, or a write to an input */
    CAUSE_BAD_ADDRESS, /* an access to any other address, except in the first page */
    CAUSE_NULL,        /* an access to the first page, or a SIGSEGV that the process raised */
    CAUSE_PROTECTION,  /* a misaligned vector, or an address that the CPU cannot have */
    CAUSE_DIVISION,
    CAUSE_INSTRUCTION,
    CAUSE_OTHER, /* such as an abort or an exit */
    CAUSE_COUNT
} crash_cause;
