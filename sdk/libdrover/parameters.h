/*
 * A job as Grid Engine's named parameters, such as N, l_hard and pe_min, which verifiers read and
 * change. The manual's page on submission lists them.
 *
 * A value is shown on one line, and no item of a list looks like two: control characters, and
 * separators inside items, are written as \n, \r, \t or \xNN. That is not undone when a value comes
 * back. Rather, a value or an item that comes back as it was shown keeps its bytes.
 */
#ifndef DROVER_LIBDROVER_PARAMETERS_H
#define DROVER_LIBDROVER_PARAMETERS_H

#include "wire/client_messages.h"

/* Appends those that are set, as they are shown. */
void parameters_show(const struct submission *submission, struct settings *shown);
/*
 * Makes the `changes` that differ from what was `shown`. An empty value clears a parameter. One
 * that is unknown or fixed is refused by name. After a failure the job may be half changed.
 */
int parameters_change(struct submission *submission, const struct settings *shown,
                      const struct settings *changes, struct drover_error *err);
/* Gives one its default, for -clearp. */
int parameter_clear(struct submission *submission, const char *name, struct drover_error *err);
/* Whether there is a parameter of that name. */
bool parameter_exists(const char *name);
/* Whether it is a parameter that Grid Engine does not have. */
bool parameter_is_added(const char *name);

/* Text as it is shown. The caller frees the result. */
char *parameter_escape(const char *text) NEVER_NULL;

#endif
