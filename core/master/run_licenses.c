#include "master/run_licenses.h"

#include <sys/param.h>

#include "base/clock.h"
#include "master/broker.h"

void run_licenses_begin(const struct run *run)
{
    const struct allocation *allocation = &run->record.allocation;
    const struct broker *broker = allocation->ticket ? broker_use() : NULL;
    if (!broker)
        return;
    struct buffer hosts = { 0 };
    ARRAY_EACH(part, &run->parts)
        buffer_printf(&hosts, "%s%s", hosts.size ? "," : "", part->host);
    struct label label = job_task_label(run->record.job, run->job->array, run->record.task);
    struct drover_ticket_use use = { .size = sizeof use,
                                     .granted = text_or(allocation->licenses, ""),
                                     .project = text_or(job_terms(run->job)->project, ""),
                                     .job = label.text,
                                     .user = job_owner(run->job),
                                     .hosts = buffer_text(&hosts),
                                     .age = MAX(clock_now() - run->record.start_time, 0) };
    broker->ops->begin(broker->self, allocation->ticket, &use);
    buffer_clear(&hosts);
}

void run_licenses_end(const struct run *run)
{
    broker_release(run->record.allocation.ticket);
}

bool run_licenses_were_denied(const struct run *run, const struct step_result *result)
{
    int64_t id = run->record.allocation.ticket;
    const struct broker *broker = id && !result->failed ? broker_use() : NULL;
    return broker && broker->ops->judge_exit &&
           broker->ops->judge_exit(broker->self, id, (int)result->exit_status);
}

bool run_licenses_exist(const struct state *state)
{
    size_t position = 0;
    for (const struct run *run; (run = map_next(&state->runs, &position));)
        if (run->record.allocation.ticket)
            return true;
    return false;
}

void run_licenses_resume(const struct state *state)
{
    size_t position = 0;
    for (const struct run *run; (run = map_next(&state->runs, &position));)
        run_licenses_begin(run);
}
