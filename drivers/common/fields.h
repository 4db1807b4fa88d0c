/* Rows that several drivers' field tables have. */
#pragma once

#include "harness/problem/driver.h"

/* clang-format off */
#define DIMS_FIELD {"dims", &shape_value, SIZES(shape), .help = "the sizes, outermost first"}

#define MINIBATCH_FIELD \
    {"mb", &integer_value, SHARED(minibatch), "0", "replaces the first size, unless 0", \
     .max = MAX_ELEMENTS}

#define IN_PLACE_FIELD \
    {"inplace", &boolean_value, SHARED(in_place), "false", .help = "write over the first input"}

/* `tensors` names, in order, those that the entries belong to. */
#define PLACEMENT_FIELDS(tensors) \
    {"strides", &strides_list_value, SHARED(strides), "", \
     "explicit strides in elements, in place of a tag: " tensors, .max = MAX_INPUTS + 1}, \
    {"views", &view_list_value, SHARED(views), "", \
     "windows into larger tensors, such as 8x16@2x0: " tensors, .max = MAX_INPUTS + 1}

/* For an operation with one input, whose output mostly has its type and its layout. */
#define TYPES_FIELD(place) \
    {"dt", &type_list_value, place, "f32", "the data type of src and dst, or of each", .min = 1, \
     .max = 2, .repeats = true}
#define TAGS_FIELD(place) \
    {"tag", &tag_list_value, place, "abx", "the layout of src, and then that of dst unless it is any", \
     .min = 1, .max = 2}

#define QUANTIZER_FIELDS \
    {"attr-scales", &scales_value, SHARED(scales), "", \
     .help = "scales of src, wei and dst, joined by +; that of dst divides"}, \
    {"attr-zero-points", &zero_points_value, SHARED(zero_points), "", \
     .help = "zero points of src, wei and dst, joined by +"}

/* `dst_rank` is 0 where it is the problem's rank. */
#define POST_OPS_FIELD(dst_rank) \
    {"attr-post-ops", &post_ops_value, SHARED(post_ops), "", \
     "sum[:SCALE[:ZERO_POINT[:TYPE]]], ALGORITHM[:ALPHA[:BETA]], BINARY:TYPE[:POLICY[:TAG]] " \
     "or prelu[:POLICY]", .rank = (dst_rank)}

#define COMMON_FIELDS \
    {"attr-scratchpad", &choice_value, SHARED(scratchpad), "library", \
     "who provides the working memory", .choices = (const char *const[]){"library", "user", NULL}}, \
    {"attr-fpmath", &fpmath_value, SHARED(fpmath), "strict", \
     .help = "the type that f32 inputs may be narrowed to"}, \
    {"attr-acc-mode", &choice_value, SHARED(accumulation), "strict", \
     "how narrow the accumulator may be", \
     .choices = (const char *const[]){"strict", "relaxed", "any", "f32", "s32", "f16", NULL}}, \
    {"attr-deterministic", &boolean_value, SHARED(deterministic), "false", \
     .help = "ask for the same bits on every run"}, \
    {"stress", &boolean_value, SHARED(stress), "false", \
     .help = "also check for leaks, late faults and faults under concurrent execution"}, \
    {"num-threads", &integer_value, SHARED(threads), "0", \
     "the threads for this problem alone, unless 0", .max = 1024}, \
    {"impl", &word_value, SHARED(impl), "", \
     "take the first implementation whose name has one of these words, joined by +"}, \
    {"skip-impl", &word_value, SHARED(skip_impl), "", "pass over those whose names have one"}, \
    {"unhonoured", &word_value, SHARED(unhonoured), "", \
     "a benchdnn option that qbench lacks, which makes the problem unsupported"}
/* clang-format on */

/* The value of TAGS_FIELD has one spelling, without the default for dst. */
static inline void drop_open_dst_tag(tag_list *tags) {
    tags->count -= tags->count == 2 && tag_is_open(tags->items[1].text);
}

/* The library cannot choose the layout of a dst or a diff_dst that it reads, or that lies where src
 * does. Such a tensor is laid out as src is. */
static inline const tag *dst_layout(const plan *pl, const tag *src, const tag *dst) {
    bool is_read = pl->op.direction >= QB_BACKWARD_DATA || pl->problem->in_place;
    return is_read && tag_is_open(dst->text) ? src : dst;
}
