/* drover host drain, resume and log: taking hosts out of service, and the record of that. */
#include <string.h>

#include "base/clock.h"
#include "cli/drover/drover.h"
#include "cli/flags.h"
#include "cli/json.h"

enum {
    TIME_WIDTH = 19,
    HOST_WIDTH = 16,
    CHANGE_WIDTH = 7,
    ACTOR_WIDTH = 12,
};

struct wishes {
    struct drain_order order;
    bool json;
};

struct entries {
    ARRAY_MEMBERS(struct event);
};

/* Each command has one flag, and only --reason has an argument. */
static int take_word(void *context, int which, const char *argument, struct drover_error *err)
{
    struct wishes *wishes = context;
    (void)err;
    if (which == FLAG_OPERAND)
        flags_add_list(&wishes->order.hosts, argument);
    else if (argument)
        text_replace(&wishes->order.reason, argument);
    else
        wishes->json = true;
    return 0;
}

static int send_order(struct drover_client *client, const struct drain_order *order)
{
    ARRAY_OF(struct outcome) outcomes = { 0 };
    struct drover_error err;
    int status = client_call(client, MESSAGE_DRAIN_HOSTS, order, MESSAGE_OUTCOME, &outcomes, &err);
    ARRAY_EACH(outcome, &outcomes)
        say("Host %s is %s%s.", outcome->name, outcome->verdict == VERDICT_DONE ? "" : "already ",
            order->resumes ? "in service" : "drained");
    records_clear(&outcome_schema, &outcomes);
    return status < 0 ? complain(&err, EXIT_FAILURE) : EXIT_SUCCESS;
}

static int change_hosts(struct drover_client *client, const struct syntax *syntax, char **words,
                        bool resumes)
{
    struct wishes wishes = { .order.resumes = resumes };
    int status = flags_parse(syntax, words, &wishes);
    if (status == FLAGS_PROCEED)
        status = wishes.order.hosts.count ? send_order(client, &wishes.order)
                                          : flags_miss_operand(syntax);
    record_clear(&drain_order_schema, &wishes.order);
    return status;
}

static const struct flag reason_flags[] = { { "--reason", "TEXT", "why, for the host's log" } };

int drover_host_drain_main(struct drover_client *client, char **words)
{
    static const struct syntax syntax = {
        "drover host drain NAME... [--reason TEXT]",
        "Takes hosts out of service. Their jobs run on, and they get no new ones.\n",
        FLAGS(reason_flags), .take = take_word
    };
    return change_hosts(client, &syntax, words, false);
}

int drover_host_resume_main(struct drover_client *client, char **words)
{
    static const struct syntax syntax = { "drover host resume NAME... [--reason TEXT]",
                                          "Puts drained hosts back into service.\n",
                                          FLAGS(reason_flags), .take = take_word };
    return change_hosts(client, &syntax, words, true);
}

static int compare_entries(const void *a, const void *b)
{
    int64_t first = ((const struct event *)a)->seq;
    int64_t second = ((const struct event *)b)->seq;
    return (first > second) - (first < second);
}

static const char *change_of(const struct event *entry)
{
    return entry->type == EVENT_HOST_DRAINED ? "drained" : "resumed";
}

static void print_table(const struct entries *entries)
{
    if (entries->count)
        say("%-*s %-*s %-*s %-*s reason", TIME_WIDTH, "time", HOST_WIDTH, "host", CHANGE_WIDTH,
            "change", ACTOR_WIDTH, "by");
    ARRAY_EACH(entry, entries) {
        struct buffer line = { 0 };
        add_cell(&line, clock_format(entry->time, TIME_ISO).text, TIME_WIDTH, false);
        add_cell(&line, entry->host, HOST_WIDTH, false);
        add_cell(&line, change_of(entry), CHANGE_WIDTH, false);
        add_cell(&line, text_or(entry->actor, "(automatic)"), ACTOR_WIDTH, false);
        text_add_printable(&line, text_or(entry->reason, "-"));
        put_line(&line);
    }
}

static void print_json(const struct entries *entries)
{
    struct json_list list = { 0 };
    ARRAY_EACH(entry, entries)
        json_list_add(&list, json_from_record(&event_schema, entry));
    json_list_end(&list);
}

static int print_log(struct drover_client *client, const struct wishes *wishes)
{
    struct entries entries = { 0 };
    struct drover_error err;
    int status =
        client_call(client, MESSAGE_READ_HOST_LOG, &wishes->order, MESSAGE_EVENT, &entries, &err);
    ARRAY_SORT(&entries, compare_entries);
    if (status == 0)
        (wishes->json ? print_json : print_table)(&entries);
    records_clear(&event_schema, &entries);
    return status < 0 ? complain(&err, EXIT_FAILURE) : EXIT_SUCCESS;
}

int drover_host_log_main(struct drover_client *client, char **words)
{
    static const struct flag flags[] = { { "--json", NULL, "print the events as JSON" } };
    static const struct syntax syntax = { "drover host log [NAME] [--json]",
                                          "Says who has drained and resumed hosts, when and why.\n",
                                          FLAGS(flags), .take = take_word };
    struct wishes wishes = { 0 };
    int status = flags_parse(&syntax, words, &wishes);
    if (status == FLAGS_PROCEED)
        status = print_log(client, &wishes);
    record_clear(&drain_order_schema, &wishes.order);
    return status;
}
