#include "sched/farm.h"

#include <inttypes.h>
#include <sys/param.h>

#include "model/load.h"
#include "sched/pass.h"
#include "support/test.h"

#define TOTAL_MEMORY (64 * GIB)

enum {
    MOST_SLICES = 10000
};

/* The policy's table with `score` replaced by a count of its calls. */
static struct {
    struct farm *farm;
    const struct drover_policy_ops *real;
    struct drover_policy_ops ops;
} counter;

static double counted_score(void *self, const struct drover_job *job, int64_t now,
                            const struct drover_rating *rating)
{
    counter.farm->scores++;
    return counter.real->score(self, job, now, rating);
}

void farm_add(struct config *config, const char *kind, const char *name)
{
    assert_non_null(config_add(config, config_find_kind(kind), name, &test_error));
}

void farm_set(struct config *config, const char *kind, const char *name, const char *attribute,
              const char *value)
{
    struct config_object *object = config_find(config, config_find_kind(kind), name);
    REQUIRE(object, "there is no %s %s", kind, name);
    assert_succeeds(config_set(object, attribute, NULL, value, &test_error));
}

struct config farm_config(size_t hosts, int64_t slots)
{
    struct config config = config_create("node1", slots);
    struct buffer list = { 0 };
    buffer_add_text(&list, "node1");
    for (size_t number = 2; number <= hosts; number++) {
        struct label name = label_format("node%zu", number);
        farm_add(&config, "exechost", name.text);
        buffer_printf(&list, " %s", name.text);
    }
    farm_set(&config, "queue", DEFAULT_QUEUE, "hostlist", list.data);
    farm_set(&config, "scheduler", "global", "policies", "priority fifo placement");
    buffer_clear(&list);
    return config;
}

void farm_add_queue(struct config *config, const char *name, const char *hosts)
{
    farm_add(config, "queue", name);
    farm_set(config, "queue", name, "hostlist", hosts);
}

static void count_scores(struct farm *farm)
{
    counter.farm = farm;
    counter.real = farm->setup.policies.all.items->ops;
    counter.ops = *counter.real;
    counter.ops.score = counted_score;
    farm->setup.policies.all.items->ops = &counter.ops;
}

struct farm *farm_create(struct config config)
{
    struct farm *farm = xalloc(sizeof *farm);
    struct config_place place;
    assert_succeeds(config_check(&config, &place, &test_error));
    assert_succeeds(setup_init(&farm->setup, &config, &test_error));
    count_scores(farm);
    farm->cluster = farm->setup.cluster;
    farm->backlog = backlog_create(farm->cluster, &farm->setup.policies, &farm->ledger, 0);
    farm->now = MS_PER_SECOND;
    record_clear(&config_schema, &config);
    ARRAY_EACH(host, &farm->cluster->hosts)
        host->up = true;
    return farm;
}

void farm_destroy(struct farm *farm)
{
    while (farm->runs.count)
        farm_end_run(farm, 0);
    ARRAY_EACH(job, &farm->jobs) {
        farm_delete(farm, *job);
        free(*job);
    }
    assert_int_equal(farm->backlog->shapes.count, 0);
    backlog_destroy(farm->backlog);
    setup_clear(&farm->setup);
    ledger_clear(&farm->ledger);
    ARRAY_CLEAR(&farm->runs);
    ARRAY_CLEAR(&farm->jobs);
    ARRAY_CLEAR(&farm->started);
    free(farm);
}

static struct request request_for(const struct wish *wish)
{
    struct request request = { .pe = xstrdup(wish->pe),
                               .min_slots = wish->min_slots,
                               .max_slots = wish->max_slots,
                               .reserve = wish->reserve,
                               .binding = xstrdup(wish->binding),
                               .mbind = xstrdup(wish->mbind) };
    value_pairs(text_or(wish->resources, ""), &request.hard);
    if (wish->queue)
        texts_add(&request.hard_queues, wish->queue);
    if (wish->host)
        settings_put(&request.hard, "hostname", wish->host);
    if (wish->seconds)
        settings_put(&request.hard, "h_rt", label_format("%" PRId64, wish->seconds).text);
    if (wish->free_memory)
        settings_put(&request.hard, "mem_free", label_format("%" PRId64, wish->free_memory).text);
    return request;
}

static void refresh(struct farm *farm, struct farm_job *job)
{
    if (job->sched.bucket)
        backlog_set_ready(farm->backlog, &job->sched, job->waiting > 0 && !job->held);
}

