/* Printing a report. Each takes rows of one length, of which the first names the columns. */
#ifndef DROVER_CLI_DROVER_REPORT_OUTPUT_H
#define DROVER_CLI_DROVER_REPORT_OUTPUT_H

#include "base/error.h"
#include "wire/report_messages.h"

void report_print_table(const struct report_rows *rows);
/* RFC 4180. Text that a spreadsheet would take for a formula gets an apostrophe before it. */
void report_print_csv(const struct report_rows *rows);
/* An array with an object for each row. Fails, and prints nothing, if two columns share a name. */
int report_print_json(const struct report_rows *rows, struct drover_error *err);

#endif
