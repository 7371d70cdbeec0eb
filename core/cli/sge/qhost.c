/* qhost: lists hosts, with their queues and jobs. */
#include <inttypes.h>
#include <string.h>

#include "base/clock.h"
#include "cli/flags.h"
#include "cli/json.h"
#include "cli/qstat/qstat.h"
#include "cli/xml.h"
#include "libdrover/option_values.h"
#include "model/cluster.h"
#include "model/pattern.h"

enum {
    FLAG_OFFERS,
    FLAG_H,
    FLAG_J,
    FLAG_L,
    FLAG_NCB,
    FLAG_Q,
    FLAG_SELECT,
    FLAG_U,
    FLAG_XML,
    FLAG_JSON
};

static const struct flag flags[] = {
    [FLAG_OFFERS] = { "-F", "[NAME,...]", "add the hosts' resources" },
    [FLAG_H] = { "-h", "HOST,...", "only these hosts" },
    [FLAG_J] = { "-j", NULL, "add the jobs on each host" },
    [FLAG_L] = { "-l", "NAME=VALUE,...", "only hosts that offer these resources" },
    [FLAG_NCB] = { "-ncb", NULL, "leave out sockets, cores and threads" },
    [FLAG_Q] = { "-q", NULL, "add the queues on each host" },
    [FLAG_SELECT] = { "-select", "EXPRESSION", "only hosts where this is true" },
    [FLAG_U] = { "-u", "USER,...", "as -j, for these users only" },
    [FLAG_XML] = { "-xml", NULL, "print XML" },
    [FLAG_JSON] = { "--json", NULL, "print JSON" },
};

enum style {
    AS_GIVEN,
    AS_TOPOLOGY,
    AS_LOAD,
    AS_MEMORY
};

static const struct column {
    const char *heading;
    int width; /* negative for one that is aligned to the left */
    const char *resource;
    const char *xml_name;
    enum style style;
} columns[] = {
    { "ARCH", -12, "arch", "arch_string", AS_GIVEN },
    { "NCPU", 4, "num_proc", "num_proc", AS_GIVEN },
    { "NSOC", 4, "m_socket", "m_socket", AS_TOPOLOGY },
    { "NCOR", 4, "m_core", "m_core", AS_TOPOLOGY },
    { "NTHR", 4, "m_thread", "m_thread", AS_TOPOLOGY },
    { "LOAD", 5, "load_avg", "load_avg", AS_LOAD },
    { "MEMTOT", 7, "mem_total", "mem_total", AS_MEMORY },
    { "MEMUSE", 7, "mem_used", "mem_used", AS_MEMORY },
    { "SWAPTO", 7, "swap_total", "swap_total", AS_MEMORY },
    { "SWAPUS", 7, "swap_used", "swap_used", AS_MEMORY },
};

enum {
    HOST_WIDTH = 23,
    JOB_NAME_WIDTH = 10,
    USER_WIDTH = 12,
    QUEUE_WIDTH = 10
};

struct view {
    enum output_format format;
    struct queue_filter filter;
    struct texts names;
    struct texts wanted_offers;
    struct job_query job_query;
    bool offers;
    bool jobs;
    bool queues;
    bool no_topology;

    struct host_rows host_rows;
    struct queue_rows queue_rows;
    struct task_rows task_rows;
};

static int take(void *context, int which, const char *argument, struct drover_error *err)
{
    struct view *view = context;
    view->offers |= which == FLAG_OFFERS;
    view->jobs |= which == FLAG_J || which == FLAG_U;
    view->queues |= which == FLAG_Q;
    view->no_topology |= which == FLAG_NCB;
    if (which == FLAG_XML || which == FLAG_JSON)
        return choose_format(&view->format, which == FLAG_XML ? FORMAT_XML : FORMAT_JSON, err);
    if (which == FLAG_H || which == FLAG_U)
        flags_add_list(which == FLAG_H ? &view->names : &view->job_query.selection.users, argument);
    if (which == FLAG_OFFERS && argument)
        flags_add_list(&view->wanted_offers, argument);
    if (which == FLAG_SELECT)
        texts_add(&view->filter.request.select, argument);
    if (which == FLAG_L)
        return resources_parse_list(argument, &view->filter.request.hard, err);
    return which == FLAG_OPERAND ? flags_refuse_operand(argument, err) : 0;
}

static bool shows(const struct view *view, const struct column *column)
{
    return column->style != AS_TOPOLOGY || !view->no_topology;
}

