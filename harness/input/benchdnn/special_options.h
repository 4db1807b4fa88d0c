/* benchdnn's options that no field has, or that mean more than their field. */
#pragma once

#include "harness/input/benchdnn/settings.h"

bool is_special_option(const settings *s, const char *name);
bool set_special_option(settings *s, const char *name, const char *value, GError **error);
