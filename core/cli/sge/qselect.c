/* qselect: lists queue instances. */
#include "cli/flags.h"
#include "cli/json.h"
#include "cli/queues.h"
#include "libdrover/option_values.h"

enum {
    FLAG_L,
    FLAG_PE,
    FLAG_Q,
    FLAG_QS,
    FLAG_SELECT,
    FLAG_U,
    FLAG_JSON
};

static const struct flag flags[] = {
    [FLAG_L] = { "-l", "NAME=VALUE,...", "only those that offer these resources" },
    [FLAG_PE] = { "-pe", "NAME,...", "only those that offer one of these parallel environments" },
    [FLAG_Q] = { "-q", "QUEUE[@HOST],...", "only these" },
    [FLAG_QS] = { "-qs", "a|d|s|u|E", "only those in one of these states" },
    [FLAG_SELECT] = { "-select", "EXPRESSION", "only those where this is true" },
    [FLAG_U] = { "-U", "USER,...", "only those that one of these users may use" },
    [FLAG_JSON] = { "--json", NULL, "print JSON" },
};

struct choice {
    struct queue_filter filter;
    bool json;
};

static int take(void *context, int which, const char *argument, struct drover_error *err)
{
    struct choice *choice = context;
    switch (which) {
    case FLAG_OPERAND:
        return flags_refuse_operand(argument, err);
    case FLAG_L:
        return resources_parse_list(argument, &choice->filter.request.hard, err);
    case FLAG_PE:
        return queue_filter_pe(&choice->filter, argument);
    case FLAG_Q:
        flags_add_list(&choice->filter.request.hard_queues, argument);
        return 0;
    case FLAG_QS:
        return queue_filter_states(&choice->filter, argument, err);
    case FLAG_SELECT:
        texts_add(&choice->filter.request.select, argument);
        return 0;
    case FLAG_U:
        flags_add_list(&choice->filter.request.users, argument);
        return 0;
    default:
        choice->json = choice->json || which == FLAG_JSON;
        return 0;
    }
}

static int list(struct drover_client *client, const struct choice *choice)
{
    struct queue_rows rows = { 0 };
    struct drover_error err;
    struct texts names = { 0 };
    bool fetched = queues_fetch(client, &choice->filter, &rows, &err) == 0;
    ARRAY_EACH(row, &rows)
        texts_adopt(&names, xformat("%s@%s", row->queue, row->host));
    if (!fetched)
        complain(&err, EXIT_FAILURE);
    else
        print_names(&names, choice->json);
    int status = fetched && names.count ? EXIT_SUCCESS : EXIT_FAILURE;
    texts_clear(&names);
    records_clear(&queue_row_schema, &rows);
    return status;
}

int qselect_main(struct drover_client *client, char **words)
{
    static const struct syntax syntax = { "qselect [OPTION...]",
                                          "Lists queue instances, and fails if there are none.\n",
                                          FLAGS(flags), .take = take };
    struct choice choice = { 0 };
    int status = flags_parse(&syntax, words, &choice);
    if (status == FLAGS_PROCEED)
        status = list(client, &choice);
    queue_filter_clear(&choice.filter);
    return status;
}