static struct label cell(const struct host_row *host, const struct column *column)
{
    const struct offer_row *offer = offers_find(&host->offers, column->resource);
    if (!offer)
        return label_format("-");
    if (column->style == AS_MEMORY)
        return format_memory(offer->number, 1);
    return column->style == AS_LOAD ? label_format("%.2f", offer->number)
                                    : label_format("%s", offer->text);
}

/* As task_next_share, for those on one host. */
static bool next_share_on(const struct task_row *task, const struct host_row *host,
                          size_t *position, struct task_share *share)
{
    while ((task->flags & TASK_RUNNING) && task_next_share(task, position, share))
        if (text_equal(share->row.host, host->name))
            return true;
    return false;
}

static void print_task(const struct task_share *share, bool with_queue)
{
    const struct task_row *task = &share->row;
    struct buffer line = { 0 };
    buffer_printf(&line, "   %7" PRId64 " %7.5f ", task->job, task->rating.score);
    add_cell(&line, task->name, JOB_NAME_WIDTH, true);
    add_cell(&line, task->owner, USER_WIDTH, true);
    buffer_printf(&line, "%-5s %s ", task->state,
                  clock_format(task->start_time, TIME_LISTING).text);
    int indent = (int)cell_width(line.data);
    char *instance = xformat("%s@%s", task->queue, task->host);
    struct label number =
        task->array ? task_range_format_short(&task->tasks) : label_format("       ");
    for (int64_t slot = 0; slot < task->slots; slot++) {
        if (slot > 0)
            buffer_printf(&line, "%*s", indent, "");
        if (with_queue)
            add_cell(&line, instance, QUEUE_WIDTH, true);
        buffer_printf(&line, "%-6s %s", task_share_role(share, slot), number.text);
        put_line(&line);
    }
    buffer_clear(&line);
    free(instance);
}

static void print_job_heading(void)
{
    say("   job-ID  prior   name       user         state submit/start at     queue      "
        "master ja-task-ID ");
    say("   "
        "----------------------------------------------------------------------------------"
        "------------");
}

static void print_jobs(const struct view *view, const struct host_row *host)
{
    bool has_heading = false;
    struct task_share share;
    ARRAY_EACH(task, &view->task_rows) {
        for (size_t position = 0; next_share_on(task, host, &position, &share);) {
            if (!has_heading)
                print_job_heading();
            has_heading = true;
            print_task(&share, true);
        }
    }
}

/* Unlike qstat, Grid Engine's qhost gives whole numbers six decimals. */
static char *format_offer(const struct offer_row *offer)
{
    bool is_whole = offer->numeric && !offer->text[strspn(offer->text, "-0123456789")];
    return xformat("%s%s", offer->text, is_whole ? ".000000" : "");
}

static void print_offers(const struct view *view, const struct host_row *host)
{
    const char *lead = view->wanted_offers.count ? "    Host Resource(s):   " : "";
    ARRAY_EACH(offer, &host->offers) {
        if (!offer_is_wanted(offer, &view->wanted_offers))
            continue;
        char *value = format_offer(offer);
        say("%s   %s:%s=%s", lead, offer->source, offer->name, value);
        free(value);
        lead = "";
    }
}

static void print_text(const struct view *view, const struct host_row *host)
{
    struct buffer line = { 0 };
    buffer_printf(&line, "%-*s", HOST_WIDTH, host->name);
    for (size_t i = 0; i < LENGTH_OF(columns); i++)
        if (shows(view, &columns[i]))
            buffer_printf(&line, " %*s", columns[i].width, cell(host, &columns[i]).text);
    say("%s", line.data);
    buffer_clear(&line);
    if (view->offers)
        print_offers(view, host);
    ARRAY_EACH(queue, &view->queue_rows) {
        say("   %-20s %-5s %-13s %s", queue->queue, queue->type, queue_slots_label(queue).text,
            queue_state_letters(queue->flags).text);
        struct task_share share;
        ARRAY_EACH(task, &view->task_rows)
            if (task_is_in(task, queue, &share))
                print_task(&share, false);
    }
    if (!view->queues)
        print_jobs(view, host);
}

static void print_heading(const struct view *view)
{
    struct buffer line = { 0 };
    buffer_printf(&line, "%-*s", HOST_WIDTH, "HOSTNAME");
    for (size_t i = 0; i < LENGTH_OF(columns); i++)
        if (shows(view, &columns[i]))
            buffer_printf(&line, " %*s", columns[i].width, columns[i].heading);
    size_t length = line.size;
    put_line(&line);
    put_rule('-', length);
}

