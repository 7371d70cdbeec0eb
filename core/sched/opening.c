#include "sched/opening.h"

#include "model/closure.h"

static const struct {
    enum queue_flag flag;
    const char *state;
} closures[] = {
    { QUEUE_CALENDAR_OFF, "disabled by its calendar" },
    { QUEUE_CALENDAR_SUSPENDED, "suspended by its calendar" },
    { QUEUE_SUBORDINATED, "suspended by a superior queue" },
    { QUEUE_SUSPEND_ALARM, "past a suspend threshold" },
};

static int check_closures(const struct match *match, const struct instance *instance)
{
    for (size_t i = 0; instance->closures && i < LENGTH_OF(closures); i++) {
        if (!(instance->closures & closures[i].flag))
            continue;
        if (closures[i].flag == QUEUE_SUBORDINATED &&
            (match->is_reservation || match->need->reservation))
            continue;
        char *detail = match->obstacles ? closure_reason(instance, closures[i].flag) : NULL;
        return match_refuse(match, WAIT_FOR_SETUP, instance, detail, "the queue is %s",
                            closures[i].state);
    }
    return 0;
}

static bool names_run_time(const struct need *need)
{
    return resource_values_get(&need->hard, RESOURCE_H_RT) ||
           resource_values_get(&need->hard, RESOURCE_S_RT);
}

/*
 * Plans reach only as far as the queue is open. The searches that only ask whether running jobs
 * leave enough room rely on later being better, and so get the answer for the present. Jobs
 * of unknown length may really end at any moment, so a plan that waits for them is never too late.
 */
static bool ends_in_time(const struct match *match, int64_t closing)
{
    bool asks_for_room = match->ignores_bookings || match->stretch.from == END_OF_TIME;
    int64_t from = asks_for_room ? match->stretch.now : match->stretch.from;
    if (!match->is_reservation && from - match->stretch.now > UNKNOWN_DURATION / 2)
        return true;
    bool has_length = match->is_reservation || names_run_time(match->need);
    return from + (has_length ? match->stretch.duration : 1) <= closing;
}

int opening_check(const struct match *match, const struct instance *instance)
{
    const struct calendar *calendar = instance->rules->calendar;
    int wait = check_closures(match, instance);
    if (wait || !calendar || !calendar->next_change || ends_in_time(match, calendar->next_change))
        return wait;
    wait = WAIT_FOR_SETUP | WAIT_FOR_PLAN; /* a shorter job of the same shape may fit */
    if (!match->obstacles)
        return wait;
    return match_refuse(match, wait, instance, calendar_describe_opening(calendar),
                        "%s reaches past %s, when the queue closes",
                        match->is_reservation ? "the reservation" : "the job's run time",
                        clock_format(calendar->next_change, TIME_ISO).text);
}
