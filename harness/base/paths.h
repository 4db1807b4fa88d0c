/* Where qbench's own files are. */
#pragma once

/* The path of something that lies beside the running program, such as "qbench-worker" or
 * "inputs/ci.lua". A build folder and an installed tree are laid out alike. */
char *installed_path(const char *name);
