#include "wire/quota_messages.h"

#define RECORD struct quota_query
SCHEMA(quota_query, FIELD(1, users), FIELD(2, projects), FIELD(3, pes), FIELD(4, queues),
       FIELD(5, hosts), FIELD(6, resources));
#undef RECORD

#define RECORD struct quota_row
SCHEMA(quota_row, REQUIRED(1, set), REQUIRED(2, rule), REQUIRED(3, resource), REQUIRED(4, limit),
       FIELD(5, used), LIST(6, filters, setting_schema));
#undef RECORD
