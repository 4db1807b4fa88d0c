/* A mock for the tests of the supervisor: an f32 `square` with two ISAs and three implementations.
 * The number of elements chooses how it misbehaves, so that one run can meet every status. */
#include "qbench/backend.h"

#include <math.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { CRASHES = 13, HANGS = 17, EXITS = 19, IS_WRONG = 23, OVERREADS = 29, DECLINES = 31 };
/* After one of these, the process can create no more kernels. */
enum { FAILS_AND_BREAKS = 26, DECLINES_AND_BREAKS = 27 };
enum { FAST, REFERENCE, UNREPEATABLE, IMPLEMENTATIONS };

typedef struct {
    const qb_op *op;
    int calls;
} kernel;

static qb_status open_mock(const char *isa, void **backend, qb_identity *identity,
                           qb_text *reason) {
    *identity = (qb_identity){{"mock"}, {"1.0.0"}, {""}, {"low,high"}};
    snprintf(identity->isa.text, QB_TEXT_SIZE, "%s", *isa ? isa : "high");
    *reason = (qb_text){"no such ISA"};
    if (!strstr("low,high", isa))
        return QB_ERROR;
    *backend = calloc(1, sizeof(bool));
    return QB_OK;
}

static qb_status create(void *backend, const qb_op *op, void **made, qb_text *answer) {
    static const qb_text names[IMPLEMENTATIONS] = {{"fast"}, {"ref:any"}, {"unrepeatable"}};
    bool *is_broken = backend;
    int64_t count = qb_element_count(op->tensors[0]);
    if (op->implementation >= IMPLEMENTATIONS)
        return QB_EXHAUSTED;
    *answer = (qb_text){"the mock refuses"};
    *is_broken |= count == FAILS_AND_BREAKS || count == DECLINES_AND_BREAKS;
    if (op->function.algorithm != QB_SQUARE || count == DECLINES || count == DECLINES_AND_BREAKS)
        return QB_UNSUPPORTED;
    if (*is_broken)
        return QB_ERROR;
    kernel *k = *made = malloc(sizeof *k);
    *k = (kernel){op, 0};
    *answer = names[op->implementation];
    return QB_OK;
}

/* It leaves its process id in the file "hung", for a test to wait on. */
static void hang(void) {
    FILE *file = fopen("hung", "w");
    fprintf(file, "%d\n", getpid());
    fclose(file);
    for (;;)
        pause();
}

static qb_status execute(void *made, qb_text *reason) {
    (void)reason;
    kernel *k = made;
    int64_t count = qb_element_count(k->op->tensors[0]);
    const volatile float *src = k->op->tensors[0]->data;
    float *dst = k->op->tensors[1]->data;
    if (count == CRASHES)
        raise(SIGSEGV);
    if (count == HANGS)
        hang();
    if (count == EXITS)
        _exit(0);
    if (count == OVERREADS)
        (void)src[count];
    /* Either sign of zero is right, but --same-bits tells them apart. */
    float zero = k->op->implementation == UNREPEATABLE && k->calls++ % 2 ? -0.0F : 0.0F;
    for (int64_t i = 0; i < count; i++)
        dst[i] = src[i] == 0 ? zero : src[i] * src[i];
    if (count == IS_WRONG)
        dst[count - 1] = -1;
    return QB_OK;
}

const qb_backend qbench_backend = {
    QB_BACKEND_VERSION, open_mock, create, NULL, execute, free, free};
