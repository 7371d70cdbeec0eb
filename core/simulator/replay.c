#include "simulator/replay.h"

#include <string.h>
#include <sys/param.h>

#include "loader/policies.h"
#include "sched/booking.h"
#include "sched/occupancy.h"
#include "sched/pass.h"
#include "simulator/assumptions.h"
#include "simulator/calendars.h"

struct task {
    struct drover_job sched;
    struct traced_job *traced;
    struct allocation allocation;
    struct occupant occupant;
    struct heap_node ending;
};

struct simulation {
    struct setup setup;
    struct drover_ledger ledger;
    struct backlog *backlog;
    struct task *tasks; /* one for each job of the workload */
    struct heap endings;
    int64_t now;
    int64_t calendars_due;
    int64_t waiting;    /* jobs */
    int64_t last_event; /* the latest submission or end */
};

/* The result borrows. */
static struct job_record record_of(const struct simulation *simulation,
                                   const struct traced_job *traced, int64_t id)
{
    const struct cluster *cluster = simulation->setup.cluster;
    struct job_record record = { .id = id,
                                 .owner = { .name = traced->user, .group = traced->group },
                                 .submit_time = traced->submit_time,
                                 .spec = { .name = traced->name,
                                           .project = traced->project,
                                           .priority = traced->priority,
                                           .request = traced->request } };
    record.department = (char *)membership_department(&cluster->membership, &record.owner);
    const struct config_object *user = config_find(&cluster->config, &user_kind, traced->user);
    if (!traced->project && user && !value_is_none(config_get(user, "default_project")))
        record.spec.project = (char *)config_get(user, "default_project");
    return record;
}

static void submit(struct simulation *simulation, struct task *task, int64_t id)
{
    struct job_record record = record_of(simulation, task->traced, id);
    task->sched.name = task->traced->name;
    backlog_add(simulation->backlog, &task->sched, &record);
    backlog_set_ready(simulation->backlog, &task->sched, true);
    simulation->waiting++;
    simulation->last_event = simulation->now;
}

/* A queue's h_rt ends even a job that named no limit. */
static void cut_short(const struct cluster *cluster, struct task *task)
{
    const struct grant *first = task->allocation.grants.items;
    const struct instance *instance = cluster_find_instance(cluster, first->queue, first->host);
    double limit = instance->rules->limits[RESOURCE_H_RT] * MS_PER_SECOND;
    if (limit < (double)task->traced->run_time)
        task->traced->run_time = (int64_t)limit;
}

static void start(void *context, struct drover_job *job, struct allocation *allocation)
{
    struct simulation *simulation = context;
    struct task *task = CONTAINER_OF(job, struct task, sched);
    task->allocation = *allocation;
    cut_short(simulation->setup.cluster, task);
    task->traced->start_time = simulation->now;
    occupancy_begin(simulation->backlog, &task->occupant, job, &task->allocation, simulation->now);
    backlog_set_ready(simulation->backlog, job, false);
    simulation->waiting--;
    task->ending = (struct heap_node){ .key = (double)(simulation->now + task->traced->run_time),
                                       .tie = job->id };
    heap_add(&simulation->endings, &task->ending);
}

/* Every slot is taken to have kept a processor busy. */
static void end(struct simulation *simulation, struct task *task)
{
    const struct traced_job *traced = task->traced;
    struct usage usage = { .user_seconds =
                               (double)traced->slots * (double)traced->run_time / MS_PER_SECOND };
    heap_remove(&simulation->endings, &task->ending);
    simulation->last_event = simulation->now;
    occupancy_settle(simulation->backlog, &task->occupant, &usage, simulation->now, false);
    occupancy_lift(simulation->backlog, &task->occupant);
    record_clear(&allocation_schema, &task->allocation);
    backlog_remove(simulation->backlog, &task->sched);
}

static int64_t next_end(const struct simulation *simulation)
{
    const struct heap_node *first = heap_first(&simulation->endings);
    return first ? (int64_t)first->key : INT64_MAX;
}

/* Jobs that no calendar has let in for so long are given up on. */
static int64_t next_calendar_change(const struct simulation *simulation)
{
    int64_t patience = MS_PER_SECOND * SECONDS_PER_DAY * CALENDAR_HORIZON_DAYS;
    bool matters = simulation->waiting && simulation->now - simulation->last_event < patience;
    return matters ? simulation->calendars_due : INT64_MAX;
}

