#include "wire/report_messages.h"

#define RECORD struct report_query
SCHEMA(report_query, FIELD(1, seconds), FIELD(2, sql), FIELD(3, report), FIELD(4, by),
       MOMENT(5, since), MOMENT(6, until), LIST(7, filters, setting_schema));
#undef RECORD

#define RECORD struct report_cell
SCHEMA(report_cell, FIELD(1, type), FIELD(2, integer), FIELD(3, real), FIELD(4, text));
#undef RECORD

#define RECORD struct report_row
SCHEMA(report_row, LIST(1, cells, report_cell_schema));
#undef RECORD
