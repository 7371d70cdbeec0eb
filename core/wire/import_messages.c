#include "wire/import_messages.h"

#define RECORD struct history_import
SCHEMA(history_import, FIELD(1, seen), LIST(2, records, accounting_schema), FIELD(3, next_job));
#undef RECORD

#define RECORD struct import_receipt
SCHEMA(import_receipt, FIELD(1, last_record), FIELD(2, next_job));
#undef RECORD
