/* Strings and lists of strings. They are bytes: nothing here assumes an encoding. */
#ifndef DROVER_BASE_TEXT_H
#define DROVER_BASE_TEXT_H

#include <stdbool.h>

#include "base/array.h"
#include "base/buffer.h"

/* A list that owns its strings. */
struct texts {
    ARRAY_MEMBERS(char *);
};

/* Whether two strings are the same; NULL equals only NULL. */
bool text_equal(const char *a, const char *b);
bool text_starts_with(const char *text, const char *prefix);
/* `text`, or `fallback` if that is NULL. */
const char *text_or(const char *text, const char *fallback);
/* Frees `*place` and stores a copy of `text`, which may be NULL, there. */
void text_replace(char **place, const char *text);
/* A copy with `to` in place of each `from`, which is not empty. The caller frees it. */
char *text_substitute(const char *text, const char *from, const char *to) NEVER_NULL;
/* A copy with ASCII letters in lower case. The caller frees it. */
char *text_in_lower_case(const char *text) NEVER_NULL;
/* Whether `text` holds an ASCII control character. */
bool text_has_control(const char *text);
/* The length of the UTF-8 character that starts `text`, or 0 if that is not valid UTF-8. */
size_t text_utf8_length(const char *text);
/* A copy with U+FFFD for each byte that is not UTF-8. The caller frees it. */
char *text_as_utf8(const char *text) NEVER_NULL;
/* Appends `text` with control characters and stray bytes as \xNN: safe in terminals and logs. */
void text_add_printable(struct buffer *out, const char *text);

/* Appends a copy of `text`. */
void texts_add(struct texts *texts, const char *text);
/* Appends `text` itself, which the list then owns. */
void texts_adopt(struct texts *texts, char *text);
/* Appends the pieces of `text` between any of `separators`, leaving out empty ones. */
void texts_split(struct texts *texts, const char *text, const char *separators);
bool texts_contain(const struct texts *texts, const char *text);
/* The strings with `separator` between them. The caller frees the result. */
char *texts_join(const struct texts *texts, const char *separator) NEVER_NULL;
/* The same for numbers. */
char *integers_join(const struct integers *numbers, const char *separator) NEVER_NULL;
/* The strings followed by NULL, as execve wants them; valid until the list changes. */
char **texts_vector(struct texts *texts) NEVER_NULL;
void texts_clear(struct texts *texts);

#endif
