/* qstat -xml, with Grid Engine's element names. */
#include <inttypes.h>
#include <math.h>

#include "base/clock.h"
#include "cli/qstat/qstat.h"
#include "cli/xml.h"
#include "model/cluster.h"

static void print_real(const char *name, double number)
{
    xml_text(name, label_format("%.5f", number).text);
}

static void print_whole(const char *name, double number)
{
    xml_text(name, label_format("%.0f", trunc(number)).text);
}

static void print_priorities(const struct qstat_options *options, const struct task_row *row)
{
    const struct task_rating *rating = &row->rating;
    print_real("JAT_prio", rating->score);
    if (options->extended || options->priorities)
        print_real("JAT_ntix", rating->ticket_rank);
    if (options->priorities)
        print_real("JB_nppri", rating->priority_rank);
    if (options->urgency || options->priorities)
        print_real("JB_nurg", rating->urgency_rank);
    if (options->urgency) {
        print_whole("JB_rrcontr", rating->resource_urgency);
        print_whole("JB_wtcontr", rating->waiting_urgency);
        print_whole("JB_dlcontr", rating->deadline_urgency);
    }
    if (options->priorities)
        xml_number("JB_priority", row->priority);
}

static void print_extension(const struct task_row *row)
{
    if (row->usage.max_virtual_bytes) {
        print_real("cpu_usage", usage_cpu_seconds(&row->usage));
        print_real("mem_usage", row->usage.memory_gb_seconds);
        print_real("io_usage", usage_io_bytes(&row->usage) / GIB);
    }
    print_whole("tickets", rating_tickets(&row->rating));
    xml_number("JB_override_tickets", row->override_tickets);
    xml_number("JB_jobshare", row->share);
    print_whole("otickets", row->rating.override_tickets);
    print_whole("ftickets", row->rating.functional_tickets);
    print_whole("stickets", row->rating.share_tickets);
    print_real("JAT_share", row->rating.share);
}

static void print_each(const char *name, const struct texts *texts)
{
    ARRAY_EACH(text, texts)
        xml_text(name, *text);
}

static void print_requests(const struct qstat_options *options, const struct entry *entry)
{
    struct job_record record = entry_record(entry);
    const struct request *request = &record.spec.request;
    xml_text("full_job_name", entry->row->name);
    if (request->pe)
        xml_leaf("requested_pe", request_format_slots(request).text, "name", request->pe, NULL);
    if (entry->row->pe)
        xml_leaf("granted_pe", label_format("%" PRId64, entry->row->slots).text, "name",
                 entry->row->pe, NULL);
    ARRAY_EACH(item, &request->hard)
        xml_leaf("hard_request", text_or(item->value, ""), "name", item->name,
                 "resource_contribution", entry_contribution(entry, item->name).text, NULL);
    ARRAY_EACH(item, &request->soft)
        xml_leaf("soft_request", text_or(item->value, ""), "name", item->name, NULL);
    print_each("hard_req_queue", &request->hard_queues);
    print_each("soft_req_queue", &request->soft_queues);
    print_each("master_hard_req_queue", &request->master_queues);
    print_each("predecessor_jobs_req", &record.spec.hold_jobs);
    ARRAY_EACH(id, &record.predecessors)
        xml_number("predecessor_jobs", *id);
    print_each("ad_predecessor_jobs_req", &record.spec.hold_tasks);
    ARRAY_EACH(id, &record.array_predecessors)
        xml_number("ad_predecessor_jobs", *id);
    if (!options->no_binding)
        xml_text("binding", text_or(request->binding, "NONE"));
    record_clear(&job_record_schema, &record);
}

/* `role` is MASTER or SLAVE for one slot of a job, and NULL for the whole job. */
static void print_job(const struct qstat_options *options, const struct entry *entry,
                      const char *role)
{
    const struct task_row *row = entry->row;
    const char *waiting = row->flags & TASK_FINISHED ? "zombie" : "pending";
    xml_open("job_list", "state", row->flags & TASK_RUNNING ? "running" : waiting, NULL);
    xml_number("JB_job_number", row->job);
    print_priorities(options, row);
    xml_text("JB_name", row->name);
    xml_text("JB_owner", row->owner);
    if (options->extended) {
        xml_text("JB_project", text_or(row->project, ""));
        xml_text("JB_department", text_or(row->department, DEFAULT_DEPARTMENT));
    }
    xml_text("state", row->state);
    xml_text(row->start_time ? "JAT_start_time" : "JB_submission_time",
             clock_format(row->start_time ? row->start_time : row->submit_time, TIME_ISO).text);
    if (options->urgency && row->deadline)
        xml_text("JB_deadline", clock_format(row->deadline, TIME_ISO).text);
    if (options->extended)
        print_extension(row);
    char *instance = row->queue ? xformat("%s@%s", row->queue, row->host) : NULL;
    if (!options->full)
        xml_text("queue_name", text_or(instance, ""));
    free(instance);
    xml_text("master", options->each_slot ? text_or(role, "") : NULL);
    xml_number("slots", role ? 1 : row->slots);
    xml_text("tasks", entry->tasks.data);
    if (options->requests)
        print_requests(options, entry);
    xml_close("job_list");
}

