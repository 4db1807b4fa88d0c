/* A problem is one operation with all its settings, as every reader of input yields it. Its
 * canonical text is the one way to write it:
 *
 *     DRIVER --sdt=u8 --ddt=s8 8x64
 *
 * The text leaves out defaults, so a new field does not change the id of an old problem. */
#pragma once

#include "harness/problem/attributes.h"

typedef struct driver driver;

enum { SIZES_SIZE = 640, OWN_SIZE = 4096 };

typedef struct {
    const driver *driver;
    /* The sizes are a struct of the driver's choice, which begins with the shape of src. */
    union {
        shape dims;
        char sizes[SIZES_SIZE];
    };
    /* What several drivers share. A member without a row in the driver's table stays empty. */
    int64_t minibatch;
    bool in_place;
    quantizers scales, zero_points;
    post_op_list post_ops;
    fpmath fpmath;
    qb_accumulation accumulation;
    int scratchpad;
    bool deterministic, stress;
    int64_t threads; /* 0 for those of the run */
    char impl[WORD_SIZE], skip_impl[WORD_SIZE], unhonoured[WORD_SIZE];
    /* The driver's own struct, for the fields that it does not share. */
    _Alignas(8) char own[OWN_SIZE];
    /* These two are shared too. They come last for problem_copy(). */
    strides_list strides;
    view_list views;
} problem;

/* An expression of value 0 that does not compile if the type is larger than `bytes`. */
#define ZERO_IF_FITS(type, bytes) (0 * sizeof(char[sizeof(type) <= (bytes) ? 1 : -1]))

/* In a row of a field table, these three say where the value is kept. */
/* NOLINTBEGIN(bugprone-macro-parentheses): these are designators, not expressions */
#define SIZES(type) .offset = (offsetof(problem, sizes) + ZERO_IF_FITS(type, SIZES_SIZE))
#define SHARED(member) .offset = offsetof(problem, member)
#define OWN(type, member)                                                                          \
    .offset = (offsetof(problem, own) + offsetof(type, member) + ZERO_IF_FITS(type, OWN_SIZE))
/* NOLINTEND(bugprone-macro-parentheses) */
#define SIZES_OF(type, p) ((const type *)(p)->sizes)
#define OWN_OF(type, p) ((const type *)(p)->own)

/* With every field at its default. */
void problem_init(problem *p, const driver *d);

/* Much quicker than an assignment, as it leaves out the unused entries of strides and views. */
void problem_copy(problem *to, const problem *from);

bool problem_set(problem *p, const char *name, const char *text, GError **error);

/* Where the value of one of its driver's fields is kept. */
void *problem_value(problem *p, const char *name);

/* Requires the sizes, applies `mb`, and gives each mask its one spelling. Call it after the last
 * problem_set(). */
bool problem_finish(problem *p, GError **error);

void problem_print(const problem *p, GString *out);

/* The same, and quicker if `p` began as a copy of `defaults`: it skips the fields that are
 * unchanged. */
void problem_print_over(const problem *p, const problem *defaults, GString *out);

/* From canonical text, which begins with the driver's name. */
bool problem_parse(problem *p, const char *text, GError **error);

/* The same, and quicker for many problems: `defaults` keeps the last driver's from call to call. It
 * starts with a NULL driver. */
bool problem_parse_next(problem *p, problem *defaults, const char *text, GError **error);

/* Writes the value of `unhonoured` for an option and its value, which may be "", and returns
 * `word`. The value becomes part of the canonical text, so that each such problem has its own id.
 */
char *unhonoured_word(const char *option, const char *value, char word[WORD_SIZE]);

/* With more threads than the run has, a time would mean nothing. */
static inline bool can_be_timed(const problem *p, int run_threads) {
    return p->threads <= run_threads;
}

/* The dims that `policy` names in a tensor of this problem, as a mask. Some policies, such as
 * per_oc, name different dims from one driver or tensor to another. */
int policy_mask(const problem *p, qb_role tensor, int policy);

/* What most drivers answer: per_oc is dim 0 of the weights and dim 1 of any other tensor, and
 * per_tensor is the mask of all dims. */
int usual_policy_mask(const problem *p, qb_role tensor, int policy);

/* The same, except that per_tensor and the mask of all dims stay apart. It is for the drivers whose
 * released ids tell the two apart. */
int literal_policy_mask(const problem *p, qb_role tensor, int policy);

/* In placement.c. Gives a tensor that has its dims a layout: from the tag, or from the problem's
 * strides or view at position `place`. */
bool lay_out(qb_tensor *t, const problem *p, const tag *given, int place, GError **error);
