#include "wire/broker_messages.h"

#define RECORD struct broker_text
SCHEMA(broker_text, REQUIRED(1, text));
#undef RECORD

#define RECORD struct peer_row
SCHEMA(peer_row, REQUIRED(1, name), FIELD(2, is_authority), REQUIRED(3, state), FIELD(4, fault),
       INTERNAL(5, has_tried_all));
#undef RECORD
