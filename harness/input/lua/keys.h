/* Lua keeps the last value of a key that a table gives twice, and says nothing. Only the source
 * shows the mistake. */
#pragma once

/* The line of the first such key in code that compiles, or 0. `key` gets it, for g_free(). */
int find_repeated_key(const char *code, char **key);
