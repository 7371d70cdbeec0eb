/* A session's roster, beside a plain table of what each task has done. */
#include "drmaa/roster.h"

#include "support/chance.h"
#include "support/test.h"

enum {
    JOBS = 4,
    TASKS = 12,
    STEP = 3,
    ROUNDS = 200,
    MOVES = 150
};

enum fate {
    UNFINISHED,
    ENDED,
    DELETED,
    REAPED
};

struct model {
    struct roster roster;
    enum fate fates[JOBS + 1][TASKS];
};

static const struct task_range all_tasks = { 1, 1 + (TASKS - 1) * STEP, STEP };

static int64_t task_at(size_t index)
{
    return 1 + (int64_t)index * STEP;
}

static void finish_some(struct model *model, int64_t job, size_t first)
{
    enum fate fate = one_in(3) ? DELETED : ENDED;
    size_t last = first;
    while (fate == DELETED && last + 1 < TASKS && model->fates[job][last + 1] == UNFINISHED &&
           !one_in(4))
        last++;
    for (size_t i = first; i <= last; i++)
        model->fates[job][i] = fate;
    struct event event = { .type = fate == DELETED ? EVENT_DELETED : EVENT_ENDED,
                           .job = job,
                           .tasks = { task_at(first), task_at(last), STEP },
                           .result = { .start_time = 1, .exit_status = task_at(first) } };
    assert_true(roster_apply(&model->roster, &event));
}

static bool can_be_reaped(const struct model *model, struct job_id id)
{
    for (int64_t job = 1; job <= JOBS; job++)
        for (size_t i = 0; i < TASKS; i++)
            if ((!id.job || id.job == job) && (!id.task || id.task == task_at(i)) &&
                (model->fates[job][i] == ENDED || model->fates[job][i] == DELETED))
                return true;
    return false;
}

static void reap(struct model *model, struct job_id id)
{
    struct ending ending;
    bool is_reaped = roster_reap(&model->roster, id, &ending);
    assert_int_equal(is_reaped, can_be_reaped(model, id));
    if (!is_reaped)
        return;
    assert_true((!id.job || id.job == ending.id.job) && (!id.task || id.task == ending.id.task));
    enum fate *fate = &model->fates[ending.id.job][(ending.id.task - 1) / STEP];
    assert_int_equal(*fate, ending.result.start_time ? ENDED : DELETED);
    if (*fate == ENDED)
        assert_int_equal(ending.result.exit_status, ending.id.task);
    *fate = REAPED;
}

static void discard(struct model *model, int64_t job)
{
    roster_discard(&model->roster, (struct job_id){ job, 0 });
    for (size_t i = 0; i < TASKS; i++)
        if (model->fates[job][i] != UNFINISHED)
            model->fates[job][i] = REAPED;
}

static void move(struct model *model)
{
    int64_t job = any_between(1, JOBS);
    size_t index = any_below(TASKS);
    struct job_id id = { job, task_at(index) };
    enum fate fate = model->fates[job][index];
    assert_int_equal(roster_knows(&model->roster, id), fate != REAPED);
    assert_int_equal(roster_is_unfinished(&model->roster, id), fate == UNFINISHED);
    assert_int_equal(roster_has_failed(&model->roster, id), fate == DELETED);
    const struct job_id choices[] = { id, { job, 0 }, { 0, 0 } };
    if (fate == UNFINISHED && !one_in(4))
        finish_some(model, job, index);
    else if (one_in(20))
        discard(model, job);
    else if (one_in(10)) /* a receipt that comes late brings no job back */
        roster_expect(&model->roster, job, true, all_tasks);
    else
        reap(model, ANY_OF(choices));
}

TEST(each_task_is_reaped_once_with_its_own_result)
{
    for (int round = 0; round < ROUNDS; round++) {
        struct model model = { 0 };
        roster_init(&model.roster);
        for (int64_t job = 1; job <= JOBS; job++) {
            if (one_in(2))
                roster_expect(&model.roster, job, true, all_tasks);
            struct event event = {
                .type = EVENT_SUBMITTED, .job = job, .array = true, .tasks = all_tasks
            };
            assert_false(roster_apply(&model.roster, &event));
        }
        for (int i = 0; i < MOVES; i++)
            move(&model);
        roster_clear(&model.roster);
    }
}
