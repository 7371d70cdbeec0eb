#include "model/event.h"

#include <string.h>

const char *const event_type_names[] = {
    [EVENT_NONE] = "none",
    [EVENT_SUBMITTED] = "submitted",
    [EVENT_ALTERED] = "altered",
    [EVENT_HELD] = "held",
    [EVENT_RELEASED] = "released",
    [EVENT_STARTED] = "started",
    [EVENT_SUSPENDED] = "suspended",
    [EVENT_RESUMED] = "resumed",
    [EVENT_KILLING] = "killing",
    [EVENT_REQUEUING] = "requeuing",
    [EVENT_ENDED] = "ended",
    [EVENT_REQUEUED] = "requeued",
    [EVENT_ERRED] = "erred",
    [EVENT_CLEARED] = "cleared",
    [EVENT_DELETED] = "deleted",
    [EVENT_FINISHED] = "finished",
    [EVENT_QUEUE_DISABLED] = "queue_disabled",
    [EVENT_QUEUE_ENABLED] = "queue_enabled",
    [EVENT_QUEUE_SUSPENDED] = "queue_suspended",
    [EVENT_QUEUE_RESUMED] = "queue_resumed",
    [EVENT_CONFIGURED] = "configured",
    [EVENT_QUEUE_ERRED] = "queue_erred",
    [EVENT_QUEUE_CLEARED] = "queue_cleared",
    [EVENT_UNMEETABLE] = "unmeetable",
    [EVENT_PREEMPTED] = "preempted",
    [EVENT_READMITTED] = "readmitted",
    [EVENT_EVICTING] = "evicting",
    [EVENT_RESERVATION_GRANTED] = "reservation_granted",
    [EVENT_RESERVATION_BEGUN] = "reservation_begun",
    [EVENT_RESERVATION_CLOSING] = "reservation_closing",
    [EVENT_RESERVATION_ENDED] = "reservation_ended",
    [EVENT_MAINTENANCE_ADDED] = "maintenance_added",
    [EVENT_MAINTENANCE_BEGUN] = "maintenance_begun",
    [EVENT_MAINTENANCE_ENDED] = "maintenance_ended",
    [EVENT_USAGE_CLEARED] = "usage_cleared",
    [EVENT_CHECKPOINTED] = "checkpointed",
    [EVENT_HOST_INVITED] = "host_invited",
    [EVENT_HOST_JOINED] = "host_joined",
    [EVENT_HOST_REVOKED] = "host_revoked",
    [EVENT_HISTORY_IMPORTED] = "history_imported",
    [EVENT_HOST_DRAINED] = "host_drained",
    [EVENT_HOST_RESUMED] = "host_resumed",
    NULL,
};

#define RECORD struct event
SCHEMA(event, FIELD(1, seq), MOMENT(2, time), CHOICE(3, type, event_type_names), FIELD(4, job),
       FIELD(5, name), FIELD(6, owner), FIELD(7, array), NESTED(8, tasks, task_range_schema),
       FIELD(9, actor), FIELD(10, queue), FIELD(11, host), FIELD(12, holds), FIELD(13, reason),
       NESTED(14, result, step_result_schema), FIELD(15, mail_to), FIELD(16, reservation),
       INTERNAL(80, drmaa_session), FIELD(81, group), FIELD(82, project), FIELD(83, department),
       FIELD(84, account), FIELD(85, priority), MOMENT(86, submit_time),
       NESTED(87, summary, job_summary_schema), INTERNAL(88, history_before),
       INTERNAL(89, history_count), INTERNAL(90, failed_in));
#undef RECORD

bool event_deserves_mail(const struct event *event, const char *when)
{
    if (!when)
        return false;
    switch (event->type) {
    case EVENT_STARTED:
        return strchr(when, 'b');
    case EVENT_SUSPENDED:
    case EVENT_PREEMPTED:
        return strchr(when, 's');
    case EVENT_ENDED:
        return strchr(when, 'e') || (event->result.failed && strchr(when, 'a'));
    case EVENT_FINISHED:
        return strchr(when, 'f');
    case EVENT_ERRED:
        return strchr(when, 'a');
    case EVENT_REQUEUED:
        return event->result.start_time && strchr(when, 'a');
    default:
        return false;
    }
}