struct farm_job *farm_submit(struct farm *farm, struct wish wish)
{
    wish.min_slots = MAX(wish.min_slots, 1);
    wish.max_slots = MAX(wish.max_slots, wish.min_slots);
    struct farm_job *job = xalloc(sizeof *job);
    job->wish = wish;
    job->waiting = MAX(wish.tasks, 1);
    *ARRAY_PUSH(&farm->jobs) = job;

    struct job_record record = {
        .id = (int64_t)farm->jobs.count,
        .submit_time = farm->now,
        .owner.name = xstrdup(text_or(wish.owner, "user")),
        .spec = { .priority = wish.priority,
                  .share = wish.share,
                  .override_tickets = wish.override_tickets,
                  .deadline = wish.deadline,
                  .project = xstrdup(wish.project),
                  .reservation = wish.reservation,
                  .request = request_for(&wish) },
    };
    assert_succeeds(cluster_check_request(farm->cluster, &record.spec.request, &test_error));
    job->sched.name = "job";
    backlog_add(farm->backlog, &job->sched, &record);
    record_clear(&job_record_schema, &record);
    refresh(farm, job);
    return job;
}

void farm_hold(struct farm *farm, struct farm_job *job, bool held)
{
    job->held = held;
    refresh(farm, job);
}

void farm_delete(struct farm *farm, struct farm_job *job)
{
    job->waiting = 0;
    refresh(farm, job);
    if (job->sched.bucket && job->running == 0)
        backlog_remove(farm->backlog, &job->sched);
}

void farm_end_run(struct farm *farm, size_t index)
{
    REQUIRE(index < farm->runs.count, "only %zu tasks are running", farm->runs.count);
    struct farm_run *run = farm->runs.items[index];
    ARRAY_REMOVE(&farm->runs, &farm->runs.items[index]);
    occupancy_settle(farm->backlog, &run->occupant, &(struct usage){ 0 }, farm->now, false);
    occupancy_lift(farm->backlog, &run->occupant);
    run->job->running--;
    if (run->job->waiting == 0)
        farm_delete(farm, run->job);
    record_clear(&allocation_schema, &run->allocation);
    free(run);
}

void farm_note_news(struct farm *farm, const struct host *host, int wait)
{
    backlog_note_news(farm->backlog, host, wait);
    backlog_follow_news(farm->backlog, 0, true);
}

void farm_set_host_up(struct farm *farm, struct host *host, bool up)
{
    host->up = up;
    farm_note_news(farm, host, up ? WAIT_FOR_LOAD | WAIT_FOR_SETUP : WAIT_FOR_ANYTHING);
}

void farm_report_free_memory(struct farm *farm, int64_t bytes)
{
    struct load_value values[] = {
        { .name = "mem_total", .number = TOTAL_MEMORY, .fixed = true },
        { .name = "mem_free", .number = (double)bytes },
    };
    ARRAY_EACH(host, &farm->cluster->hosts) {
        bool changed =
            host_set_load(host, &(struct load_values){ values, LENGTH_OF(values) }, 0, NULL);
        farm_note_news(farm, host, WAIT_FOR_LOAD | (changed ? WAIT_FOR_SETUP : 0));
    }
}

static void start_task(void *context, struct drover_job *scheduled, struct allocation *allocation)
{
    struct farm *farm = context;
    struct farm_run *run = xalloc(sizeof *run);
    run->job = CONTAINER_OF(scheduled, struct farm_job, sched);
    run->allocation = *allocation;
    assert_true(run->job->waiting > 0 && !run->job->held);
    if (farm->before_start)
        farm->before_start(farm, run);
    occupancy_begin(farm->backlog, &run->occupant, scheduled, &run->allocation, farm->now);
    *ARRAY_PUSH(&farm->runs) = run;
    *ARRAY_PUSH(&farm->started) = scheduled->id;
    run->job->waiting--;
    run->job->running++;
    refresh(farm, run->job);
    if (farm->after_start)
        farm->after_start(run);
}

void farm_run_slice(struct farm *farm)
{
    pass_run(farm->backlog, farm->now, start_task, farm);
}

void farm_schedule(struct farm *farm)
{
    pass_review(farm->backlog, farm->now);
    for (int slices = 0; farm->backlog->wants_pass; slices++) {
        REQUIRE(slices < MOST_SLICES, "the pass does not end");
        farm_run_slice(farm);
    }
}

void farm_drain(struct farm *farm)
{
    farm_schedule(farm);
    while (farm->runs.count > 0) {
        farm_end_run(farm, 0);
        farm_schedule(farm);
    }
}

const char *farm_starts(const struct farm *farm)
{
    return freed_later(integers_join(&farm->started, " "));
}
