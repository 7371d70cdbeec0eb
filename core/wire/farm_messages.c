#include "wire/farm_messages.h"

const char *const host_role_names[] = { "exec", "submit", "admin", NULL };

#define RECORD struct host_order
SCHEMA(host_order, REQUIRED(1, host), FIELD(2, roles), FIELD(3, seconds));
#undef RECORD

#define RECORD struct invitation
SCHEMA(invitation, REQUIRED(1, host), REQUIRED(2, secret), MOMENT(3, expiry),
       REQUIRED(4, addresses));
#undef RECORD

#define RECORD struct joining
SCHEMA(joining, REQUIRED(1, key), FIELD(2, slots));
#undef RECORD

#define RECORD struct member_row
SCHEMA(member_row, REQUIRED(1, name), FIELD(2, roles), REQUIRED(3, state), FIELD(4, address),
       MOMENT(5, join_time), MOMENT(6, token_expiry), FIELD(7, runs));
#undef RECORD

#define RECORD struct pulse
SCHEMA(pulse, FIELD(1, sent), FIELD(2, interval), FIELD(3, patience));
#undef RECORD

#define RECORD struct door
SCHEMA(door, REQUIRED(1, address), REQUIRED(2, key));
#undef RECORD

#define RECORD struct permit
SCHEMA(permit, FIELD(1, run));
#undef RECORD

#define RECORD struct pass
SCHEMA(pass, FIELD(1, host), FIELD(2, address), FIELD(3, identity), FIELD(4, key));
#undef RECORD
