#include "cli/lsf/entry.h"

#include <inttypes.h>
#include <string.h>
#include <sys/param.h>
#include <time.h>

#include "base/clock.h"
#include "cli/job_detail.h"
#include "model/lsf_words.h"

enum lsf_state lsf_state_of(const struct task_row *row)
{
    if (!(row->flags & TASK_RUNNING))
        return row->flags & (TASK_MANUAL_HOLDS | TASK_ERROR) ? STATE_PSUSP : STATE_PEND;
    if (row->silent_host)
        return STATE_UNKWN;
    if (row->flags & TASK_SUSPENDED)
        return STATE_USUSP;
    return row->flags & TASK_SUSPENSIONS ? STATE_SSUSP : STATE_RUN;
}

const char *lsf_state_name(enum lsf_state state)
{
    static const char *const names[] = { "PEND",  "PSUSP", "RUN",  "USUSP",
                                         "SSUSP", "UNKWN", "DONE", "EXIT" };
    return names[__builtin_ctz(state)];
}

struct label lsf_asked_queue(const struct job_spec *spec)
{
    const struct texts *queues = &spec->request.hard_queues;
    const char *first = queues->count && *queues->items[0] != '*' ? queues->items[0] : "-";
    return label_format("%.*s", (int)strcspn(first, "@"), first);
}

struct label lsf_entry_queue(const struct lsf_entry *entry)
{
    return entry->queue ? label_format("%s", entry->queue) : lsf_asked_queue(&entry->job->spec);
}

const char *lsf_entry_project(const struct lsf_entry *entry)
{
    return text_or(entry->job->spec.account, text_or(entry->job->spec.project, "default"));
}

int64_t lsf_entry_index(const struct lsf_entry *entry, int64_t task)
{
    return entry->job->is_array ? dialect_index(&entry->job->spec.dialect, task) : 0;
}

static struct label brackets(const struct lsf_entry *entry, int64_t task)
{
    return entry->job->is_array ? label_format("[%" PRId64 "]", lsf_entry_index(entry, task))
                                : (struct label){ "" };
}

struct label lsf_entry_id(const struct lsf_entry *entry, int64_t task)
{
    return label_format("%" PRId64 "%s", entry->job->id, brackets(entry, task).text);
}

char *lsf_entry_name(const struct lsf_entry *entry, int64_t task)
{
    return xformat("%s%s", lsf_job_name(&entry->job->spec), brackets(entry, task).text);
}

static void add_host(struct texts *hosts, const char *host, int64_t slots)
{
    texts_adopt(hosts, slots > 1 ? xformat("%" PRId64 "*%s", slots, host) : xstrdup(host));
}

void lsf_entry_hosts(const struct lsf_entry *entry, struct texts *hosts)
{
    if (entry->host && entry->grants.count == 0)
        add_host(hosts, entry->host, entry->slots);
    ARRAY_EACH(grant, &entry->grants)
        add_host(hosts, grant->host, grant->slots);
}

int64_t lsf_entry_run_seconds(const struct lsf_entry *entry)
{
    const struct step_result *result = &entry->result;
    int64_t end = result->end_time ? result->end_time : clock_now();
    return result->start_time ? MAX(end - result->start_time, 0) / MS_PER_SECOND : 0;
}

static void add_waiting_reasons(struct drover_client *client, const struct lsf_entry *entry,
                                struct texts *reasons)
{
    struct target target = { .job = entry->job->id };
    if (entry->job->is_array)
        target.tasks = entry->tasks;
    struct job_detail detail;
    struct drover_error gone; /* it may have ended since it was listed */
    if (job_detail_fetch_target(client, target, DETAIL_PLAIN, &detail, &gone) == 0) {
        ARRAY_EACH(error, &detail.errors)
            if (task_range_contains(&entry->tasks, error->task))
                texts_adopt(reasons, xformat("Job is held until bresume: %s", error->reason));
        for (size_t i = 0; entry->state == STATE_PEND && i < detail.waiting_reasons.count; i++)
            texts_add(reasons, detail.waiting_reasons.items[i]);
    }
    record_clear(&job_detail_schema, &detail);
}

void lsf_entry_reasons(struct drover_client *client, const struct lsf_entry *entry,
                       struct texts *reasons)
{
    const char *cause = task_preemption_cause(entry->flags);
    if (entry->state == STATE_USUSP)
        texts_add(reasons, "Job was suspended by the user or an administrator");
    if (entry->state == STATE_SSUSP)
        texts_adopt(reasons, xformat("Job was suspended %s", text_or(cause, "with its queue")));
    if (!(entry->state & STATES_WAITING))
        return;
    if (entry->flags & TASK_MANUAL_HOLDS)
        texts_add(reasons, "Job was suspended by the user while pending");
    if (entry->flags & TASK_UNMEETABLE)
        texts_add(reasons, "Dependency condition invalid or never satisfied");
    else if (entry->flags & (TASK_HOLD_CONDITION | TASK_HOLD_JOB | TASK_HOLD_ARRAY))
        texts_add(reasons, "Job dependency condition not satisfied");
    add_waiting_reasons(client, entry, reasons);
    if (reasons->count == 0)
        texts_add(reasons, "New job is waiting for scheduling");
}

static struct tm local_time(int64_t moment)
{
    time_t seconds = moment / MS_PER_SECOND;
    struct tm date = { 0 };
    localtime_r(&seconds, &date);
    return date;
}

struct label lsf_short_time(int64_t moment)
{
    struct tm date = local_time(moment);
    struct label label;
    strftime(label.text, sizeof label.text, "%b %e %H:%M", &date);
    return label;
}

struct label lsf_long_time(int64_t moment)
{
    struct tm date = local_time(moment);
    struct label label;
    strftime(label.text, sizeof label.text, "%a %b %e %H:%M:%S", &date);
    return label;
}
