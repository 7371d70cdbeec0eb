/* Running this installation's `drover`, with no shell. */
#ifndef DROVER_WEB_COMMAND_H
#define DROVER_WEB_COMMAND_H

#include "base/error.h"
#include "base/text.h"

/* Gives the output of `drover ARGUMENTS...`, which the caller clears; or its complaint. */
int command_run(const struct texts *arguments, struct buffer *out, struct drover_error *err);

#endif
