/* --allow: what a gate may hold despite. */
#pragma once

#include "harness/base/field.h"

/* A table of that one option. Its value is a const char *: the words, joined by commas. */
extern const field allow_fields[];