static void print_share(const struct qstat_options *options, const struct entry *entry,
                        const struct task_share *share)
{
    struct entry narrowed = *entry;
    narrowed.row = &share->row;
    if (!options->each_slot)
        print_job(options, &narrowed, NULL);
    for (int64_t slot = 0; options->each_slot && slot < share->row.slots; slot++)
        print_job(options, &narrowed, task_share_role(share, slot));
}

static void print_running(const struct qstat_options *options, const struct entry *entry)
{
    struct task_share share;
    if (!options->each_slot)
        print_job(options, entry, NULL);
    else
        for (size_t position = 0; task_next_share(entry->row, &position, &share);)
            print_share(options, entry, &share);
}

static void print_instance(const struct listing *listing, const struct queue_row *queue)
{
    const struct qstat_options *options = listing->options;
    const struct offer_row *load = offers_find(&queue->offers, "load_avg");
    const struct offer_row *arch = offers_find(&queue->offers, "arch");
    char *name = xformat("%s@%s", queue->queue, queue->host);
    xml_open("Queue-List", NULL);
    xml_text("name", name);
    free(name);
    xml_text("qtype", queue->type);
    xml_number("slots_used", queue->used);
    xml_number("slots_resv", queue->reserved);
    xml_number("slots_total", queue->slots);
    if (load)
        print_real("load_avg", load->number);
    xml_text("arch", arch ? arch->text : NULL);
    xml_text("state", queue->flags ? queue_state_letters(queue->flags).text : NULL);
    xml_text("load-alarm-reason", options->explain ? queue->alarm : NULL);
    xml_text("suspend-alarm-reason", options->explain ? queue->suspend_alarm : NULL);
    xml_text("message",
             options->explain ? text_or(queue->error_reason, queue->disabled_reason) : NULL);
    xml_text("message", options->explain ? queue->subordinate_reason : NULL);
    xml_text("message", options->explain ? queue->calendar_reason : NULL);
    for (size_t i = 0; options->explain && i < queue->maintenance.count; i++)
        xml_text("message", queue->maintenance.items[i]);
    ARRAY_EACH(offer, &queue->offers)
        if (options->offers && offer_is_wanted(offer, &options->wanted_offers))
            xml_leaf("resource", offer->text, "name", offer->name, "type", offer->source, NULL);
    struct task_share share;
    const struct integers *on_host = by_host_get(&listing->entries_by_host, queue->host);
    ARRAY_EACH(position, on_host) {
        const struct entry *entry = &listing->entries.items[*position];
        if (task_is_in(entry->row, queue, &share))
            print_share(options, entry, &share);
    }
    xml_close("Queue-List");
}

/* A queue instance is never ambiguous or orphaned: such a configuration is refused. */
static void print_states(const struct queue_summary *sum)
{
    xml_number("suspend_manual", sum->suspended);
    xml_number("suspend_threshold", sum->in_suspend_alarm);
    xml_number("suspend_on_subordinate", sum->subordinated);
    xml_number("suspend_calendar", sum->calendar_suspended);
    xml_number("unknown", sum->unknown);
    xml_number("load_alarm", sum->in_alarm);
    xml_number("disabled_manual", sum->disabled);
    xml_number("disabled_calendar", sum->calendar_disabled);
    xml_number("ambiguous", 0);
    xml_number("orphaned", 0);
    xml_number("error", sum->in_error);
}

static void print_summaries(const struct queue_rows *queues, bool extended)
{
    for (size_t next = 0; next < queues->count;) {
        struct queue_summary sum = queues_summarise(queues, &next);
        xml_open("cluster_queue_summary", NULL);
        xml_text("name", sum.name);
        if (!isnan(sum.load))
            print_real("load", sum.load);
        xml_number("used", sum.used);
        xml_number("resv", sum.reserved);
        xml_number("available", sum.available);
        xml_number("total", sum.total);
        xml_number("temp_disabled", sum.closed);
        xml_number("manual_intervention", sum.out_of_service);
        if (extended)
            print_states(&sum);
        xml_close("cluster_queue_summary");
    }
}

static void print_jobs(const struct listing *listing)
{
    const struct qstat_options *options = listing->options;
    xml_open("queue_info", NULL);
    ARRAY_EACH(queue, &listing->queues)
        if (options->full && (queue->used || !options->hide_empty))
            print_instance(listing, queue);
    ARRAY_EACH(entry, &listing->entries)
        if (!options->full && (entry->row->flags & TASK_RUNNING))
            print_running(options, entry);
    xml_close("queue_info");
    xml_open("job_info", NULL);
    ARRAY_EACH(entry, &listing->entries)
        if (!(entry->row->flags & TASK_RUNNING))
            print_job(options, entry, NULL);
    xml_close("job_info");
}

void qstat_print_xml(const struct listing *listing)
{
    xml_begin("job_info");
    if (listing->options->summary)
        print_summaries(&listing->queues, listing->options->extended);
    else
        print_jobs(listing);
    xml_close("job_info");
}
