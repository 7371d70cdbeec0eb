#include "wire/farm_messages.h"

const char *const host_role_names[] = { "exec", "submit", "admin", NULL };

#define RECORD struct host_order
SCHEMA(host_order, REQUIRED(1, host), FIELD(2, roles), FIELD(3, seconds), FIELD(4, is_master));
#undef RECORD

#define RECORD struct drain_order
SCHEMA(drain_order, FIELD(1, hosts), FIELD(2, resumes), FIELD(3, reason));
#undef RECORD

#define RECORD struct invitation
SCHEMA(invitation, REQUIRED(1, host), REQUIRED(2, secret), MOMENT(3, expiry),
       REQUIRED(4, addresses), FIELD(5, is_master));
#undef RECORD

#define RECORD struct joining
SCHEMA(joining, REQUIRED(1, key), FIELD(2, slots), FIELD(3, addresses));
#undef RECORD

#define RECORD struct member_row
SCHEMA(member_row, REQUIRED(1, name), FIELD(2, roles), REQUIRED(3, state), FIELD(4, address),
       MOMENT(5, join_time), MOMENT(6, token_expiry), FIELD(7, runs), FIELD(8, front),
       FIELD(9, fault), FIELD(10, drained));
#undef RECORD

#define RECORD struct pulse
SCHEMA(pulse, FIELD(1, sent), FIELD(2, interval), FIELD(3, patience));
#undef RECORD

#define RECORD struct door
SCHEMA(door, FIELD(1, address), REQUIRED(2, key));
#undef RECORD

#define RECORD struct permit
SCHEMA(permit, FIELD(1, run), FIELD(2, host), FIELD(3, purpose), FIELD(4, job), FIELD(5, task),
       FIELD(6, name), NESTED(7, owner, owner_schema), FIELD(8, run_host),
       NESTED(9, outlet, outlet_schema), FIELD(10, paths));
#undef RECORD

#define RECORD struct pass
SCHEMA(pass, FIELD(1, host), FIELD(2, address), FIELD(3, identity), FIELD(4, key));
#undef RECORD

#define RECORD struct file_query
SCHEMA(file_query, FIELD(1, purpose), FIELD(2, run), FIELD(3, job), FIELD(4, task),
       FIELD(5, awaits_start));
#undef RECORD

#define RECORD struct file_pass
SCHEMA(file_pass, NESTED(1, pass, pass_schema), FIELD(2, run), FIELD(3, is_staged),
       FIELD(4, is_own), FIELD(5, waits_after));
#undef RECORD

#define RECORD struct output_query
SCHEMA(output_query, FIELD(1, follows), FIELD(2, stdout_offset), FIELD(3, stderr_offset));
#undef RECORD

#define RECORD struct parcel
SCHEMA(parcel, FIELD(1, kind), FIELD(2, name), FIELD(3, mode), FIELD(4, seconds),
       FIELD(5, nanoseconds), FIELD(6, target));
#undef RECORD

#define RECORD struct remote_node
SCHEMA(remote_node, REQUIRED(1, name), REQUIRED(2, master), REQUIRED(3, executor),
       FIELD(4, command), FIELD(5, prefix), REQUIRED(6, directory), REQUIRED(7, patience));
#undef RECORD

#define RECORD struct node_fault
SCHEMA(node_fault, REQUIRED(1, node), FIELD(2, fault));
#undef RECORD

#define RECORD struct crossing
SCHEMA(crossing, FIELD(1, tunnel), NESTED(2, permit, permit_schema), FIELD(3, is_for_master),
       NESTED(4, pass, pass_schema));
#undef RECORD

#define RECORD struct enrolment
SCHEMA(enrolment, REQUIRED(1, leader), FIELD(2, masters), FIELD(3, store));
#undef RECORD

#define RECORD struct handover
SCHEMA(handover, FIELD(1, epoch), FIELD(2, heir));
#undef RECORD

#define RECORD struct archive_entry
SCHEMA(archive_entry, REQUIRED(1, action), FIELD(2, table), FIELD(3, key), FIELD(4, job),
       FIELD(5, digest), FIELD(6, data), FIELD(7, name));
#undef RECORD