static void run(struct simulation *simulation, const struct workload *workload)
{
    const struct traced_job *jobs = workload->jobs.items;
    size_t count = workload->jobs.count;
    for (size_t next = 0;;) {
        int64_t moment =
            MIN(next < count ? jobs[next].submit_time : INT64_MAX, next_end(simulation));
        moment = MIN(moment, next_calendar_change(simulation));
        if (moment == INT64_MAX)
            return;
        simulation->now = moment;
        simulation->calendars_due = calendars_follow(simulation->backlog, moment);
        while (next_end(simulation) == simulation->now)
            end(simulation, CONTAINER_OF(heap_first(&simulation->endings), struct task, ending));
        for (; next < count && jobs[next].submit_time == simulation->now; next++)
            submit(simulation, &simulation->tasks[next], (int64_t)next + 1);
        while (simulation->backlog->wants_pass)
            pass_run(simulation->backlog, simulation->now, start, simulation);
    }
}

static void note_refusal(struct findings *findings, const char *reason, int64_t job)
{
    ARRAY_EACH(refusal, &findings->refusals) {
        if (strcmp(refusal->reason, reason) == 0) {
            refusal->jobs++;
            return;
        }
    }
    if (findings->refusals.count < FINDINGS_MAX_REFUSALS)
        *ARRAY_PUSH(&findings->refusals) = (struct refusal){ xstrdup(reason), 1, job };
}

/* With the job's own request, since its shape's has a rounded run time. */
static void explain(struct simulation *simulation, struct task *task, struct findings *findings)
{
    struct job_record record = record_of(simulation, task->traced, task->sched.id);
    struct need need;
    need_init(&need, simulation->setup.cluster, &record.spec.request, &record);
    struct match match = booking_match(simulation->backlog, &task->sched, simulation->now);
    match.need = &need;
    struct texts reasons = { 0 };
    if (!match_explain(&match, &reasons))
        texts_add(&reasons, "it fits, but the policies did not start it");
    char *reason = texts_join(&reasons, "; ");
    note_refusal(findings, reason, task->traced->id);
    free(reason);
    texts_clear(&reasons);
    need_clear(&need);
}

static void simulate(struct simulation *simulation, struct workload *workload,
                     struct findings *findings)
{
    simulation->backlog = backlog_create(simulation->setup.cluster, &simulation->setup.policies,
                                         &simulation->ledger, 0);
    simulation->tasks = xalloc(workload->jobs.count * sizeof *simulation->tasks);
    for (size_t i = 0; i < workload->jobs.count; i++)
        simulation->tasks[i].traced = &workload->jobs.items[i];

    run(simulation, workload);

    for (size_t i = 0; i < workload->jobs.count; i++) {
        if (!simulation->tasks[i].sched.bucket)
            continue;
        explain(simulation, &simulation->tasks[i], findings);
        backlog_remove(simulation->backlog, &simulation->tasks[i].sched);
    }
    free(simulation->tasks);
    heap_clear(&simulation->endings);
    backlog_destroy(simulation->backlog);
}

static int64_t limit_by(const struct host *host, int64_t slots)
{
    const struct supply *limit = supplies_find(&host->supplies, RESOURCE_SLOTS);
    return limit && limit->capacity < (double)slots ? (int64_t)limit->capacity : slots;
}

/* Queues that share a host may offer more together than the host allows. */
static int64_t count_slots(const struct cluster *cluster)
{
    int64_t *offered = xalloc(cluster->hosts.count * sizeof *offered);
    ARRAY_EACH(instance, &cluster->instances)
        offered[instance->host - cluster->hosts.items] += instance_slots(instance);
    int64_t slots = 0;
    for (size_t i = 0; i < cluster->hosts.count; i++)
        slots += limit_by(&cluster->hosts.items[i], offered[i]);
    free(offered);
    return limit_by(&cluster->whole, slots);
}

int replay(const struct site *site, struct workload *workload, struct findings *findings,
           struct drover_error *err)
{
    struct simulation simulation = { 0 };
    int status = setup_init(&simulation.setup, &site->config, err);
    if (status == 0) {
        struct cluster *cluster = simulation.setup.cluster;
        assume_hosts(cluster, &site->hosts, &findings->assumptions);
        assume_requests(cluster, workload, &findings->assumptions);
        calendars_note_assumption(cluster, &findings->assumptions);
        findings->slots = count_slots(cluster);
        simulate(&simulation, workload, findings);
    }
    setup_clear(&simulation.setup);
    ledger_clear(&simulation.ledger);
    return status;
}

void findings_clear(struct findings *findings)
{
    ARRAY_EACH(refusal, &findings->refusals)
        free(refusal->reason);
    ARRAY_CLEAR(&findings->refusals);
    texts_clear(&findings->assumptions);
}
