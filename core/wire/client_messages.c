#include "wire/client_messages.h"

#define RECORD struct submission
SCHEMA(submission, REQUIRED(1, token), NESTED(2, spec, job_spec_schema), FIELD(3, script),
       FIELD(4, environment), FIELD(5, holds), FIELD(6, verification),
       NESTED(7, chosen_tasks, task_map_schema), FIELD(80, drmaa_session));
#undef RECORD

#define RECORD struct alteration
SCHEMA(alteration, FIELD(1, job), FIELD(2, version), NESTED(3, spec, job_spec_schema),
       FIELD(4, environment), FIELD(5, verification));
#undef RECORD

#define RECORD struct receipt
SCHEMA(receipt, FIELD(1, job), FIELD(2, warnings), FIELD(4, unmeetable), FIELD(5, name),
       NESTED(6, tasks, task_range_schema), FIELD(7, messages));
#undef RECORD

#define RECORD struct jsv_request
SCHEMA(jsv_request, REQUIRED(1, url), FIELD(2, timeout), FIELD(3, client), FIELD(4, job),
       NESTED(5, user, owner_schema), NESTED(6, submission, submission_schema));
#undef RECORD

#define RECORD struct target
SCHEMA(target, FIELD(1, job), FIELD(2, name), NESTED(3, tasks, task_range_schema));
#undef RECORD

#define RECORD struct selection
SCHEMA(selection, LIST(1, targets, target_schema), FIELD(2, users));
#undef RECORD

#define RECORD struct job_control
SCHEMA(job_control, FIELD(1, action), NESTED(2, selection, selection_schema), FIELD(3, holds),
       FIELD(4, force), FIELD(5, queues), FIELD(6, own_holds_only), FIELD(90, signal));
#undef RECORD

#define RECORD struct queue_control
SCHEMA(queue_control, FIELD(1, change), FIELD(2, patterns), FIELD(3, reason));
#undef RECORD

#define RECORD struct outcome
SCHEMA(outcome, FIELD(1, verdict), FIELD(2, job), NESTED(3, tasks, task_range_schema),
       FIELD(4, name), REQUIRED(5, actor));
#undef RECORD

#define RECORD struct job_query
SCHEMA(job_query, NESTED(1, selection, selection_schema), NESTED(2, filter, request_schema),
       FIELD(3, with_record), FIELD(4, with_script), FIELD(5, with_estimate), FIELD(6, is_brief));
#undef RECORD

#define RECORD struct contribution
SCHEMA(contribution, REQUIRED(1, resource), FIELD(2, urgency));
#undef RECORD

#define RECORD struct task_rating
SCHEMA(task_rating, FIELD(1, score), FIELD(2, priority_rank), FIELD(3, ticket_rank),
       FIELD(4, urgency_rank), FIELD(5, share_tickets), FIELD(6, functional_tickets),
       FIELD(7, override_tickets), FIELD(8, share), FIELD(9, resource_urgency),
       FIELD(10, waiting_urgency), FIELD(11, deadline_urgency));
#undef RECORD

#define RECORD struct task_row
SCHEMA(task_row, FIELD(1, job), REQUIRED(2, name), REQUIRED(3, owner), FIELD(4, project),
       FIELD(5, priority), FIELD(6, share), MOMENT(7, submit_time), FIELD(8, array),
       NESTED(9, tasks, task_range_schema), INTERNAL(10, flags), FIELD(11, slots),
       MOMENT(12, start_time), FIELD(13, queue), FIELD(14, host), FIELD(15, pe),
       NESTED(16, usage, usage_schema), FIELD(17, record), FIELD(18, state), FIELD(19, department),
       MOMENT(20, deadline), FIELD(21, override_tickets), NESTED(22, rating, task_rating_schema),
       LIST(23, contributions, contribution_schema), FIELD(24, silent_host),
       LIST(25, grants, grant_schema), FIELD(26, awaits_verdict),
       LIST(50, assignments, assignment_schema));
#undef RECORD

#define RECORD struct task_error
SCHEMA(task_error, FIELD(1, task), MOMENT(2, time), REQUIRED(3, reason));
#undef RECORD

#define RECORD struct job_detail
SCHEMA(job_detail, NESTED(1, record, job_record_schema), LIST(2, rows, task_row_schema),
       LIST(3, errors, task_error_schema), FIELD(4, waiting_reasons), FIELD(5, predecessors),
       FIELD(6, array_predecessors), FIELD(7, successors), FIELD(8, array_successors),
       INTERNAL(9, disclosed), FIELD(10, environment), FIELD(11, script));
#undef RECORD

#define RECORD struct offer_row
SCHEMA(offer_row, REQUIRED(1, name), REQUIRED(2, source), REQUIRED(3, text), FIELD(4, numeric),
       FIELD(5, number));
#undef RECORD

#define RECORD struct queue_row
SCHEMA(queue_row, REQUIRED(1, queue), REQUIRED(2, host), FIELD(3, flags), FIELD(4, slots),
       FIELD(5, used), REQUIRED(6, type), FIELD(7, alarm), LIST(8, offers, offer_row_schema),
       FIELD(9, disabled_reason), FIELD(10, error_reason), FIELD(11, suspend_alarm),
       FIELD(12, subordinate_reason), FIELD(13, calendar_reason), FIELD(14, reserved),
       FIELD(15, maintenance));
#undef RECORD

#define RECORD struct host_row
SCHEMA(host_row, REQUIRED(1, name), FIELD(2, up), LIST(3, offers, offer_row_schema));
#undef RECORD

#define RECORD struct config_change
SCHEMA(config_change, NESTED(1, config, config_schema), FIELD(2, force), FIELD(3, only_checks));
#undef RECORD

#define RECORD struct revision_query
SCHEMA(revision_query, FIELD(1, revision), FIELD(2, newest));
#undef RECORD

#define RECORD struct log_query
SCHEMA(log_query, FIELD(1, after), FIELD(2, job), FIELD(3, follow), FIELD(4, name),
       FIELD(80, drmaa_session), FIELD(81, wants_marks));
#undef RECORD

#define RECORD struct status
SCHEMA(status, REQUIRED(1, host), FIELD(2, pid), MOMENT(3, start_time), FIELD(4, connected),
       FIELD(5, fault), FIELD(6, jobs), FIELD(7, running_tasks), FIELD(8, hosts),
       FIELD(9, hosts_up), FIELD(10, slots), FIELD(11, used_slots), FIELD(12, last_event),
       INTERNAL(13, owner), INTERNAL(14, caller), INTERNAL(15, caller_manages), FIELD(16, executor),
       FIELD(17, unenforced), LIST(18, plugins, plugin_row_schema), INTERNAL(19, fault_code),
       INTERNAL(20, callers_host_up), INTERNAL(21, epoch), INTERNAL(22, version),
       INTERNAL(23, time), INTERNAL(40, takes_chosen_tasks));
#undef RECORD

#define RECORD struct ticket_query
SCHEMA(ticket_query, FIELD(1, job), FIELD(2, task), FIELD(3, host));
#undef RECORD

#define RECORD struct ticket
SCHEMA(ticket, FIELD(1, run), FIELD(2, secret), NESTED(3, pass, pass_schema));
#undef RECORD
