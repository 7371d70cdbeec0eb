#include "master/condition_report.h"

#include <inttypes.h>

enum {
    MAX_CULPRITS = 5,
    MAX_QUOTE = 200
};

/* A task that shows why a test is as it is. */
struct witness {
    const struct watched *watched;
    int64_t task;
    int64_t standing;
};

static bool testifies(const struct condition_test *test, const struct tally *tally,
                      int64_t standing)
{
    struct truth truth = tally_judge(tally, test);
    return condition_test_counts(test, standing) == truth.holds &&
           standing_has_ended(standing) == truth.is_final;
}

static struct witness find_witness(const struct probe *probe, const struct condition_test *test,
                                   int64_t task)
{
    ARRAY_EACH(watch, &probe->watches) {
        const struct task_map *standings = &watch->watched->standings;
        struct task_range seen = watch_tasks(watch, task);
        TASK_MAP_EACH(span, standings, seen.first, seen.last) {
            struct task_range alike = task_map_range(standings, span);
            int64_t first = task_range_intersect(&alike, &seen).first;
            if (first && testifies(test, &probe->tally, span->flags))
                return (struct witness){ watch->watched, first, span->flags };
        }
    }
    return (struct witness){ 0 };
}

static void add_cause(struct buffer *out, const struct probe *probe,
                      const struct condition_test *test, int64_t task)
{
    const struct tally *tally = &probe->tally;
    struct witness witness = { 0 };
    if (!test->count.is_given)
        witness = find_witness(probe, test, task);
    if (witness.watched)
        buffer_printf(
            out, "job %s %s",
            job_task_label(witness.watched->id, witness.watched->array, witness.task).text,
            standing_describe(witness.standing).text);
    if (!witness.watched || tally->total > 1)
        buffer_printf(out, "%sthe count is %" PRId64 " of %" PRId64 ", with %" PRId64 " yet to end",
                      witness.watched ? ", and " : "", tally->counted, tally->total,
                      tally->total - tally->ended);
}

static char *describe(const struct dependent *dependent, const struct culprit *culprit,
                      int64_t task)
{
    const struct condition *condition = &dependent->condition;
    struct buffer out = { 0 };
    char *quote = condition_quote(condition, culprit->test);
    buffer_printf(&out, "%s%.*s: ", culprit->is_negated ? "!" : "", MAX_QUOTE, quote);
    free(quote);
    add_cause(&out, &dependent->probes[culprit->test], &condition->tests.items[culprit->test],
              task);
    return buffer_take_text(&out);
}

static void list_causes(struct dependent *dependent, int64_t task, struct texts *causes)
{
    int64_t last = task;
    dependent_judge(dependent, task, &last);
    struct culprits culprits = { 0 };
    condition_blame(&dependent->condition, &culprits);
    for (size_t i = 0; i < culprits.count && i < MAX_CULPRITS; i++)
        texts_adopt(causes, describe(dependent, &culprits.items[i], task));
    if (culprits.count > MAX_CULPRITS)
        texts_adopt(causes, xformat("%zu more of its tests", culprits.count - MAX_CULPRITS));
    ARRAY_CLEAR(&culprits);
}

char *condition_report_cause(struct dependent *dependent, int64_t task)
{
    struct texts causes = { 0 };
    list_causes(dependent, task, &causes);
    char *cause = texts_join(&causes, "; ");
    texts_clear(&causes);
    return cause;
}

/* The first of the tasks whose flags of a condition are exactly these, or 0. */
static int64_t first_with(const struct job *job, const struct task_range *tasks, int64_t flags)
{
    ARRAY_EACH(span, &job->waiting->spans) {
        struct task_range alike = task_map_range(job->waiting, span);
        int64_t first = tasks->first ? task_range_intersect(&alike, tasks).first : alike.first;
        if (first && (span->flags & (TASK_HOLD_CONDITION | TASK_UNMEETABLE)) == flags)
            return first;
    }
    return 0;
}

static struct label who_waits(const struct dependent *dependent, int64_t task)
{
    return dependent->is_paired ? label_format("Task %" PRId64, task) : label_format("Job");
}

static void report_task(struct dependent *dependent, int64_t task, const char *words,
                        struct texts *reasons)
{
    struct texts causes = { 0 };
    list_causes(dependent, task, &causes);
    ARRAY_EACH(cause, &causes)
        texts_adopt(reasons, xformat("%s%s %s", who_waits(dependent, task).text, words, *cause));
    texts_clear(&causes);
}

void condition_report_wait(const struct job *job, const struct task_range *tasks,
                           struct texts *reasons)
{
    struct dependent *dependent = job_extras(job)->dependent;
    if (!dependent)
        return;
    int64_t hopeless = first_with(job, tasks, TASK_HOLD_CONDITION | TASK_UNMEETABLE);
    if (hopeless) {
        report_task(dependent, hopeless, "'s condition can never be met:", reasons);
        texts_add(reasons, "Change the condition with qalter -depend, or use qdel");
    }
    int64_t hopeful = first_with(job, tasks, TASK_HOLD_CONDITION);
    if (hopeful)
        report_task(dependent, hopeful, " waits for", reasons);
}

static int64_t first_hopeless(struct dependent *dependent)
{
    const struct task_range *tasks = &dependent->tasks;
    for (int64_t task = tasks->first; task <= tasks->last;) {
        int64_t last = tasks->last;
        if (truth_is_never(dependent_judge(dependent, task, &last)))
            return task;
        task = last + tasks->step;
    }
    return 0;
}

char *condition_report_foresight(struct state *state, const struct job_record *record)
{
    struct dependent *dependent = dependent_create(state, record);
    int64_t task = dependent ? first_hopeless(dependent) : 0;
    char *sentence = NULL;
    if (task) {
        char *cause = condition_report_cause(dependent, task);
        struct label which = label_format(" for task %" PRId64, task);
        sentence = xformat("the condition can never be met%s: %s",
                           dependent->is_paired ? which.text : "", cause);
        free(cause);
    }
    dependent_destroy(dependent);
    return sentence;
}
