#include "master/history.h"
#include "master/parts.h"
#include "master/run_files.h"
#include "model/license.h"
#include "model/reservation.h"
#include "wire/codec.h"

#include <string.h>

enum {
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

/* It borrows from the job, and lacks the outline. */
static struct accounting describe(const struct job *job)
{
    const struct job_terms *terms = job_terms(job);
    const struct bucket *bucket = job->sched.bucket;
    return (struct accounting){ .job = job->sched.id,
                                .array = job->array,
                                .name = job->dossier->name,
                                .owner = bucket->claimant->owner.name,
                                .uid = terms->uid,
                                .group = bucket->claimant->owner.group,
                                .account = terms->account,
                                .project = terms->project,
                                .department = terms->department,
                                .priority = bucket->claimant->priority,
                                .submit_time = job->sched.submit_time,
                                .reservation = terms->reservation,
                                .slots = request_slots(&bucket->shape->need.request),
                                .category = (char *)dossier_category(job->dossier) };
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
    struct accounting record = describe(run->job);
    record.outline = outline_of(&job.spec);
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
    bytes_clear(&record.outline);
    record_clear(&job_record_schema, &job);
}

void history_add_deleted(struct state *state, const struct job *job, const struct event *event)
{
    struct job_record stored = { 0 };
    if (job->has_dialect)
        job_read_record(job, &stored);
    struct accounting record = describe(job);
    record.outline = outline_of(&stored.spec);
    record.tasks = event->tasks;
    /* Clients that look only at the exit status must not take this for a success. */
    struct step_result result = { .end_time = event->time,
                                  .exit_status = EXIT_FAILURE,
                                  .failed = FAILURE_BEFORE_JOB,
                                  .reason = event->reason };
    add(state, &record, 0, &result);
    bytes_clear(&record.outline);
    record_clear(&job_record_schema, &stored);
}
