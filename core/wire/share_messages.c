#include "wire/share_messages.h"

#define RECORD struct share_row
SCHEMA(share_row, REQUIRED(1, policy), REQUIRED(2, scope), REQUIRED(3, path), FIELD(4, shares),
       FIELD(5, target), FIELD(6, actual), FIELD(7, due), FIELD(8, usage), FIELD(9, running_slots),
       FIELD(10, ready_jobs), FIELD(11, rank));
#undef RECORD
