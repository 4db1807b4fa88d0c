/* The record that every reader yields, and its canonical text:
 *
 *     sum --sdt=u8:s8 --scales=0.5:2 8x64
 *
 * The text leaves out defaults, so a new field does not change the id of an old problem. */
#pragma once

#include "harness/problem/attributes.h"

typedef struct driver driver;

enum { OWN_SIZE = 4096 };

typedef struct {
    const driver *driver;
    /* What several drivers share. A member without a row in the driver's table stays empty. */
    shape dims;
    int64_t minibatch;
    bool in_place;
    strides_list strides;
    view_list views;
    quantizers scales, zero_points;
    post_op_list post_ops;
    fpmath fpmath;
    qb_accumulation accumulation;
    int scratchpad;
    bool deterministic;
    char impl[WORD_SIZE], skip_impl[WORD_SIZE], unhonoured[WORD_SIZE];
    /* The driver's own struct. */
    _Alignas(8) char own[OWN_SIZE];
} problem;

/* An expression of value 0 that does not compile if the type is larger than `bytes`. */
#define ZERO_IF_FITS(type, bytes) (0 * sizeof(char[sizeof(type) <= (bytes) ? 1 : -1]))

/* NOLINTBEGIN(bugprone-macro-parentheses): these are designators, not expressions */
#define SHARED(member) .offset = offsetof(problem, member)
#define OWN(type, member)                                                                          \
    .offset = (offsetof(problem, own) + offsetof(type, member) + ZERO_IF_FITS(type, OWN_SIZE))
/* NOLINTEND(bugprone-macro-parentheses) */
#define OWN_OF(type, p) ((const type *)(p)->own)

/* With every field at its default. */
void problem_init(problem *p, const driver *d);

bool problem_set(problem *p, const char *name, const char *text, GError **error);

/* Applies `mb`, and requires the sizes. Call it after the last problem_set(). */
bool problem_finish(problem *p, GError **error);

void problem_print(const problem *p, GString *out);
bool problem_parse(problem *p, const char *text, GError **error);

/* The same, and quicker for many problems: `defaults` keeps the last driver's from call to call. It
 * starts with a NULL driver. */
bool problem_parse_next(problem *p, problem *defaults, const char *text, GError **error);
