/* Text as people save it, and its words. */
#ifndef DROVER_LIBDROVER_WORDS_H
#define DROVER_LIBDROVER_WORDS_H

#include "base/error.h"
#include "base/text.h"

#define OPTIONS_FILE_MAX_SIZE (1 << 20)

/* Reads a file of options into an empty buffer, normalised and made plain. */
int words_read_file(const char *path, struct buffer *text, struct drover_error *err);

/*
 * Appends the words of the line that starts at `line`, quotes and all. Blanks inside quotes do not
 * split, and a "#" outside them begins a comment.
 */
int words_split(const char *line, struct texts *words, struct drover_error *err);
/* The same, but a "#" inside a word is part of it. */
int words_split_as_shell(const char *line, struct texts *words, struct drover_error *err);
/* A word without its quotes. The caller frees it. */
char *words_unquote(const char *word) NEVER_NULL;
/* The start of the next line, or NULL after the last. */
const char *words_next_line(const char *line);

/* Whether a word starts with one of the dashes that word processors put for "-". */
bool words_has_typographic_dash(const char *word);
/* Refuses a word that stands where an option should, and does not start with a plain "-". */
int words_check_dash(const char *word, struct drover_error *err);

#endif
