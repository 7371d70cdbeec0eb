#include "model/reservation_record.h"

#include <inttypes.h>

#include "base/clock.h"

static const char *const state_names[] = { "waiting", "open", "closing", NULL };

#define RECORD struct reservation_record
SCHEMA(reservation_record, FIELD(1, id), FIELD(2, is_maintenance), CHOICE(3, state, state_names),
       NESTED(4, owner, owner_schema), MOMENT(5, submit_time), MOMENT(6, start_time),
       MOMENT(7, end_time), INTERNAL(8, token), FIELD(9, reason), FIELD(10, hosts), FIELD(11, name),
       FIELD(12, account), NESTED(13, request, request_schema), FIELD(14, interactive),
       FIELD(15, users), NESTED(16, allocation, allocation_schema));
#undef RECORD

bool reservation_overlaps(const struct reservation_record *record, int64_t start, int64_t end)
{
    return start < record->end_time && end > record->start_time;
}

char *reservation_describe(const struct reservation_record *record)
{
    struct buffer text = { 0 };
    const char *title = record->is_maintenance ? record->reason : record->name;
    buffer_printf(&text, "%s %" PRId64,
                  record->is_maintenance ? "maintenance window" : "reservation", record->id);
    if (title)
        buffer_printf(&text, " (%s)", title);
    if (!record->is_maintenance)
        buffer_printf(&text, " of %s", record->owner.name);
    buffer_printf(&text, ", from %s until %s", clock_format(record->start_time, TIME_ISO).text,
                  clock_format(record->end_time, TIME_ISO).text);
    return buffer_take_text(&text);
}
