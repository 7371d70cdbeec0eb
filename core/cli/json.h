/* JSON output. Bytes that are not UTF-8 become U+FFFD, and moments become ISO 8601 in UTC. */
#ifndef DROVER_CLI_JSON_H
#define DROVER_CLI_JSON_H

#include <jansson.h>

#include "wire/client_messages.h"

/* Each gives a new reference. */
json_t *json_from_text(const char *text);
/* An object with every field of a record, but for raw bytes and those that are internal. */
json_t *json_from_record(const struct schema *schema, const void *record);
json_t *json_from_texts(const struct texts *texts);
json_t *json_from_moment(int64_t moment);
/* Objects from names to values. With no names in `wanted`, all offers. */
json_t *json_from_settings(const struct settings *settings);
json_t *json_from_offers(const struct offer_rows *offers, const struct texts *wanted);
json_t *json_from_queue(const struct queue_row *queue, const struct texts *wanted);

/* Sets a member, whose name may be any bytes, and releases the value. */
void json_set(json_t *object, const char *name, json_t *value);
/* Prints names one on a line, or as an array. */
void print_names(const struct texts *names, bool json);

/* Prints a value on one line, and releases it. */
void json_print_line(json_t *value);

/* Prints an array an item at a time, so that a long one needs no memory. It starts zeroed. */
struct json_list {
    size_t count;
};

/* Releases the item. */
void json_list_add(struct json_list *list, json_t *item);
void json_list_end(const struct json_list *list);

#endif
