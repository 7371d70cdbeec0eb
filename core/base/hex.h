/* Bytes as hexadecimal text, for keys and tokens. */
#ifndef DROVER_BASE_HEX_H
#define DROVER_BASE_HEX_H

#include "base/text.h"

/* The caller frees the result. */
char *hex_encode(const struct bytes *bytes) NEVER_NULL;
/* Takes either letter case, and skips white space. Returns -1, and leaves `*bytes` empty, if more.
 */
int hex_decode(const char *text, struct bytes *bytes);

#endif
