/* What benchdnn and verbose logs write alike for all layers with weights. */
#pragma once

#include "harness/input/verbose/call.h"

extern const version_sign layer_signs[];

/* A driver's adjust(), if its direction can ask for a bias. */
bool adjust_layer_bias(const settings *s, problem *p);

/* Its for_benchdnn(), likewise. */
void layer_bias_for_benchdnn(GString *text);

/* Its read_log(), with or without a direction. */
bool read_layer_log(logged_call *call, GError **error);