/* Prints <ELEMENT name=NAME> with an <ELEMENTvalue KEY=NAME> for each pair of name and value. */
static void print_xml_values(const char *element, const char *key, const char *name,
                             const char *const values[][2], size_t count)
{
    xml_open(element, "name", name, NULL);
    for (size_t i = 0; i < count; i++)
        if (values[i][1])
            xml_leaf(label_format("%svalue", element).text, values[i][1], key, name, "name",
                     values[i][0], NULL);
    xml_close(element);
}

static void print_xml_queue(const struct queue_row *queue)
{
    struct label used = label_format("%" PRId64, queue->used);
    struct label reserved = label_format("%" PRId64, queue->reserved);
    struct label slots = label_format("%" PRId64, queue->slots);
    struct label state = queue_state_letters(queue->flags);
    const char *const values[][2] = { { "qtype_string", queue->type },
                                      { "slots_used", used.text },
                                      { "slots", slots.text },
                                      { "slots_resv", reserved.text },
                                      { "state_string", state.text } };
    print_xml_values("queue", "qname", queue->queue, values, LENGTH_OF(values));
}

static void print_xml_task(const struct task_share *share, bool with_queue)
{
    const struct task_row *task = &share->row;
    struct label priority = label_format("'%f'", task->rating.score);
    struct label start = label_format("%" PRId64, task->start_time / MS_PER_SECOND);
    struct label number = task_range_format_short(&task->tasks);
    char *instance = xformat("%s@%s", task->queue, task->host);
    for (int64_t slot = 0; slot < task->slots; slot++) {
        const char *const values[][2] = {
            { "priority", priority.text },
            { "qinstance_name", instance },
            { "job_name", task->name },
            { "job_owner", task->owner },
            { "job_state", task->state },
            { "start_time", start.text },
            { "queue_name", with_queue ? instance : NULL },
            { "pe_master", task_share_role(share, slot) },
            { "taskid", task->array ? number.text : NULL },
        };
        print_xml_values("job", "jobid", label_format("%" PRId64, task->job).text, values,
                         LENGTH_OF(values));
    }
    free(instance);
}

static void print_xml(const struct view *view, const struct host_row *host)
{
    xml_open("host", "name", host->name, NULL);
    for (size_t i = 0; i < LENGTH_OF(columns); i++)
        if (shows(view, &columns[i]))
            xml_leaf("hostvalue", cell(host, &columns[i]).text, "name", columns[i].xml_name, NULL);
    ARRAY_EACH(offer, &host->offers) {
        char *value = format_offer(offer);
        if (view->offers && offer_is_wanted(offer, &view->wanted_offers))
            xml_leaf("resourcevalue", value, "name", offer->name, "dominance", offer->source, NULL);
        free(value);
    }
    struct task_share share;
    ARRAY_EACH(queue, &view->queue_rows) {
        print_xml_queue(queue);
        ARRAY_EACH(task, &view->task_rows)
            if (task_is_in(task, queue, &share))
                print_xml_task(&share, false);
    }
    ARRAY_EACH(task, &view->task_rows)
        for (size_t position = 0; !view->queues && next_share_on(task, host, &position, &share);)
            print_xml_task(&share, true);
    xml_close("host");
}

static json_t *json_from_host(const struct view *view, const struct host_row *host)
{
    json_t *queues = view->queues ? json_array() : NULL;
    json_t *tasks = view->jobs ? json_array() : NULL;
    ARRAY_EACH(queue, &view->queue_rows)
        json_array_append_new(queues, json_from_queue(queue, &view->wanted_offers));
    struct task_share share;
    ARRAY_EACH(task, &view->task_rows)
        if (next_share_on(task, host, &(size_t){ 0 }, &share))
            json_array_append_new(tasks, json_from_record(&task_row_schema, task));
    return json_pack("{so sb so so* so*}", "host", json_from_text(host->name), "up", host->up,
                     "resources", json_from_offers(&host->offers, &view->wanted_offers), "queues",
                     queues, "tasks", tasks);
}

static bool is_named(const struct texts *patterns, const char *host)
{
    ARRAY_EACH(pattern, patterns)
        if (pattern_matches(*pattern, host, IGNORE_CASE))
            return true;
    return false;
}

static bool is_filtered(const struct view *view)
{
    return view->filter.request.hard.count || view->filter.request.select.count;
}

static bool is_shown(const struct view *view, const struct host_row *host)
{
    if (host != view->host_rows.items)
        return !view->names.count || is_named(&view->names, host->name);
    /* That is the global one. */
    return texts_contain(&view->names, host->name) ||
           (view->format != FORMAT_JSON && !view->filter.request.hard.count);
}

