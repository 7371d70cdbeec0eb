/* An object as qconf shows it: its name and attributes, in order, as text or JSON. */
#ifndef DROVER_CLI_QCONF_LISTING_H
#define DROVER_CLI_QCONF_LISTING_H

#include "cli/json.h"

/* What the listing of a host tells besides its attributes. They are ignored when read back. */
#define LISTING_LOAD_VALUES "load_values"
#define LISTING_PROCESSORS "processors"

/* Only one for JSON has Drover's own attributes at their defaults. The caller clears it. */
struct settings listing_create(const struct config_object *object, bool for_json);
/* Adds a line after the one named `previous`, or else at the end. */
void listing_insert(struct settings *listing, const char *previous, const char *key,
                    const char *value);
/* Appends the text of an object's listing. */
void listing_format(struct buffer *text, const struct config_object *object,
                    const struct settings *listing);

/* Prints listings one after another. */
struct printer {
    bool json;
    bool is_list; /* in JSON they are an array, however many there are */
    struct json_list printed;
};

void printer_add(struct printer *printer, const struct config_object *object,
                 const struct settings *listing);
void printer_end(const struct printer *printer);

#endif
