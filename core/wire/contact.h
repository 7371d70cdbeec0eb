/*
 * When a host last knew that the master had heard it. The execd notes that, and shepherds read it,
 * so that their leases run out whatever becomes of the execd. Times are on clock_since_boot.
 */
#ifndef DROVER_WIRE_CONTACT_H
#define DROVER_WIRE_CONTACT_H

#include <stdint.h>

#include "base/error.h"

/* `moment` is when the execd sent a message that the master has answered. */
int contact_note(const char *root, int64_t moment, struct drover_error *err);
/* The moment last noted, or 0. */
int64_t contact_read(const char *root);

#endif
