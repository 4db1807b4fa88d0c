/* What benchdnn and verbose logs write, in qbench's words and by the 3.x formulas. */
#pragma once

#include "qbench/backend.h"

typedef enum {
    SPELLING_UNKNOWN, /* as 3.x, but what is of no use there has its 2.x meaning */
    SPELLING_2X,
    SPELLING_3X,
    SPELLING_OWN /* qbench's: alpha and beta mean just what they say */
} spelling;

/* The version of benchdnn that takes this word, if only one does. */
spelling spelling_of(const char *word, bool is_inner_product);

/* Our name for an eltwise algorithm. Any other word comes back as it is, in lower case. */
char *respell_algorithm(const char *name);

/* Turns alpha and beta of the algorithm `name` into those of respell_algorithm(name). Returns
 * whether they changed. */
bool respell_parameters(const char *name, spelling s, float *alpha, float *beta);

/* These leave what they cannot read as it is, for the field's parser to report. */
char *respell_post_ops(const char *text, spelling s);
char *respell_quantizers(const char *text);

/* 2.x's output scale, POLICY[:VALUE[*]], as a scale of `tensor`. Both multiply. */
char *respell_output_scale(const char *text, const char *tensor);

/* Such as "u8:s8:f32" for "u8s8f32". */
char *respell_configuration(const char *text);

/* The type of the bias that goes with a 2.x configuration, or NULL for f32. */
const char *configuration_bias(const char *text);
