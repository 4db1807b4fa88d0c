/* What people paste from a terminal: benchdnn's command lines, and its output. */
#pragma once

/* The text of a batch file, with such lines cut down to the problems that they name. Each line
 * keeps its number. */
char *problems_in_transcript(const char *text);
