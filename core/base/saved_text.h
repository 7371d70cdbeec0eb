/* Text as editors save it. */
#ifndef DROVER_BASE_SAVED_TEXT_H
#define DROVER_BASE_SAVED_TEXT_H

#include "base/error.h"
#include "base/text.h"

/*
 * Drops a byte order mark. If the first or last line ends as on Windows, or the first as on an old
 * Mac, gives all lines Unix ends; a CRLF that is only in the middle is taken to be data. Refuses
 * UTF-16, naming the text as `source`.
 */
int saved_text_normalise(struct buffer *text, const char *source, struct drover_error *err);

#endif
