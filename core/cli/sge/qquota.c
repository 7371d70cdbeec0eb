/* qquota: shows how much of each resource quota is in use. */
#include "cli/flags.h"
#include "cli/json.h"
#include "cli/xml.h"

enum {
    RULE_WIDTH = 18,
    LIMIT_WIDTH = 20,
    PAGE_WIDTH = 80
};

enum {
    FLAG_H,
    FLAG_L,
    FLAG_P,
    FLAG_PE,
    FLAG_Q,
    FLAG_U,
    FLAG_XML,
    FLAG_JSON
};

static const struct flag flags[] = {
    [FLAG_H] = { "-h", "HOST,...", "only what applies on these hosts or @groups" },
    [FLAG_L] = { "-l", "RESOURCE,...", "only the limits on these resources" },
    [FLAG_P] = { "-P", "PROJECT,...", "only what applies to these projects" },
    [FLAG_PE] = { "-pe", "NAME,...", "only what applies in these parallel environments" },
    [FLAG_Q] = { "-q", "QUEUE,...", "only what applies in these queues" },
    [FLAG_U] = { "-u", "USER,...", "what applies to these users, and not to you; '*' for all" },
    [FLAG_XML] = { "-xml", NULL, "print XML" },
    [FLAG_JSON] = { "--json", NULL, "print JSON" },
};

struct choice {
    struct quota_query query;
    void (*print)(const struct quota_rows *rows);
};

static void print_row(const struct quota_row *row)
{
    char *rule = xformat("%s/%s", row->set, row->rule);
    char *limit = xformat("%s=%s%s%s", row->resource, text_or(row->used, ""), row->used ? "/" : "",
                          row->limit);
    struct buffer line = { 0 };
    add_cell(&line, rule, RULE_WIDTH, false);
    add_cell(&line, limit, LIMIT_WIDTH, false);
    ARRAY_EACH(filter, &row->filters) {
        buffer_printf(&line, "%s%s ", filter == row->filters.items ? "" : " ", filter->name);
        text_add_printable(&line, filter->value);
    }
    if (row->filters.count == 0)
        buffer_add_char(&line, '-');
    put_line(&line);
    buffer_clear(&line);
    free(rule);
    free(limit);
}

static void print_text(const struct quota_rows *rows)
{
    say("resource quota rule limit                filter");
    put_rule('-', PAGE_WIDTH);
    ARRAY_EACH(row, rows)
        print_row(row);
}

/* As <users>a</users>, and <xusers>b</xusers> for "!b". */
static void print_xml_filter(const struct setting *filter)
{
    struct texts items = { 0 };
    texts_split(&items, filter->value, ",");
    ARRAY_EACH(item, &items) {
        bool excludes = **item == '!';
        xml_text(label_format("%s%s", excludes ? "x" : "", filter->name).text, *item + excludes);
    }
    texts_clear(&items);
}

static void print_xml(const struct quota_rows *rows)
{
    xml_begin("qquota_result");
    ARRAY_EACH(row, rows) {
        char *name = xformat("%s/%s", row->set, row->rule);
        xml_open("qquota_rule", "name", name, NULL);
        ARRAY_EACH(filter, &row->filters)
            print_xml_filter(filter);
        xml_leaf("limit", "", "resource", row->resource, "limit", row->limit,
                 row->used ? "value" : NULL, row->used, NULL);
        xml_close("qquota_rule");
        free(name);
    }
    xml_close("qquota_result");
}

static void print_json(const struct quota_rows *rows)
{
    struct json_list list = { 0 };
    ARRAY_EACH(row, rows) {
        json_t *object = json_from_record(&quota_row_schema, row);
        json_set(object, "filters", json_from_settings(&row->filters));
        json_list_add(&list, object);
    }
    json_list_end(&list);
}

static int take(void *context, int which, const char *argument, struct drover_error *err)
{
    struct choice *choice = context;
    struct quota_query *query = &choice->query;
    struct texts *const lists[] = {
        [FLAG_H] = &query->hosts, [FLAG_L] = &query->resources, [FLAG_P] = &query->projects,
        [FLAG_PE] = &query->pes,  [FLAG_Q] = &query->queues,    [FLAG_U] = &query->users,
    };
    if (which == FLAG_OPERAND)
        return flags_refuse_operand(argument, err);
    if (which == FLAG_XML || which == FLAG_JSON)
        choice->print = which == FLAG_XML ? print_xml : print_json;
    else
        flags_add_list(lists[which], argument);
    return 0;
}

static int list(struct drover_client *client, const struct choice *choice)
{
    struct quota_rows rows = { 0 };
    struct drover_error err;
    int status =
        client_call(client, MESSAGE_LIST_QUOTAS, &choice->query, MESSAGE_QUOTA_ROW, &rows, &err);
    if (status == 0)
        choice->print(&rows);
    records_clear(&quota_row_schema, &rows);
    return status < 0 ? complain(&err, EXIT_FAILURE) : EXIT_SUCCESS;
}

int qquota_main(struct drover_client *client, char **words)
{
    static const struct syntax syntax = {
        "qquota [OPTION...]",
        "Shows use against limit for the resource quotas that are in use. Names may be patterns.\n",
        FLAGS(flags), .take = take
    };
    struct choice choice = { .print = print_text };
    int status = flags_parse(&syntax, words, &choice);
    if (status == FLAGS_PROCEED)
        status = list(client, &choice);
    record_clear(&quota_query_schema, &choice.query);
    return status;
}
