/* Finds out whether the process's memory grows with each repetition of a step. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

/* Repeats `step` about `wanted` times: less often if it is slow or returns false, and more often
 * while memory grows. Returns the bytes that each step leaks, or 0. */
double repeat_and_find_leak(bool (*step)(void *context), void *context, int64_t wanted);
