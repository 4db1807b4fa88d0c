/* Refuses a command whose outputs would destroy its inputs, each other, or a stored report. */
#pragma once

#include "harness/cli/arguments.h"

bool outputs_destroy_nothing(const command *c, const arguments *a, GError **error);
