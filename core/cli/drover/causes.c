#include "cli/drover/causes.h"

#include <inttypes.h>
#include <string.h>
#include <sys/param.h>

#define OTHER_CAUSES "other causes"

enum {
    MAX_CAUSES = 20
};

#define RECORD struct cause
SCHEMA(cause, FIELD(1, reason), FIELD(2, tasks), FIELD(3, first_task));
#undef RECORD

/* What follows a semicolon, such as a peak, differs from task to task. */
static char *reason_of(const struct step_result *result)
{
    if (result->reason)
        return xmemdup(result->reason, strcspn(result->reason, ";"));
    return xformat("exited with status %" PRId64, result->exit_status);
}

static struct cause *find(const struct causes *causes, const char *reason)
{
    ARRAY_EACH(cause, causes)
        if (text_equal(cause->reason, reason))
            return cause;
    return NULL;
}

static struct cause *find_or_add(struct causes *causes, const char *reason)
{
    if (causes->count >= MAX_CAUSES && !find(causes, reason))
        reason = OTHER_CAUSES;
    struct cause *cause = find(causes, reason);
    if (cause)
        return cause;
    cause = ARRAY_PUSH(causes);
    *cause = (struct cause){ .reason = xstrdup(reason), .first_task = TASK_MAX };
    return cause;
}

void causes_count(struct causes *causes, const struct accounting *record)
{
    char *reason = reason_of(&record->result);
    struct cause *place = find_or_add(causes, reason);
    free(reason);
    struct cause counted = *place;
    counted.tasks += task_range_count(&record->tasks);
    counted.first_task = MIN(counted.first_task, record->tasks.first);
    for (; place > causes->items && place[-1].tasks < counted.tasks; place--)
        *place = place[-1];
    *place = counted;
}

int64_t causes_total(const struct causes *causes)
{
    int64_t total = 0;
    ARRAY_EACH(cause, causes)
        total += cause->tasks;
    return total;
}
