/* Finds out whether the process's memory grows with each repetition of a step. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

/* Repeats `step` at least `least` times, unless it returns false. Returns the bytes that each step
 * leaks, or 0. */
double repeat_and_find_leak(bool (*step)(void *context), void *context, int64_t least);
