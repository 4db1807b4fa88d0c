/* Loading oneDNN takes as long as twenty small problems. So a worker that will often be lost stays
 * as it was after its start, and has one child after another do the jobs. */
#pragma once

#include "harness/worker/protocol.h"

/* True in each child. It answers for a child that dies in a job, and makes another, as it does for
 * one that retires. False, with the child's wait status, after any other ending. */
bool revive(progress *page, int *ending);
