#include "office.h"

#include <string.h>
#include <sys/param.h>
#include <time.h>

#define HISTORY_PERIOD (INT64_C(60) * MS_IN_SECOND)

enum {
    NS_IN_MS = 1000000
};

static int64_t read_clock(clockid_t clock)
{
    struct timespec now;
    clock_gettime(clock, &now);
    return (int64_t)now.tv_sec * MS_IN_SECOND + now.tv_nsec / NS_IN_MS;
}

void office_start_clock(struct office *office)
{
    office->clock_offset = read_clock(CLOCK_REALTIME) - read_clock(CLOCK_BOOTTIME);
}

int64_t office_now(const struct office *office)
{
    return read_clock(CLOCK_BOOTTIME) + office->clock_offset;
}

struct paperwork *paperwork_of(struct ticket *ticket)
{
    if (!ticket->paperwork)
        ticket->paperwork = zeroed(sizeof *ticket->paperwork);
    return ticket->paperwork;
}

void office_send(const struct office *office, const char *peer, json_t *message)
{
    char *text = dump_and_release(message);
    office->services->send(peer, text);
    free(text);
}

static void save_row(struct office *office, int64_t *row, json_t *content)
{
    if (!*row)
        *row = ++office->last_row;
    char *text = dump_and_release(content);
    office->services->save(*row, text);
    free(text);
}

void office_note_start(struct office *office, const struct ticket *ticket)
{
    history_count(&office->history, ticket, JOB_STARTED, office_now(office));
}

void office_release(struct office *office, struct ticket *ticket)
{
    if (paperwork_of(ticket)->row)
        office->services->forget(ticket->paperwork->row);
    if (ticket->started)
        history_count(&office->history, ticket, JOB_ENDED, office_now(office));
    book_release(&office->book, ticket, office_now(office));
    office->has_changed = true;
}

void office_note_denial(struct office *office, const struct ticket *ticket)
{
    int64_t now = office_now(office);
    ticket_note_denial(ticket, now);
    history_count(&office->history, ticket, JOB_DENIED, now);
    office->has_changed = true;
}

void office_save_ticket(struct office *office, struct ticket *ticket)
{
    int64_t now = office_now(office);
    json_t *row = insist(json_object());
    put_number(row, "origin", ticket->name.origin);
    put_string(row, "cluster", ticket->name.cluster);
    put_string(row, "id", ticket->name.id);
    put_number(row, "time", now);
    put_ticket(row, ticket, now);
    save_row(office, &paperwork_of(ticket)->row, row);
    ticket->paperwork->is_unsaved = false;
}

/* A job's start or end brings a commit anyway, and the days that it concerns ride along. */
int64_t office_save_history(struct office *office, int64_t now)
{
    struct history *history = &office->history;
    bool is_due = now - office->history_saved >= HISTORY_PERIOD;
    if (is_due)
        office->history_saved = now;
    size_t yesterday = history_first_since(history, now / MS_IN_DAY - 1);
    for (size_t i = yesterday; i < history->days.count; i++) {
        struct day *day = history->days.items[i];
        if (!day->has_event && !(is_due && day->is_unsaved))
            continue;
        save_row(office, &day->row, day_encode(day));
        day->has_event = false;
        day->is_unsaved = false;
    }
    for (int64_t row; (row = history_expire(history, now)) >= 0;)
        office->services->forget(row);
    return MIN(office->history_saved + HISTORY_PERIOD, (now / MS_IN_DAY + 1) * MS_IN_DAY);
}

static bool restore_ticket(struct office *office, int64_t key, const json_t *row)
{
    struct ticket_name name = { (enum origin)number_at(row, "origin"), text_at(row, "cluster"),
                                text_at(row, "id") };
    int64_t time = MIN(number_at(row, "time"), office_now(office));
    bool is_whole = time > 0 && *text_at(row, "granted") && !book_find(&office->book, &name);
    struct ticket *ticket = is_whole ? take_ticket(&office->book, &name, row, time) : NULL;
    if (ticket)
        paperwork_of(ticket)->row = key;
    return ticket != NULL;
}

int office_restore(struct office *office, int64_t key, const char *text, struct drover_error *err)
{
    json_t *row = json_loads(text, 0, NULL);
    bool is_whole = row != NULL;
    if (json_object_get(row, "day"))
        history_restore(&office->history, row, key);
    else if (row)
        is_whole = restore_ticket(office, key, row);
    json_decref(row);
    office->last_row = key;
    return is_whole ? 0 : office->services->core->fail(err, "it is neither a ticket nor a day");
}
