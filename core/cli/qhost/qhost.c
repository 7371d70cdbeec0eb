/* qhost: lists hosts, with their queues and jobs. */
#include "cli/qhost/qhost.h"
#include "cli/flags.h"
#include "cli/json.h"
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

static int take(void *context, int which, const char *argument, struct drover_error *err)
{
    struct qhost_view *view = context;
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

static json_t *json_from_host(const struct qhost_view *view, const struct host_row *host)
{
    json_t *queues = view->queues ? json_array() : NULL;
    json_t *tasks = view->jobs ? json_array() : NULL;
    ARRAY_EACH(queue, &view->queue_rows)
        json_array_append_new(queues, json_from_queue(queue, &view->wanted_offers));
    struct task_share share;
    ARRAY_EACH(task, &view->task_rows)
        if (qhost_next_share(task, host, &(size_t){ 0 }, &share))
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

static bool is_filtered(const struct qhost_view *view)
{
    return view->filter.request.hard.count || view->filter.request.select.count;
}

static bool is_shown(const struct qhost_view *view, const struct host_row *host)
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

static struct row_indexes index_rows(const struct qhost_view *view)
{
    struct row_indexes indexes = { 0 };
    for (size_t i = 0; i < view->queue_rows.count; i++)
        by_host_add(&indexes.queues, view->queue_rows.items[i].host, i);
    for (size_t i = 0; i < view->task_rows.count; i++)
        by_host_add_task(&indexes.tasks, &view->task_rows.items[i], i);
    return indexes;
}

/* The printers get a view that borrows only this host's rows. */
static void print_host(const struct qhost_view *view, const struct row_indexes *indexes,
                       const struct host_row *host, struct json_list *list)
{
    const struct integers *queues = by_host_get(&indexes->queues, host->name);
    const struct integers *tasks = by_host_get(&indexes->tasks, host->name);
    struct qhost_view own = *view;
    own.queue_rows = (struct queue_rows){ 0 };
    own.task_rows = (struct task_rows){ 0 };
    ARRAY_EACH(position, queues)
        *ARRAY_PUSH(&own.queue_rows) = view->queue_rows.items[*position];
    ARRAY_EACH(position, tasks)
        *ARRAY_PUSH(&own.task_rows) = view->task_rows.items[*position];
    if (view->format == FORMAT_JSON)
        json_list_add(list, json_from_host(&own, host));
    else
        (view->format == FORMAT_XML ? qhost_print_xml : qhost_print_text)(&own, host);
    ARRAY_CLEAR(&own.queue_rows);
    ARRAY_CLEAR(&own.task_rows);
}

static void print(const struct qhost_view *view)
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
            qhost_print_heading(view);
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

static int check_names(const struct qhost_view *view, struct drover_error *err)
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

static int fetch(struct drover_client *client, struct qhost_view *view, struct drover_error *err)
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
    struct qhost_view view = { 0 };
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
