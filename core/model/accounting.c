#include "model/accounting.h"

#include <inttypes.h>

#include "base/clock.h"

#define RECORD struct stated_usage
SCHEMA(stated_usage, FIELD(1, cpu_seconds), FIELD(2, io_gb), FIELD(3, io_wait_seconds));
#undef RECORD

#define RECORD struct accounting
SCHEMA(accounting, FIELD(1, number), FIELD(2, job), FIELD(3, array),
       NESTED(4, tasks, task_range_schema), FIELD(5, step), REQUIRED(6, name), REQUIRED(7, owner),
       REQUIRED(8, group), FIELD(9, account), FIELD(10, project), FIELD(11, priority),
       MOMENT(12, submit_time), FIELD(13, queue), FIELD(14, host), FIELD(15, pe), FIELD(16, slots),
       FIELD(17, category), NESTED(18, result, step_result_schema), FIELD(19, interim),
       FIELD(20, uid), FIELD(21, department), FIELD(22, reservation), MOMENT(23, reservation_time),
       HIDDEN(24, outlet, outlet_schema), FIELD(90, outline), HIDDEN_LIST(91, grants, grant_schema),
       MOMENT(100, import_time), INTERNAL(101, is_from_file),
       NESTED(102, stated, stated_usage_schema), FIELD(103, licenses));
#undef RECORD

double accounting_wall_seconds(const struct accounting *record)
{
    const struct step_result *result = &record->result;
    if (!result->start_time || result->end_time < result->start_time)
        return 0;
    return (double)(result->end_time - result->start_time) / MS_PER_SECOND;
}

char *accounting_step_name(const struct accounting *record)
{
    if (!record->step)
        return xformat("NONE");
    return xformat("%" PRId64 ".%s", record->step, text_or(record->host, ""));
}

struct stated_usage accounting_totals(const struct accounting *record)
{
    if (record->is_from_file)
        return record->stated;
    return (struct stated_usage){ .cpu_seconds = usage_cpu_seconds(&record->result.usage),
                                  .io_gb = usage_io_bytes(&record->result.usage) / GIB };
}