struct row_indexes {
    struct by_host queues;
    struct by_host tasks;
};

static struct row_indexes index_rows(const struct view *view)
{
    struct row_indexes indexes = { 0 };
    for (size_t i = 0; i < view->queue_rows.count; i++)
        by_host_add(&indexes.queues, view->queue_rows.items[i].host, i);
    for (size_t i = 0; i < view->task_rows.count; i++)
        by_host_add_task(&indexes.tasks, &view->task_rows.items[i], i);
    return indexes;
}

/* The printers get a view that borrows only this host's rows. */
static void print_host(const struct view *view, const struct row_indexes *indexes,
                       const struct host_row *host, struct json_list *list)
{
    const struct integers *queues = by_host_get(&indexes->queues, host->name);
    const struct integers *tasks = by_host_get(&indexes->tasks, host->name);
    struct view own = *view;
    own.queue_rows = (struct queue_rows){ 0 };
    own.task_rows = (struct task_rows){ 0 };
    ARRAY_EACH(position, queues)
        *ARRAY_PUSH(&own.queue_rows) = view->queue_rows.items[*position];
    ARRAY_EACH(position, tasks)
        *ARRAY_PUSH(&own.task_rows) = view->task_rows.items[*position];
    if (view->format == FORMAT_JSON)
        json_list_add(list, json_from_host(&own, host));
    else
        (view->format == FORMAT_XML ? print_xml : print_text)(&own, host);
    ARRAY_CLEAR(&own.queue_rows);
    ARRAY_CLEAR(&own.task_rows);
}

static void print(const struct view *view)
{
    struct row_indexes indexes = index_rows(view);
    struct json_list list = { 0 };
    bool has_heading = false;
    if (view->format == FORMAT_XML) {
        xml_use_apostrophes();
        xml_begin("qhost");
    }
    ARRAY_EACH(host, &view->host_rows) {
        if (!is_shown(view, host))
            continue;
        if (view->format == FORMAT_TEXT && !has_heading)
            print_heading(view);
        has_heading = true;
        print_host(view, &indexes, host, &list);
    }
    by_host_clear(&indexes.queues);
    by_host_clear(&indexes.tasks);
    if (view->format == FORMAT_XML)
        xml_close("qhost");
    else if (view->format == FORMAT_JSON)
        json_list_end(&list);
}

static int check_names(const struct view *view, struct drover_error *err)
{
    ARRAY_EACH(name, &view->names) {
        bool known = is_filtered(view);
        ARRAY_EACH(host, &view->host_rows)
            known = known || pattern_matches(*name, host->name, IGNORE_CASE);
        if (!known)
            return NOT_FOUND(err, "there is no host \"%s\"", *name);
    }
    return 0;
}

static int fetch(struct drover_client *client, struct view *view, struct drover_error *err)
{
    if (view->job_query.selection.users.count == 0)
        texts_add(&view->job_query.selection.users, "*");
    if (offers_choose(client, &view->wanted_offers, err) < 0 ||
        client_call(client, MESSAGE_LIST_HOSTS, &view->filter.request, MESSAGE_HOST_ROW,
                    &view->host_rows, err) < 0 ||
        (view->queues && queues_fetch(client, &view->filter, &view->queue_rows, err) < 0) ||
        (view->jobs && client_call(client, MESSAGE_LIST_JOBS, &view->job_query, MESSAGE_TASK_ROW,
                                   &view->task_rows, err) < 0))
        return -1;
    ARRAY_EACH(task, &view->task_rows)
        text_replace(&task->state, task_state_letters(task->flags).text);
    return check_names(view, err);
}

int qhost_main(struct drover_client *client, char **words)
{
    static const struct syntax syntax = { "qhost [OPTION...]",
                                          "Lists hosts with their size and load.\n", FLAGS(flags),
                                          .take = take };
    struct view view = { 0 };
    struct drover_error err;
    int status = flags_parse(&syntax, words, &view);
    if (status == FLAGS_PROCEED && fetch(client, &view, &err) < 0)
        status = complain(&err, EXIT_FAILURE);
    if (status == FLAGS_PROCEED) {
        print(&view);
        status = EXIT_SUCCESS;
    }
    queue_filter_clear(&view.filter);
    texts_clear(&view.names);
    texts_clear(&view.wanted_offers);
    record_clear(&job_query_schema, &view.job_query);
    records_clear(&host_row_schema, &view.host_rows);
    records_clear(&queue_row_schema, &view.queue_rows);
    records_clear(&task_row_schema, &view.task_rows);
    return status;
}
