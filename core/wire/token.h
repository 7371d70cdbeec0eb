/* An invitation as one word that a person can carry to the new host. */
#ifndef DROVER_WIRE_TOKEN_H
#define DROVER_WIRE_TOKEN_H

#include "base/error.h"
#include "wire/farm_messages.h"

/* How `drover join` hands it to drover-execd, unseen by other users. */
#define TOKEN_VARIABLE "DROVER_TOKEN"

/* The caller frees the result. */
char *token_format(const struct invitation *invitation) NEVER_NULL;
/* Takes white space anywhere in it, as a mail program leaves it. The caller clears the result. */
int token_parse(const char *text, struct invitation *invitation, struct drover_error *err);

#endif
