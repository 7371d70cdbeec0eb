/* A task of the command "sleep SECONDS" takes that long, and any other ends at once. */
#include <limits.h>
#include <signal.h>

#include "base/clock.h"
#include "stand_in.h"

/* What a task claims to have used, so that the share tree has something to count. */
#define CPU_SECONDS 0.001

struct task {
    struct stand_in *host;
    uv_timer_t sleep;
    struct run_result result; /* it has an end_time once the task has ended */
};

struct seen_job {
    int64_t id;
    ARRAY_OF(unsigned char) tasks; /* a bit for each that has been started */
};

static void count_start(struct farm *farm, int64_t id, size_t task)
{
    struct seen_job *job = map_get_id(&farm->jobs, id);
    if (!job) {
        job = xalloc(sizeof *job);
        job->id = id;
        map_put_id(&farm->jobs, &job->id, job);
    }
    while (job->tasks.count <= task / CHAR_BIT)
        (void)ARRAY_PUSH(&job->tasks);
    unsigned char *bits = &job->tasks.items[task / CHAR_BIT];
    unsigned char bit = 1U << (task % CHAR_BIT);
    farm->tally.started++;
    farm->tally.repeated += (*bits & bit) != 0;
    *bits |= bit;
}

static void end(uv_timer_t *timer)
{
    struct task *task = CONTAINER_OF(timer, struct task, sleep);
    uv_timer_stop(timer);
    task->result.main.end_time = clock_now();
    stand_in_send(task->host, MESSAGE_RESULT, &task->result);
}

static uint64_t milliseconds_of(const struct job_spec *spec)
{
    if (!text_equal(spec->command, "sleep") || spec->arguments.count != 1)
        return 0;
    return (uint64_t)(strtod(spec->arguments.items[0], NULL) * MS_PER_SECOND);
}

void tasks_start(struct stand_in *host, const struct start *start)
{
    if (!host->is_welcome || start->epoch != host->epoch || map_get_id(&host->runs, start->run))
        return;
    if (start->grant == 0)
        count_start(host->farm, start->job.id, (size_t)start->task);
    struct task *task = xalloc(sizeof *task);
    task->host = host;
    task->result.run = start->run;
    task->result.main.start_time = clock_now();
    task->result.main.usage.user_seconds = CPU_SECONDS;
    map_put_id(&host->runs, &task->result.run, task);
    uv_timer_init(host->farm->loop, &task->sleep);
    /* The further parts of a parallel job last until they are told to end. */
    if (start->grant == 0)
        uv_timer_start(&task->sleep, end, milliseconds_of(&start->job.spec), 0);
}

void tasks_order(struct stand_in *host, const struct order *order)
{
    struct task *task = map_get_id(&host->runs, order->run);
    if (!task || task->result.main.end_time || !order->kill_reason)
        return;
    task->result.main.signal = SIGKILL;
    task->result.main.exit_status = EXIT_SIGNAL_BASE + SIGKILL;
    end(&task->sleep);
}

static void free_task(uv_handle_t *timer)
{
    free(CONTAINER_OF(timer, struct task, sleep));
}

void tasks_forget(struct stand_in *host, int64_t id)
{
    struct task *task = map_get_id(&host->runs, id);
    if (!task || !task->result.main.end_time)
        return;
    host->farm->tally.forgotten++;
    map_remove_id(&host->runs, id);
    uv_close((uv_handle_t *)&task->sleep, free_task);
}

void tasks_list(const struct stand_in *host, struct integers *ids)
{
    size_t position = 0;
    for (const struct task *task; (task = map_next(&host->runs, &position));)
        *ARRAY_PUSH(ids) = task->result.run;
}

void tasks_resend_results(struct stand_in *host)
{
    size_t position = 0;
    for (const struct task *task; (task = map_next(&host->runs, &position));)
        if (task->result.main.end_time)
            stand_in_send(host, MESSAGE_RESULT, &task->result);
}
