/* What qrsub, qrstat, qrdel and drover maintenance share. */
#ifndef DROVER_CLI_RESERVATIONS_H
#define DROVER_CLI_RESERVATIONS_H

#include <jansson.h>

#include "cli/cli.h"

/* Reads a start. "now" gives 0, which stands for the moment that the master takes the order. */
int reservation_parse_start(const char *text, int64_t *start, struct drover_error *err);

/* Sends an order, with a fresh token. The caller clears the report. */
int reservation_place_order(struct drover_client *client, struct reservation_order *order,
                            struct reservation_report *report, struct drover_error *err);

/* Adds ids or names with commas between them. It refuses an empty list, which would mean all. */
int reservation_add_targets(struct texts *targets, const char *list, struct drover_error *err);

/* Deletes what a query selects, and says what became of each. Returns the exit status. */
int reservations_cancel(struct drover_client *client, const struct reservation_query *query);

/* "w" before its start, "r" until its end, and then "x", or "d" if it was deleted. */
const char *reservation_state_letter(const struct reservation_record *record) NEVER_NULL;
/* "01:30:00". */
struct label reservation_duration(const struct reservation_record *record);

/* A new reference to an object with the fields that the record's kind has. */
json_t *reservation_json(const struct reservation_record *record);
void reservations_print_json(const struct reservation_reports *reports);

#endif
