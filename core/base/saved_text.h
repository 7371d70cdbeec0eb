/* Text as editors save it. */
#ifndef DROVER_BASE_SAVED_TEXT_H
#define DROVER_BASE_SAVED_TEXT_H

#include "base/error.h"
#include "base/text.h"

/*
 * Drops a byte order mark at the start, any that joining files has left before a "#", and DOS's
 * mark of the end. If the first or last line ends as on Windows, or the first as on an old Mac,
 * gives all lines Unix ends; a CRLF that is only in the middle is taken to be data. Refuses UTF-16,
 * naming the text as `source`.
 */
int saved_text_normalise(struct buffer *text, const char *source, struct drover_error *err);
/*
 * For settings, and not for a script's own commands. Outside quotes, it makes no-break spaces
 * plain, and drops the characters that have no width. Both come with text that is copied from a web
 * page.
 */
void saved_text_make_plain(struct buffer *text);
/* Whether a text starts with one of those. */
bool saved_text_starts_invisibly(const char *text);

#endif
