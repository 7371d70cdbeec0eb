#include "sched/reserved.h"

#include <inttypes.h>

bool reserved_find_room(struct cluster *cluster, struct reservation_record *record,
                        const struct job_record *job, int64_t now, struct texts *reasons)
{
    struct need need;
    need_init(&need, cluster, &job->spec.request, job);
    struct match match = {
        .cluster = cluster,
        .need = &need,
        .stretch = { now, record->start_time, record->end_time - record->start_time },
        .is_reservation = true,
        .allocation = &record->allocation,
    };
    bool fits = match_explain(&match, reasons) == 0;
    need_clear(&need);
    return fits;
}

/* Room appears for a reservation's own jobs at its start, and for all at a window's end. */
static void mark(struct backlog *backlog, const struct reservation_record *record, int sign)
{
    if (record->is_maintenance) {
        timeline_mark_moment(&backlog->timeline, record->end_time, sign);
    } else {
        timeline_mark_moment(&backlog->timeline, record->start_time, sign);
        timeline_mark_booking(&backlog->timeline, backlog->cluster, &record->allocation,
                              record->start_time, sign);
    }
    backlog_wake(backlog, WAIT_FOR_ANYTHING);
}

struct reservation *reserved_add(struct backlog *backlog, const struct reservation_record *record)
{
    mark(backlog, record, 1);
    return cluster_add_reservation(backlog->cluster, record);
}

void reserved_remove(struct backlog *backlog, struct reservation *reservation)
{
    mark(backlog, &reservation->record, -1);
    cluster_remove_reservation(backlog->cluster, reservation);
}

static int refuse_for(const struct match *match, int wait, const struct instance *instance,
                      const char *before, const struct reservation_record *record,
                      const char *after)
{
    if (!match->obstacles)
        return wait;
    char *description = reservation_describe(record);
    match_refuse(match, wait, instance, NULL, "%s %s%s", before, description, after);
    free(description);
    return wait;
}

int reserved_check_time(const struct match *match, const struct reservation *reservation)
{
    const struct stretch *stretch = &match->stretch;
    bool is_timeless = match->when_idle || !stretch->duration || stretch->from >= END_OF_TIME;
    /* A search that ignores bookings counts on room never going away again. */
    bool heeds_end = !is_timeless && !match->ignores_bookings;
    if (!reservation || reservation->record.state == RESERVATION_CLOSING ||
        (heeds_end && stretch->from >= reservation->record.end_time))
        return match_refuse(match, WAIT_FOR_SETUP, NULL, NULL, "reservation %" PRId64 " is over",
                            match->need->reservation);
    if (is_timeless || stretch->from >= reservation->record.start_time)
        return 0;
    return refuse_for(match, WAIT_FOR_SETUP, NULL, "the job waits for", &reservation->record, "");
}

static const struct reservation_record *first_window(const struct host *host,
                                                     const struct stretch *stretch)
{
    const struct reservation_record *first = NULL;
    ARRAY_EACH(window, &host->windows)
        if (reservation_overlaps(*window, stretch->from, stretch->from + stretch->duration) &&
            (!first || (*window)->start_time < first->start_time))
            first = *window;
    return first;
}

/* Says that something which has yet to begin is in the way. */
static int refuse_overrun(const struct match *match, int wait, const struct instance *instance,
                          const struct reservation_record *record, const struct stretch *stretch)
{
    if (match->is_reservation)
        return refuse_for(match, wait, instance, "it would run into", record, "");
    return refuse_for(match, wait, instance, "the job would run into", record,
                      stretch->duration < UNKNOWN_DURATION ? "; a shorter h_rt may fit"
                                                           : "; with an h_rt it may fit before");
}

int reserved_check_place(const struct match *match, const struct reservation *reservation,
                         const struct instance *instance, const struct stretch *stretch)
{
    if (reservation && !reservation_holding(reservation, instance->supplies.items))
        return match_refuse(match, WAIT_FOR_SETUP, instance, NULL,
                            "reservation %" PRId64 " has no slots in the queue",
                            reservation->record.id);
    if (match->when_idle || match->ignores_bookings)
        return 0;
    const struct reservation_record *window = first_window(instance->host, stretch);
    if (!window)
        return 0;
    if (window->start_time <= stretch->from)
        return refuse_for(match, WAIT_FOR_SETUP, instance, "the host is in", window, "");
    return refuse_overrun(match, WAIT_FOR_SETUP | WAIT_FOR_PLAN, instance, window, stretch);
}

const struct supply *reserved_supply(const struct reservation *reservation,
                                     const struct supply *supply)
{
    static const struct supply nothing;
    const struct supply *held = reservation_holding(reservation, supply);
    if (held)
        return held;
    /* Grid Engine has no such pool, so scripts name memory for the job and not the reservation. */
    return supply->resource == RESOURCE_MEMORY_POOL ? NULL : &nothing;
}

bool reserved_blame(const struct match *match, const struct instance *instance,
                    const struct supply *supply, const struct stretch *stretch)
{
    const struct reservation_record *first = NULL;
    ARRAY_EACH(reservation, &match->cluster->reservations) {
        const struct reservation_record *record = &(*reservation)->record;
        if (record->id != match->need->reservation && reservation_holding(*reservation, supply) &&
            reservation_overlaps(record, stretch->from, stretch->from + stretch->duration) &&
            (!first || record->start_time < first->start_time))
            first = record;
    }
    if (!first)
        return false;
    if (first->start_time > stretch->from) {
        refuse_overrun(match, 0, instance, first, stretch);
        return true;
    }
    char *kept = xformat("the %s resource is kept for",
                         match->cluster->resources.items[supply->resource].name);
    refuse_for(match, 0, instance, supply->resource == RESOURCE_SLOTS ? "slots are kept for" : kept,
               first, "");
    free(kept);
    return true;
}
