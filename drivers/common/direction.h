/* The passes of a layer, as benchdnn names them. A B at the end asks for a bias. */
#pragma once

#include "harness/problem/problem.h"

typedef enum { FWD_B, FWD_D, FWD_I, BWD_D, BWD_W, BWD_WB } direction;

/* clang-format off */
#define DIRECTION_FIELD(place, default_text, help) \
    {"dir", &choice_value, place, default_text, help, .choices = \
     (const char *const[]){"FWD_B", "FWD_D", "FWD_I", "BWD_D", "BWD_W", "BWD_WB", NULL}}

/* For an operation whose backward pass can give the gradients of src and of its weights at once. The
 * value is a qb_direction. */
#define JOINT_DIRECTION_FIELD(place, help) \
    {"dir", &choice_value, place, "FWD_D", help, .choices = \
     (const char *const[]){"FWD_D", "FWD_I", "BWD_D", "BWD_DW", NULL}}
/* clang-format on */

static inline qb_direction backend_direction(direction d) {
    if (d >= BWD_D)
        return d == BWD_D ? QB_BACKWARD_DATA : QB_BACKWARD_WEIGHTS;
    return d == FWD_I ? QB_INFERENCE : QB_TRAINING;
}
