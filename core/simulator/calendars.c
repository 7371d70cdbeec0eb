#include "simulator/calendars.h"

#include <sys/param.h>

#include "model/closure.h"

int64_t calendars_follow(struct backlog *backlog, int64_t now)
{
    int64_t due = INT64_MAX;
    bool has_changed = false;
    ARRAY_EACH(calendar, &backlog->cluster->calendars) {
        has_changed |= calendar_advance(*calendar, now);
        int64_t own_due = calendar_due(*calendar);
        due = MIN(due, own_due);
    }
    if (!has_changed)
        return due;
    ARRAY_EACH(instance, &backlog->cluster->instances)
        instance->closures =
            closure_flags(instance) & (QUEUE_CALENDAR_OFF | QUEUE_CALENDAR_SUSPENDED);
    backlog_wake(backlog, WAIT_FOR_SETUP);
    return due;
}

void calendars_note_assumption(const struct cluster *cluster, struct texts *assumptions)
{
    ARRAY_EACH(instance, &cluster->instances) {
        if (closure_is_possible(instance)) {
            texts_add(assumptions, "no job is suspended or requeued by a calendar, a superior "
                                   "queue or a suspend threshold");
            return;
        }
    }
}
