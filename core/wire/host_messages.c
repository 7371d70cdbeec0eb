#include "wire/host_messages.h"

#define RECORD struct hello
SCHEMA(hello, REQUIRED(1, host), REQUIRED(2, boot_id), FIELD(3, runs), FIELD(4, epoch));
#undef RECORD

#define RECORD struct welcome
SCHEMA(welcome, FIELD(1, epoch), REQUIRED(2, executor), FIELD(3, sensors),
       FIELD(4, load_report_seconds), LIST(5, settings, setting_schema), FIELD(6, runs_no_jobs),
       LIST(7, nodes, remote_node_schema), FIELD(8, masters), FIELD(9, takes_load_updates));
#undef RECORD

#define RECORD struct load_report
SCHEMA(load_report, LIST(1, values, load_value_schema));
#undef RECORD

#define RECORD struct load_update
SCHEMA(load_update, LIST(1, changes, load_change_schema));
#undef RECORD

#define RECORD struct limit
SCHEMA(limit, REQUIRED(1, name), FIELD(2, value));
#undef RECORD

#define RECORD struct login
SCHEMA(login, FIELD(1, name), FIELD(2, uid), FIELD(3, gid), FIELD(4, groups), FIELD(5, home),
       FIELD(6, shell));
#undef RECORD

#define RECORD struct methods
SCHEMA(methods, FIELD(1, prolog), FIELD(2, epilog), FIELD(3, pe_start), FIELD(4, pe_stop),
       FIELD(5, starter), FIELD(6, suspend), FIELD(7, resume), FIELD(8, terminate),
       FIELD(9, terminate_seconds), FIELD(10, timeout_seconds));
#undef RECORD

#define RECORD struct hook_item
SCHEMA(hook_item, REQUIRED(1, name), FIELD(2, text), FIELD(3, number), FIELD(4, is_boolean));
#undef RECORD

#define RECORD struct hook_resources
SCHEMA(hook_resources, LIST(1, hard, hook_item_schema), LIST(2, soft, hook_item_schema),
       LIST(3, granted, hook_item_schema));
#undef RECORD

#define RECORD struct start
SCHEMA(start, FIELD(1, run), FIELD(2, epoch), FIELD(3, task), FIELD(4, ticket), FIELD(5, restarted),
       NESTED(6, job, job_record_schema), FIELD(7, script), FIELD(8, environment),
       NESTED(9, allocation, allocation_schema), LIST(10, limits, limit_schema),
       REQUIRED(11, shell), FIELD(12, ignore_hash_bang), REQUIRED(13, tmpdir),
       FIELD(14, notify_seconds), FIELD(15, arch), NESTED(16, login, login_schema),
       NESTED(17, methods, methods_schema), FIELD(18, nice), FIELD(19, login_shells),
       FIELD(20, processors), FIELD(21, cpus), FIELD(22, memory_nodes), FIELD(23, memory_policy),
       FIELD(24, denied_devices), NESTED(25, hook_resources, hook_resources_schema),
       NESTED(26, containment, containment_schema), FIELD(27, keeping), FIELD(28, grant),
       FIELD(29, lease), FIELD(50, variables), FIELD(51, confined_variables),
       NESTED(60, checkpoint, checkpoint_plan_schema));
#undef RECORD

const struct grant *start_grant(const struct start *start)
{
    return &start->allocation.grants.items[start->grant];
}

#define RECORD struct order
SCHEMA(order, FIELD(1, run), FIELD(2, suspended), FIELD(3, kill_reason), FIELD(4, urgent),
       FIELD(5, grace_signal), FIELD(6, grace_seconds), FIELD(7, has_nice), FIELD(8, nice),
       FIELD(60, requeues), FIELD(90, signal));
#undef RECORD

#define RECORD struct usage_report
SCHEMA(usage_report, FIELD(1, run), NESTED(2, usage, usage_schema), FIELD(60, is_checkpointed));
#undef RECORD

#define RECORD struct run_reference
SCHEMA(run_reference, FIELD(1, run));
#undef RECORD

#define RECORD struct begun
SCHEMA(begun, MOMENT(1, time), FIELD(2, uid), FIELD(3, gid), REQUIRED(4, tmpdir));
#undef RECORD

#define RECORD struct window
SCHEMA(window, FIELD(1, rows), FIELD(2, columns));
#undef RECORD

#define RECORD struct terminal_modes
SCHEMA(terminal_modes, FIELD(1, keys), FIELD(2, is_utf8), FIELD(3, passes_stop_key));
#undef RECORD

#define RECORD struct x11_offer
SCHEMA(x11_offer, FIELD(1, cookie), FIELD(2, screen));
#undef RECORD

#define RECORD struct attachment
SCHEMA(attachment, FIELD(1, run), FIELD(2, secret), FIELD(3, pty), NESTED(4, window, window_schema),
       FIELD(5, command), FIELD(6, no_shell), FIELD(7, environment), FIELD(8, directory),
       NESTED(60, modes, terminal_modes_schema), NESTED(61, x11, x11_offer_schema));
#undef RECORD

#define RECORD struct tunnel_credit
SCHEMA(tunnel_credit, FIELD(1, tunnel), FIELD(2, bytes));
#undef RECORD

#define RECORD struct stream_data
SCHEMA(stream_data, FIELD(1, stream), FIELD(2, data));
#undef RECORD

#define RECORD struct stream_number
SCHEMA(stream_number, FIELD(1, number));
#undef RECORD
