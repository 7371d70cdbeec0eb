/* A job's environment as verifiers read and change it. Values are shown as in parameters.h. */
#ifndef DROVER_LIBDROVER_VARIABLES_H
#define DROVER_LIBDROVER_VARIABLES_H

#include "wire/client_messages.h"

/* Appends the job's variables as they are shown. Each name is one that a shell can take. */
void variables_show(const struct submission *submission, struct settings *shown);
/* Sets variables by the names that they are shown under, or removes those with a NULL value. */
int variables_change(struct submission *submission, const struct settings *changes,
                     struct drover_error *err);

#endif
