/* Caps the instruction set that oneDNN may use. */
#pragma once

#include "qbench/backend.h"

/* Caps the library at `name`, unless that is "", and fills in the identity's three ISA members.
 * It works once in a process, before any primitive is described. */
bool cap_isa(const char *name, qb_identity *identity, qb_text *reason);
