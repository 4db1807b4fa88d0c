/* The faults that can be planted, and the text that chooses one. */
#pragma once

#include "qbench/backend.h"

#include <glib.h>

/* clang-format off */
#define FAULTS(X) \
    X(none) \
    /* In the description that the real backend gets. */ \
    X(set_parameter)     /* the parameter NAME has the value N */ \
    X(drop_parameter)    /* the parameter NAME is left out */ \
    X(positive_alpha)    /* eltwise's alpha loses its sign */ \
    /* In reading TENSOR. */ \
    X(narrow)            /* its values keep N mantissa bits */ \
    X(repeat)            /* element i is read from i modulo N */ \
    X(ignore)            /* every element is read as N */ \
    X(nudge)             /* a value of N is read as slightly more, which is across a kink */ \
    X(drop_last)         /* its last element is read as 0, if it has more than N */ \
    X(drop_term)         /* input N of several is read as 0; of a lone input, column N is */ \
    X(stops_early)       /* the last index of its Nth dim from the end is read as the one before */ \
    X(padding_is)        /* the padding that a window reaches counts as a stored N */ \
    X(edge_repeats)      /* the padding next to edge N (0 to 5) is read as its neighbour */ \
    X(flat_batch)        /* dst's matrix i takes its matrix i modulo their number */ \
    X(as_signed)         /* u8 is read as s8 */ \
    X(read_past)         /* the byte after its buffer is read */ \
    X(change_input)      /* its last byte is written to */ \
    /* In reading or writing TENSOR. */ \
    X(no_offset)         /* a view is taken to begin where its parent does */ \
    X(no_strides)        /* explicit strides are taken to be row-major */ \
    /* In computing dst. */ \
    X(band)              /* it is 0.01% off where src is within 1% of N */ \
    X(narrow_total)      /* partial sums keep N mantissa bits */ \
    X(clamp_total)       /* partial sums saturate at N */ \
    /* In applying scales, zero points and post-ops. */ \
    X(scaled_bias)       /* the src scale multiplies the bias too */ \
    X(late_zero_point)   /* that of src is subtracted after scaling */ \
    X(early_dst_scale)   /* it is applied before the post-ops */ \
    X(skip_post_op)      /* number N, counted from 0 */ \
    X(sum_first)         /* the sum post-op comes first, wherever it stands */ \
    X(sum_no_zero_point) /* the sum post-op's zero point is ignored */ \
    X(sum_no_type)       /* the sum post-op's type is ignored */ \
    X(swap_operands)     /* of a binary post-op */ \
    /* In writing TENSOR. */ \
    X(ulps)              /* its values are N ULP of f32 too large */ \
    X(toward_zero)       /* they are rounded toward zero */ \
    X(ties_away)         /* ties are rounded away from zero */ \
    X(wrap_around)       /* integers do not saturate */ \
    X(stop_short)        /* integers saturate one above their lowest value */ \
    X(swap_pairs)        /* neighbours change places, from element N on */ \
    X(skip_tail)         /* what is left after whole blocks of N is not written */ \
    X(add_to_old)        /* its old values are added */ \
    X(dirty_padding)     /* a byte of its padding is not zero */ \
    X(dirty_gaps)        /* a byte between or around its elements is written to */ \
    X(write_past)        /* the byte after its buffer is written to */ \
    X(write_before)      /* the byte before its buffer is written to */ \
    /* In an operator that is stated by ranges. */ \
    X(key_lacks)         /* the key of the kernel cache lacks the range TENSOR */ \
    X(key_lacks_min)     /* it lacks the min of every range */ \
    X(key_lacks_max)     /* it lacks the max of every range */ \
    X(wide_output_range) /* the max that is reported for an s32 dst is 0.001% too large */ \
    X(neighbour_scale)   /* the last channel is scaled back by the step of the one before */ \
    /* In executing. */ \
    X(error)             /* it returns QB_ERROR */ \
    X(crash)             /* it raises the signal N, or SIGSEGV */ \
    X(hang)              /* it never returns */ \
    X(slow)              /* each call takes N percent longer */ \
    X(crash_after)       /* call N of a kernel kills the process */
/* clang-format on */

#define FAULT_CONSTANT(name) FAULT_##name,
typedef enum { FAULTS(FAULT_CONSTANT) } fault_kind;

enum { ANY = -1 };

typedef struct {
    fault_kind kind;
    int role, index; /* of TENSOR; each may be ANY */
    qb_text name;    /* of a parameter */
    double n;
} fault;

/* From "KIND [TENSOR or NAME] [N]". */
bool parse_fault(const char *text, fault *f, GError **error);

/* The fault's kind if it applies to this tensor, and else FAULT_none. */
static inline fault_kind fault_in(const fault *f, const qb_tensor *t) {
    bool applies =
        (f->role == ANY || f->role == (int)t->role) && (f->index == ANY || f->index == t->index);
    return applies ? f->kind : FAULT_none;
}
