/*
 * The guard in front of libconfig, whose versions disagree, and which wraps large numbers, drops
 * what follows an open comment, joins strings that lack a comma, and says only "syntax error".
 */
#ifndef DROVER_BASE_CONFIG_TEXT_H
#define DROVER_BASE_CONFIG_TEXT_H

#include "base/error.h"
#include "base/text.h"

/*
 * Appends `text` in the part of libconfig's syntax that every version reads alike: each value is a
 * string as it was typed, each array is a list, and all stays on its line. An error starts with
 * `path` and the line.
 */
int config_text_prepare(const char *text, const char *path, struct buffer *out,
                        struct drover_error *err);

#endif
