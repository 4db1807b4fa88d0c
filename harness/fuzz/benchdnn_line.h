/* The benchdnn command that reproduces a finding. */
#pragma once

#include "harness/worker/protocol.h"

/* The command for benchdnn 3.x that runs a problem, from its canonical text. Nothing if benchdnn
 * cannot say it. */
void print_benchdnn_line(GString *out, const char *text, const setup *s);
