/* /metrics, in Prometheus's text format. */
#include <math.h>
#include <stddef.h>

#include "base/clock.h"
#include "cli/queues.h"
#include "web/views.h"

/* Names and values in turn. */
#define LABELS(...) ((const char *const[]){ __VA_ARGS__, NULL })

/* The metric whose samples are being written. */
struct writer {
    struct buffer *out;
    const char *name;
};

static void declare(struct writer *writer, const char *type, const char *name, const char *help)
{
    writer->name = name;
    buffer_printf(writer->out, "# HELP drover_%s %s\n# TYPE drover_%s %s\n", name, help, name,
                  type);
}

static void gauge(struct writer *writer, const char *name, const char *help)
{
    declare(writer, "gauge", name, help);
}

static void counter(struct writer *writer, const char *name, const char *help)
{
    declare(writer, "counter", name, help);
}

/* Stray bytes are spelt out, so that two names that differ only in those stay two series. */
static void add_label_value(struct buffer *out, const char *value)
{
    struct buffer printable = { 0 };
    text_add_printable(&printable, value);
    for (const char *c = buffer_text(&printable); *c; c++) {
        if (*c == '\\' || *c == '"')
            buffer_add_char(out, '\\');
        buffer_add_char(out, *c);
    }
    buffer_clear(&printable);
}

/* `labels` may be NULL. */
static void sample(const struct writer *writer, const char *const *labels, double value)
{
    if (!isfinite(value))
        return;
    buffer_printf(writer->out, "drover_%s", writer->name);
    for (size_t i = 0; labels && labels[i]; i += 2) {
        buffer_printf(writer->out, "%c%s=\"", i ? ',' : '{', labels[i]);
        add_label_value(writer->out, labels[i + 1]);
        buffer_add_char(writer->out, '"');
    }
    buffer_printf(writer->out, "%s %.15g\n", labels ? "}" : "", value);
}

static double seconds(int64_t milliseconds)
{
    return (double)milliseconds / MS_PER_SECOND;
}

static void write_server(struct writer *writer, const struct watch *watch, int64_t inquiries)
{
    gauge(writer, "up", "Whether the master answered the last reading.");
    sample(writer, NULL, !watch->fault);
    gauge(writer, "build_info", "The version of drover web.");
    sample(writer, LABELS("version", PACKAGE_VERSION), 1);
    gauge(writer, "web_last_reading_timestamp_seconds", "When the master was last read.");
    sample(writer, NULL, seconds(watch->snapshot.time));
    counter(writer, "web_readings_total", "Readings of the master that were tried.");
    sample(writer, NULL, (double)watch->readings);
    counter(writer, "web_reading_seconds_total", "The time that they took.");
    sample(writer, NULL, seconds(watch->reading_time));
    counter(writer, "web_inquiries_total",
            "Questions to the master about one job, or for a report.");
    sample(writer, NULL, (double)inquiries);
    counter(writer, "tasks_ended_total", "Tasks that have ended since drover web started.");
    for (size_t phase = LIVE_PHASES; phase < PHASE_COUNT; phase++)
        sample(writer, LABELS("result", phase_names[phase]), (double)watch->endings.counts[phase]);
}

static void write_cluster(struct writer *writer, const struct watch *watch)
{
    const struct status *master = &watch->snapshot.status;
    gauge(writer, "master_start_time_seconds", "When the master started.");
    sample(writer, NULL, seconds(master->start_time));
    gauge(writer, "master_fault", "Whether the master refuses changes, as when its store fails.");
    sample(writer, NULL, master->fault != NULL);
    counter(writer, "events_total", "Changes to the cluster's state.");
    sample(writer, NULL, (double)master->last_event);
    gauge(writer, "jobs", "Jobs that have not finished.");
    sample(writer, NULL, (double)master->jobs);
    gauge(writer, "tasks", "Tasks by state.");
    for (size_t phase = 0; phase < LIVE_PHASES; phase++)
        sample(writer, LABELS("state", phase_names[phase]),
               (double)watch->census.whole.tasks[phase]);
    gauge(writer, "hosts", "Hosts by state.");
    for (size_t state = 0; state < HOST_STATE_COUNT; state++)
        sample(writer, LABELS("state", host_state_names[state]),
               (double)watch->census.hosts_in_state[state]);
}

static void sample_tasks(const struct writer *writer, const char *kind, const struct tallies *all)
{
    ARRAY_EACH(tally, all)
        for (size_t phase = 0; phase < LIVE_PHASES; phase++)
            sample(writer, LABELS(kind, (*tally)->name, "state", phase_names[phase]),
                   (double)(*tally)->tasks[phase]);
}

static void sample_slots(const struct writer *writer, const char *kind, const struct tallies *all,
                         size_t offset)
{
    ARRAY_EACH(tally, all) {
        const int64_t *slots = (const void *)((const char *)*tally + offset);
        if (!text_equal((*tally)->name, ANY_QUEUE))
            sample(writer, LABELS(kind, (*tally)->name), (double)*slots);
    }
}

