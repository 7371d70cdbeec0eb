#include "wire/reservation_messages.h"

#define RECORD struct reservation_order
SCHEMA(reservation_order, NESTED(1, record, reservation_record_schema), FIELD(2, duration),
       FIELD(3, only_checks));
#undef RECORD

#define RECORD struct reservation_report
SCHEMA(reservation_report, NESTED(1, record, reservation_record_schema), FIELD(2, overlaps));
#undef RECORD

#define RECORD struct reservation_query
SCHEMA(reservation_query, FIELD(1, is_maintenance), FIELD(2, targets), FIELD(3, users),
       FIELD(4, force));
#undef RECORD
