#include "web/entry.h"

const char *const phase_names[] = { "running",   "suspended", "error",   "waiting", "held",
                                    "succeeded", "failed",    "deleted", NULL };

static enum phase live_phase(int64_t flags)
{
    if (flags & TASK_RUNNING)
        return flags & TASK_SUSPENSIONS ? PHASE_SUSPENDED : PHASE_RUNNING;
    if (flags & TASK_ERROR)
        return PHASE_ERROR;
    return flags & (TASK_HOLDS | TASK_HOLD_TIME) ? PHASE_HELD : PHASE_WAITING;
}

static enum phase final_phase(const struct accounting *record)
{
    if (!record->host)
        return PHASE_DELETED;
    return record->result.failed || record->result.exit_status ? PHASE_FAILED : PHASE_SUCCEEDED;
}

struct entry entry_from_row(struct task_row *row)
{
    struct entry entry = { .row = *row, .phase = live_phase(row->flags) };
    *row = (struct task_row){ 0 };
    return entry;
}

struct entry entry_from_history(const struct accounting *record)
{
    return (struct entry){ .row = { .job = record->job,
                                    .name = xstrdup(record->name),
                                    .owner = xstrdup(record->owner),
                                    .project = xstrdup(record->project),
                                    .submit_time = record->submit_time,
                                    .array = record->array,
                                    .tasks = record->tasks,
                                    .flags = TASK_FINISHED,
                                    .slots = record->slots,
                                    .start_time = record->result.start_time,
                                    .queue = xstrdup(record->queue),
                                    .host = xstrdup(record->host),
                                    .usage = record->result.usage },
                           .phase = final_phase(record),
                           .end_time = record->result.end_time,
                           .exit_status = record->result.exit_status };
}

void entries_clear(struct entries *entries)
{
    ARRAY_EACH(entry, entries)
        record_clear(&task_row_schema, &entry->row);
    ARRAY_CLEAR(entries);
}

int64_t entry_tasks(const struct entry *entry)
{
    return task_range_count(&entry->row.tasks);
}

bool entry_is_placed(const struct entry *entry)
{
    return entry->row.flags & TASK_RUNNING;
}

static int compare_entries(const void *a, const void *b)
{
    const struct entry *left = a;
    const struct entry *right = b;
    if (left->phase != right->phase)
        return (int)left->phase - (int)right->phase;
    if (left->phase == PHASE_WAITING && left->row.rating.score != right->row.rating.score)
        return left->row.rating.score > right->row.rating.score ? -1 : 1;
    if (left->row.job != right->row.job)
        return compare_integers(&left->row.job, &right->row.job);
    return compare_integers(&left->row.tasks.first, &right->row.tasks.first);
}

void entries_sort(struct entries *entries)
{
    ARRAY_SORT(entries, compare_entries);
}

json_t *json_from_entry(const struct entry *entry)
{
    const struct task_row *row = &entry->row;
    bool has_exited = entry->phase == PHASE_SUCCEEDED || entry->phase == PHASE_FAILED;
    json_t *object = json_object();
    json_set(object, "job", json_integer(row->job));
    json_set(object, "array", json_boolean(row->array));
    json_set(object, "tasks", json_from_record(&task_range_schema, &row->tasks));
    json_set(object, "name", json_from_text(row->name));
    json_set(object, "owner", json_from_text(row->owner));
    json_set(object, "project", json_from_text(row->project));
    json_set(object, "state", json_string(phase_names[entry->phase]));
    json_set(object, "letters", json_string(task_state_letters(row->flags).text));
    json_set(object, "queue", json_from_text(row->queue));
    json_set(object, "host", json_from_text(row->host));
    json_set(object, "slots", json_integer(row->slots));
    json_set(object, "submit_time", json_from_moment(row->submit_time));
    json_set(object, "start_time", json_from_moment(row->start_time));
    json_set(object, "end_time", json_from_moment(entry->end_time));
    json_set(object, "exit_status", has_exited ? json_integer(entry->exit_status) : json_null());
    json_set(object, "usage", json_from_record(&usage_schema, &row->usage));
    return object;
}

json_t *json_from_phases(const int64_t *counts, size_t phases)
{
    json_t *object = json_object();
    for (size_t phase = 0; phase < phases; phase++)
        json_set(object, phase_names[phase], json_integer(counts[phase]));
    return object;
}