static void write_queues(struct writer *writer, const struct watch *watch)
{
    const struct tallies *queues = &watch->census.queues;
    gauge(writer, "queue_tasks", "Tasks by queue and state; * is for any of several queues.");
    sample_tasks(writer, "queue", queues);
    gauge(writer, "queue_slots", "A queue's slots.");
    sample_slots(writer, "queue", queues, offsetof(struct tally, slots));
    gauge(writer, "queue_used_slots", "Those that tasks hold.");
    sample_slots(writer, "queue", queues, offsetof(struct tally, used_slots));
    gauge(writer, "queue_free_slots", "Those that are unused, where the queue takes jobs.");
    sample_slots(writer, "queue", queues, offsetof(struct tally, free_slots));
    gauge(writer, "queue_longest_wait_seconds", "The age of the oldest job that is waiting.");
    ARRAY_EACH(queue, queues) {
        int64_t oldest = (*queue)->oldest_waiting;
        sample(writer, LABELS("queue", (*queue)->name),
               oldest ? fmax(seconds(watch->snapshot.time - oldest), 0) : 0);
    }
}

static void write_users(struct writer *writer, const struct tallies *users)
{
    gauge(writer, "user_tasks", "Tasks by owner and state.");
    sample_tasks(writer, "user", users);
    gauge(writer, "user_used_slots", "The slots that a user's tasks hold.");
    sample_slots(writer, "user", users, offsetof(struct tally, used_slots));
}

static void sample_resource(const struct writer *writer, const struct tallies *hosts,
                            const char *resource)
{
    ARRAY_EACH(host, hosts) {
        const struct offer_row *offer = offers_find(&(*host)->host->offers, resource);
        if (offer)
            sample(writer, LABELS("host", (*host)->name), offer->number);
    }
}

static void write_hosts(struct writer *writer, const struct tallies *hosts)
{
    gauge(writer, "host_state", "1 for the state that a host is in, and 0 for the others.");
    ARRAY_EACH(host, hosts)
        for (size_t state = 0; state < HOST_STATE_COUNT; state++)
            sample(writer, LABELS("host", (*host)->name, "state", host_state_names[state]),
                   (*host)->state == state);
    gauge(writer, "host_slots", "The slots of all queues on a host.");
    sample_slots(writer, "host", hosts, offsetof(struct tally, slots));
    gauge(writer, "host_used_slots", "Those that tasks hold.");
    sample_slots(writer, "host", hosts, offsetof(struct tally, used_slots));
    gauge(writer, "host_load", "A host's load average, for each processor.");
    sample_resource(writer, hosts, "np_load_avg");
    gauge(writer, "host_memory_bytes", "A host's memory.");
    sample_resource(writer, hosts, "mem_total");
    gauge(writer, "host_used_memory_bytes", "That which is in use.");
    sample_resource(writer, hosts, "mem_used");
}

static void write_shares(struct writer *writer, const struct share_rows *nodes)
{
    gauge(writer, "share_target_ratio",
          "The part of the usage that a node's shares entitle it to.");
    ARRAY_EACH(node, nodes)
        sample(writer, LABELS("policy", node->policy, "scope", node->scope, "node", node->path),
               node->target);
    gauge(writer, "share_actual_ratio", "The part that it has had.");
    ARRAY_EACH(node, nodes)
        sample(writer, LABELS("policy", node->policy, "scope", node->scope, "node", node->path),
               node->actual);
}

static const char *member_text(const json_t *object, const char *name)
{
    return text_or(json_string_value(json_object_get(object, name)), "");
}

static void write_licenses(struct writer *writer, const json_t *licenses)
{
    static const char *const kinds[] = { "total",    "used_inside", "used_outside",
                                         "promised", "waiting",     "free" };
    gauge(writer, "license_seats", "A licence's seats, as in drover license status.");
    for (size_t i = 0; i < json_array_size(licenses); i++) {
        const json_t *license = json_array_get(licenses, i);
        for (size_t kind = 0; kind < LENGTH_OF(kinds); kind++) {
            const json_t *seats = json_object_get(license, kinds[kind]);
            if (json_is_number(seats))
                sample(writer, LABELS("license", member_text(license, "name"), "kind", kinds[kind]),
                       json_number_value(seats));
        }
    }
    gauge(writer, "license_state", "1, with the state that a licence is in.");
    for (size_t i = 0; i < json_array_size(licenses); i++) {
        const json_t *license = json_array_get(licenses, i);
        sample(
            writer,
            LABELS("license", member_text(license, "name"), "state", member_text(license, "state")),
            1);
    }
}

void metrics_write(const struct watch *watch, int64_t inquiries, struct buffer *out)
{
    struct writer writer = { .out = out };
    write_server(&writer, watch, inquiries);
    /* A gap in a graph is truer than the last value drawn on. */
    if (watch->fault)
        return;
    write_cluster(&writer, watch);
    write_queues(&writer, watch);
    write_users(&writer, &watch->census.users);
    write_hosts(&writer, &watch->census.hosts);
    write_shares(&writer, &watch->snapshot.shares);
    write_licenses(&writer, watch->snapshot.licenses);
}
