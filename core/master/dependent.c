#include "master/dependent.h"

#include <sys/param.h>

static const struct condition_test *test_of(const struct watch *watch)
{
    return &watch->dependent->condition.tests.items[watch->test];
}

/* The task that has the same place in `to` as `task` has in `from`. */
static int64_t twin(int64_t task, const struct task_range *from, const struct task_range *to)
{
    return to->first + (task - from->first) / from->step * to->step;
}

struct task_range watch_tasks(const struct watch *watch, int64_t task)
{
    const struct subject *subject = &test_of(watch)->subject;
    if (subject->is_paired)
        return task_range_single(twin(task, &watch->dependent->tasks, &watch->watched->tasks));
    return subject->tasks.first ? subject->tasks : watch->watched->tasks;
}

/* How many of some tasks a test that is not paired looks at. */
static int64_t count_seen(const struct watch *watch, struct task_range tasks)
{
    struct task_range seen = watch_tasks(watch, 0);
    struct task_range both = task_range_intersect(&tasks, &seen);
    return task_range_count(&both);
}

static void tally_watch(struct tally *tally, const struct watch *watch)
{
    const struct task_map *standings = &watch->watched->standings;
    struct task_range seen = watch_tasks(watch, 0);
    TASK_MAP_EACH(span, standings, seen.first, seen.last)
        tally_add(tally, test_of(watch), span->flags,
                  count_seen(watch, task_map_range(standings, span)));
}

/* Returns whether the test's truth has changed. */
static bool judge_test(struct dependent *dependent, size_t test)
{
    struct condition *condition = &dependent->condition;
    return condition_set(
        condition, test,
        tally_judge(&dependent->probes[test].tally, &condition->tests.items[test]));
}

static void open_probe(struct state *state, struct dependent *dependent, size_t test,
                       const struct integers *jobs)
{
    struct probe *probe = &dependent->probes[test];
    bool is_paired = dependent->condition.tests.items[test].subject.is_paired;
    dependent->is_paired |= is_paired;
    ARRAY_EACH(id, jobs)
        *ARRAY_PUSH(&probe->watches) = (struct watch){ .watched = watched_hold(state, *id),
                                                       .dependent = dependent,
                                                       .test = test };
    ARRAY_EACH(watch, &probe->watches) {
        LIST_INSERT_HEAD(&watch->watched->watches, watch, in_watched);
        if (!is_paired)
            tally_watch(&probe->tally, watch);
    }
}

struct dependent *dependent_create(struct state *state, const struct job_record *record)
{
    if (!record->spec.depend)
        return NULL;
    size_t count = record->depend_jobs.count;
    struct condition condition;
    struct drover_error ignored;
    if (condition_parse(&condition, record->spec.depend, &ignored) < 0 ||
        condition.tests.count != count) {
        condition_clear(&condition);
        return NULL;
    }
    struct dependent *dependent = xalloc(sizeof *dependent);
    *dependent = (struct dependent){ .id = record->id,
                                     .tasks = job_tasks(&record->spec),
                                     .condition = condition,
                                     .probes = xalloc(count * sizeof *dependent->probes) };
    for (size_t test = 0; test < count; test++) {
        open_probe(state, dependent, test, &record->depend_jobs.items[test].ids);
        if (!condition.tests.items[test].subject.is_paired)
            judge_test(dependent, test);
    }
    return dependent;
}

void dependent_destroy(struct dependent *dependent)
{
    if (!dependent)
        return;
    for (size_t test = 0; test < dependent->condition.tests.count; test++) {
        ARRAY_EACH(watch, &dependent->probes[test].watches) {
            LIST_REMOVE(watch, in_watched);
            watched_release(watch->watched);
        }
        ARRAY_CLEAR(&dependent->probes[test].watches);
    }
    condition_clear(&dependent->condition);
    free(dependent->probes);
    free(dependent);
}

static void judge_paired_test(struct dependent *dependent, size_t test, int64_t task, int64_t *last)
{
    struct probe *probe = &dependent->probes[test];
    probe->tally = (struct tally){ 0 };
    ARRAY_EACH(watch, &probe->watches) {
        const struct watched *watched = watch->watched;
        int64_t partner = watch_tasks(watch, task).first;
        TASK_MAP_EACH(span, &watched->standings, partner, partner) {
            tally_add(&probe->tally, test_of(watch), span->flags, 1);
            *last = MIN(*last, twin(span->last, &watched->tasks, &dependent->tasks));
        }
    }
    judge_test(dependent, test);
}

struct truth dependent_judge(struct dependent *dependent, int64_t task, int64_t *last)
{
    const struct condition *condition = &dependent->condition;
    for (size_t test = 0; dependent->is_paired && test < condition->tests.count; test++)
        if (condition->tests.items[test].subject.is_paired)
            judge_paired_test(dependent, test, task, last);
    return condition_truth(condition);
}

static void make_stale(struct dependent *dependent, int64_t first, int64_t last)
{
    struct task_span *stale = &dependent->stale;
    stale->first = stale->first ? MIN(stale->first, first) : first;
    stale->last = MAX(stale->last, last);
}

/* The job's map still has the old standings. */
static void retally(const struct watch *watch, const struct task_range *tasks, int64_t standing)
{
    struct dependent *dependent = watch->dependent;
    struct tally *tally = &dependent->probes[watch->test].tally;
    const struct task_map *standings = &watch->watched->standings;
    TASK_MAP_EACH(span, standings, tasks->first, tasks->last) {
        int64_t moved =
            count_seen(watch, (struct task_range){ MAX(span->first, tasks->first),
                                                   MIN(span->last, tasks->last), standings->step });
        tally_add(tally, test_of(watch), span->flags, -moved);
        tally_add(tally, test_of(watch), standing, moved);
    }
    struct truth before = condition_truth(&dependent->condition);
    if (judge_test(dependent, watch->test) &&
        (dependent->is_paired || !truth_equal(before, condition_truth(&dependent->condition))))
        make_stale(dependent, 1, TASK_MAX);
}

void dependents_see(struct watched *watched, const struct task_range *tasks, int64_t standing)
{
    struct watch *watch;
    LIST_FOREACH(watch, &watched->watches, in_watched) {
        struct dependent *dependent = watch->dependent;
        if (test_of(watch)->subject.is_paired)
            make_stale(dependent, twin(tasks->first, &watched->tasks, &dependent->tasks),
                       twin(tasks->last, &watched->tasks, &dependent->tasks));
        else
            retally(watch, tasks, standing);
    }
    task_map_put(&watched->standings, tasks->first, tasks->last, standing);
}
