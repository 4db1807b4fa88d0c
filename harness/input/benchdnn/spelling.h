/* Translates what benchdnn and verbose logs write into qbench's words, which follow the 3.x
 * formulas. */
#pragma once

#include "harness/problem/problem.h"

/* The version whose words these are. */
typedef enum {
    SPELLING_UNKNOWN, /* as 3.x, except that what makes no sense there has its 2.x meaning */
    SPELLING_2X,
    SPELLING_3X,
    SPELLING_OWN /* qbench's: alpha and beta mean just what they say */
} spelling;

/* Our name for an eltwise algorithm. Any other word comes back as it is, in lower case. */
char *respell_algorithm(const char *name);

/* Turns alpha and beta of the algorithm `name` into those of respell_algorithm(name). Returns
 * whether they changed. */
bool respell_parameters(const char *name, spelling s, float *alpha, float *beta);

/* These leave what they cannot read as it is, for the field's parser to report. */
char *respell_post_ops(const char *text, spelling s);
char *respell_quantizers(const char *text);

/* The tensor whose scale stands for 2.x's output scale: the weights if there are any, else src. */
const char *output_scale_tensor(const driver *d);

/* 2.x's output scale, POLICY[:VALUE[*]], as a scale of `tensor`. Both multiply. */
char *respell_output_scale(const char *text, const char *tensor);

/* Such as "u8:s8:f32" for "u8s8f32". */
char *respell_configuration(const char *text);
