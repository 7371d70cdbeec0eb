/* The first bytes that an X program sends to its server, which hold its cookie. */
#ifndef DROVER_WIRE_X11_GREETING_H
#define DROVER_WIRE_X11_GREETING_H

#include "base/buffer.h"

enum greeting_verdict {
    GREETING_INCOMPLETE,
    GREETING_REFUSED,
    GREETING_ACCEPTED
};

/*
 * If `stream` starts with a greeting that holds `made_up`, puts `real` in its place, or no cookie
 * at all if that is empty. Otherwise it is left as it is.
 */
enum greeting_verdict x11_greeting_exchange(struct buffer *stream, const struct bytes *made_up,
                                            const struct bytes *real);

#endif
