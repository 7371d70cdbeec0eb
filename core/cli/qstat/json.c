/* qstat --json. */
#include <math.h>

#include "cli/json.h"
#include "cli/qstat/qstat.h"

static json_t *json_from_entry(const struct qstat_options *options, const struct entry *entry)
{
    struct task_row row = *entry->row;
    if (options->each_task && entry->tasks.data)
        row.tasks = task_range_single(strtoll(entry->tasks.data, NULL, 10));
    json_t *object = json_from_record(&task_row_schema, &row);
    if (options->requests) {
        struct job_record record = entry_record(entry);
        json_object_set_new(object, "request",
                            json_from_record(&request_schema, &record.spec.request));
        record_clear(&job_record_schema, &record);
    }
    return object;
}

static void print_tasks(const struct listing *listing)
{
    struct json_list list = { 0 };
    ARRAY_EACH(entry, &listing->entries)
        json_list_add(&list, json_from_entry(listing->options, entry));
    json_list_end(&list);
}

static void print_full(const struct listing *listing)
{
    const struct qstat_options *options = listing->options;
    struct json_list list = { 0 };
    fputs("{\"queues\": ", stdout);
    ARRAY_EACH(queue, &listing->queues)
        if (queue->used || !options->hide_empty)
            json_list_add(&list, json_from_queue(queue, &options->wanted_offers));
    json_list_end(&list);
    fputs(", \"tasks\": ", stdout);
    print_tasks(listing);
    puts("}");
}

static void print_summaries(const struct queue_rows *queues)
{
    struct json_list list = { 0 };
    for (size_t next = 0; next < queues->count;) {
        struct queue_summary sum = queues_summarise(queues, &next);
        json_list_add(
            &list,
            json_pack("{so so sI sI sI sI sI sI sI sI sI sI}", "queue", json_from_text(sum.name),
                      "load", isnan(sum.load) ? json_null() : json_real(sum.load), "slots",
                      (json_int_t)sum.total, "used", (json_int_t)sum.used, "available",
                      (json_int_t)sum.available, "in_alarm", (json_int_t)sum.in_alarm,
                      "out_of_service", (json_int_t)sum.out_of_service, "in_suspend_alarm",
                      (json_int_t)sum.in_suspend_alarm, "subordinated",
                      (json_int_t)sum.subordinated, "calendar_suspended",
                      (json_int_t)sum.calendar_suspended, "calendar_disabled",
                      (json_int_t)sum.calendar_disabled, "reserved", (json_int_t)sum.reserved));
    }
    json_list_end(&list);
}

void qstat_print_json(const struct listing *listing)
{
    if (listing->options->summary)
        print_summaries(&listing->queues);
    else if (listing->options->full)
        print_full(listing);
    else
        print_tasks(listing);
}
