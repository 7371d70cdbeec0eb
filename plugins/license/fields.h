/* Rows, commands and messages are JSON objects. A member that is absent is 0, false or "". */
#ifndef DROVER_LICENSE_FIELDS_H
#define DROVER_LICENSE_FIELDS_H

#include <jansson.h>

#include "book.h"

const char *text_at(const json_t *object, const char *name) SURE;
int64_t number_at(const json_t *object, const char *name);
bool truth_at(const json_t *object, const char *name);

void put_string(json_t *object, const char *name, const char *value);
void put_number(json_t *object, const char *name, int64_t value);
void put_truth(json_t *object, const char *name, bool value);

/* A new object whose "op" is that. */
json_t *new_message(const char *op) SURE;
/* Releases the value. The caller frees the result. */
char *dump_and_release(json_t *value) SURE;

/* Adds all about a ticket but its name. Times are ages, since clusters' clocks differ. */
void put_ticket(json_t *object, const struct ticket *ticket, int64_t now);
/* Enters such a ticket under a new name, granted if it says so. NULL if it makes no sense. */
struct ticket *take_ticket(struct book *book, const struct ticket_name *name, const json_t *object,
                           int64_t now);
/* Takes what can change about one. */
void update_ticket(struct ticket *ticket, const json_t *object, int64_t now);

#endif
