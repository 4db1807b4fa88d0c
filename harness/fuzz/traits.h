/* A problem's traits describe it coarsely, such as "s8 to f32, blocked, with a zero point for each
 * channel". Problems that share their traits tend to run the same code. */
#pragma once

#include "harness/problem/driver.h"

/* Further traits are ignored, which only makes two very long problems look more alike. */
enum { MAX_TRAITS = 64 };

typedef struct {
    int count;
    struct {
        const field *field;
        uint64_t hash; /* of the driver, the field and the trait */
    } items[MAX_TRAITS];
} trait_set;

/* The sizes have none, nor has a field at its default. */
void traits_of(const problem *p, trait_set *traits);

bool traits_include(const trait_set *traits, const trait_set *part);

/* Keeps only the traits of those fields that have some trait in `other`. */
void traits_narrow(trait_set *traits, const trait_set *other);
