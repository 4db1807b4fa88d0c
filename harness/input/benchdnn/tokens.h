/* A benchdnn batch file as one run of tokens, with the files that it names put in their places. */
#pragma once

#include "harness/base/text.h"

typedef struct {
    const char *text, *file;
    int line;
} token;

typedef struct {
    GArray *tokens;
    GStringChunk *strings;
    GPtrArray *paths, *folders; /* of the files met so far, oldest first */
    size_t bytes;
} token_list;

token_list *tokens_new(void);
void tokens_free(token_list *list);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(token_list, tokens_free)

/* Replaces the tokens by those of this file. The folders are remembered. */
bool tokens_read(token_list *list, const char *path, GError **error);

/* Where the file that --batch names lies. `includer` is the file that says so, or NULL. If it is
 * nowhere, the name as given. */
char *find_batch_file(const token_list *list, const char *name, const char *includer);

/* The value, if `word` is --NAME=VALUE; else NULL. */
const char *option_value(const char *word, const char *name);

bool is_lua_file(const char *name);

/* In transcript.c. People paste benchdnn's command lines and output into batch files. This gives
 * the text with such lines cut down to the problems that they name. Each line keeps its number. */
char *problems_in_transcript(const char *text);
