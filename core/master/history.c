#include "master/history.h"
#include "master/parts.h"
#include "master/run_files.h"
#include "model/license.h"
#include "model/reservation.h"
#include "wire/codec.h"

#include <string.h>

enum {
    MAX_CATEGORY = 4096,
    MAX_OUTLINE = 8192
};

/* Each task's record has a copy, so what is long is left out. */
static struct bytes outline_of(const struct job_spec *spec)
{
    if (spec->dialect.kind == DIALECT_GRID_ENGINE)
        return (struct bytes){ 0 };
    struct bytes outline = codec_encode_bytes(&job_spec_schema, spec);
    if (outline.size <= MAX_OUTLINE)
        return outline;
    bytes_clear(&outline);
    struct job_spec brief = { .name = spec->name, /* it borrows */
                              .submit_host = spec->submit_host,
                              .tasks = spec->tasks,
                              .dialect = { .kind = spec->dialect.kind,
                                           .title = spec->dialect.title,
                                           .indexes = spec->dialect.indexes } };
    return codec_encode_bytes(&job_spec_schema, &brief);
}

/* It borrows from the job's record, all but the category and the outline. */
static struct accounting describe(const struct job_record *job)
{
    char *category = request_format(&job->spec.request);
    if (category && strlen(category) > MAX_CATEGORY)
        category[MAX_CATEGORY] = '\0';
    return (struct accounting){ .job = job->id,
                                .array = job_is_array(&job->spec),
                                .name = job->spec.name,
                                .owner = job->owner.name,
                                .uid = job->owner.uid,
                                .group = job->owner.group,
                                .account = job->spec.account,
                                .project = job->spec.project,
                                .department = job->department,
                                .priority = job->spec.priority,
                                .submit_time = job->submit_time,
                                .reservation = job->spec.reservation,
                                .slots = request_slots(&job->spec.request),
                                .category = category,
                                .outline = outline_of(&job->spec) };
}

static void add(struct state *state, struct accounting *record, int64_t step,
                const struct step_result *result)
{
    record->number = ++state->counters.history;
    record->step = step;
    const struct reservation *reservation =
        cluster_find_reservation(state->cluster, record->reservation);
    record->reservation_time = reservation ? reservation->record.submit_time : 0;
    record->result = *result;
    journal_add_history(state->journal, record);
}

static void place(struct accounting *record, const struct run *run, const struct step_result *step)
{
    const struct part *part = step->host ? parts_find(run, step->host) : NULL;
    const struct grant *grant = &run->record.allocation.grants.items[part ? part->grant : 0];
    record->queue = grant->queue;
    record->host = grant->host;
}

void history_add_run(struct state *state, const struct run *run, const struct run_result *result,
                     bool interim)
{
    const struct allocation *allocation = &run->record.allocation;
    struct job_record job;
    run_files_read_job(run, &job);
    struct accounting record = describe(&job);
    record.name = run->job->dossier->name;
    record.tasks = task_range_single(run->record.task);
    record.interim = interim;
    record.outlet = outlet_of(&job);
    record.outlet.name = text_equal(job.spec.name, record.name) ? NULL : job.spec.name;
    record.pe = allocation->pe;
    if (record.outline.size && allocation->grants.count > 1)
        record.grants = allocation->grants;
    record.slots = allocation_slots(allocation);
    for (size_t i = 0; i < result->steps.count; i++) {
        place(&record, run, &result->steps.items[i]);
        add(state, &record, (int64_t)i + 1, &result->steps.items[i]);
    }
    place(&record, run, &result->main);
    record.licenses = license_seats_only(allocation->licenses);
    add(state, &record, 0, &result->main);
    free(record.licenses);
    free(record.category);
    bytes_clear(&record.outline);
    record_clear(&job_record_schema, &job);
}

void history_add_deleted(struct state *state, const struct job *job, const struct event *event)
{
    struct job_record stored;
    job_read_record(job, &stored);
    struct accounting record = describe(&stored);
    record.tasks = event->tasks;
    /* Clients that look only at the exit status must not take this for a success. */
    struct step_result result = { .end_time = event->time,
                                  .exit_status = EXIT_FAILURE,
                                  .failed = FAILURE_BEFORE_JOB,
                                  .reason = event->reason };
    add(state, &record, 0, &result);
    free(record.category);
    bytes_clear(&record.outline);
    record_clear(&job_record_schema, &stored);
}
