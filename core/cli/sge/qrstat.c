/* qrstat: shows advance reservations. */
#include <inttypes.h>

#include "base/clock.h"
#include "cli/flags.h"
#include "cli/reservations.h"
#include "cli/xml.h"

enum {
    NAME_WIDTH = 10,
    OWNER_WIDTH = 12,
    TABLE_RULE = 90,
    DETAIL_RULE = 80
};

enum {
    FLAG_DETAILS,
    FLAG_USERS,
    FLAG_XML,
    FLAG_JSON
};

static const struct flag flags[] = {
    [FLAG_DETAILS] = { "-ar", "ID|NAME,...", "show all about these reservations" },
    [FLAG_USERS] = { "-u", "USER,...", "these users' reservations; \"*\" for everyone's" },
    [FLAG_XML] = { "-xml", NULL, "print XML" },
    [FLAG_JSON] = { "--json", NULL, "print JSON" },
};

struct options {
    struct reservation_query query;
    bool xml;
    bool json;
};

static int take(void *context, int which, const char *argument, struct drover_error *err)
{
    struct options *options = context;
    options->xml |= which == FLAG_XML;
    options->json |= which == FLAG_JSON;
    if (which == FLAG_DETAILS)
        return reservation_add_targets(&options->query.targets, argument, err);
    if (which == FLAG_USERS)
        return reservation_add_targets(&options->query.users, argument, err);
    if (options->xml && options->json)
        return INVALID(err, "choose one of -xml and --json");
    return which == FLAG_OPERAND ? flags_refuse_operand(argument, err) : 0;
}

static void print_table(const struct reservation_reports *reports)
{
    if (reports->count == 0)
        return;
    say("ar-id   name       owner        state start at             end at               duration");
    put_rule('-', TABLE_RULE);
    ARRAY_EACH(report, reports) {
        const struct reservation_record *record = &report->record;
        struct buffer line = { 0 };
        buffer_printf(&line, "%7" PRId64 " ", record->id);
        add_cell(&line, text_or(record->name, ""), NAME_WIDTH, true);
        add_cell(&line, text_or(record->owner.name, ""), OWNER_WIDTH, true);
        buffer_printf(&line, "%-5s %s  %s  %s", reservation_state_letter(record),
                      clock_format(record->start_time, TIME_LISTING).text,
                      clock_format(record->end_time, TIME_LISTING).text,
                      reservation_duration(record).text);
        put_line(&line);
    }
}

/* Text and XML have the same plain fields, under the same names. */
typedef void field_printer(const char *name, const char *value);

static void print_fields(const struct reservation_record *record, field_printer *print,
                         enum time_style style, bool in_detail)
{
    print("id", label_format("%" PRId64, record->id).text);
    print("name", text_or(record->name, ""));
    print("owner", text_or(record->owner.name, ""));
    print("state", reservation_state_letter(record));
    print("start_time", clock_format(record->start_time, style).text);
    print("end_time", clock_format(record->end_time, style).text);
    print("duration", reservation_duration(record).text);
    if (!in_detail)
        return;
    print("submission_time", clock_format(record->submit_time, style).text);
    print("group", text_or(record->owner.group, ""));
    print("account", text_or(record->account, DEFAULT_ACCOUNT));
}

static void show(const char *name, const char *value)
{
    say("%-30s %s", name, value);
}

/* Frees the value, and leaves out an empty one. */
static void show_list(const char *name, char *value)
{
    if (*value)
        show(name, value);
    free(value);
}

static void print_details(const struct reservation_record *record)
{
    put_rule('-', DETAIL_RULE);
    print_fields(record, show, TIME_LISTING, true);
    show_list("resource_list", settings_format(&record->request.hard));
    struct texts grants = { 0 };
    ARRAY_EACH(grant, &record->allocation.grants)
        texts_adopt(&grants, xformat("%s@%s=%" PRId64, grant->queue, grant->host, grant->slots));
    show_list("granted_slots_list", texts_join(&grants, ","));
    texts_clear(&grants);
    if (record->allocation.pe)
        show_list("granted_parallel_environment",
                  xformat("%s slots %s", record->allocation.pe,
                          request_format_slots(&record->request).text));
    show_list("acl_list", texts_join(&record->users, ","));
}

static void print_xml_allocation(const struct reservation_record *record)
{
    xml_open("granted_slots_list", NULL);
    ARRAY_EACH(grant, &record->allocation.grants) {
        char *instance = xformat("%s@%s", grant->queue, grant->host);
        xml_leaf("granted_slots", "", "queue_instance", instance, "slots",
                 label_format("%" PRId64, grant->slots).text, NULL);
        free(instance);
    }
    xml_close("granted_slots_list");
    if (!record->allocation.pe)
        return;
    xml_open("granted_parallel_environment", NULL);
    xml_text("parallel_environment", record->allocation.pe);
    xml_text("slots", request_format_slots(&record->request).text);
    xml_close("granted_parallel_environment");
}

static void print_xml_lists(const struct reservation_record *record)
{
    if (record->request.hard.count) {
        xml_open("resource_list", NULL);
        ARRAY_EACH(item, &record->request.hard)
            xml_leaf("resource", "", "name", item->name, "type", text_or(item->value, ""), NULL);
        xml_close("resource_list");
    }
    print_xml_allocation(record);
    if (record->users.count) {
        xml_open("acl_list", NULL);
        ARRAY_EACH(user, &record->users)
            xml_leaf("acl", "", "user", *user, NULL);
        xml_close("acl_list");
    }
}

static void print_xml(const struct reservation_reports *reports, bool in_detail)
{
    xml_begin("qrstat");
    ARRAY_EACH(report, reports) {
        xml_open("ar_summary", NULL);
        print_fields(&report->record, xml_text, TIME_ISO, in_detail);
        if (in_detail)
            print_xml_lists(&report->record);
        xml_close("ar_summary");
    }
    xml_close("qrstat");
}

static int list(struct drover_client *client, const struct options *options)
{
    struct reservation_reports reports = { 0 };
    struct drover_error err;
    bool in_detail = options->query.targets.count > 0;
    int status = EXIT_SUCCESS;
    if (client_call(client, MESSAGE_LIST_RESERVATIONS, &options->query, MESSAGE_RESERVATION,
                    &reports, &err) < 0)
        status = complain(&err, EXIT_FAILURE);
    else if (options->json)
        reservations_print_json(&reports);
    else if (options->xml)
        print_xml(&reports, in_detail);
    else if (!in_detail)
        print_table(&reports);
    else
        ARRAY_EACH(report, &reports)
            print_details(&report->record);
    records_clear(&reservation_report_schema, &reports);
    return status;
}

int qrstat_main(struct drover_client *client, char **words)
{
    static const struct syntax syntax = { "qrstat [OPTION...]",
                                          "Lists your advance reservations.\n", FLAGS(flags),
                                          .take = take };
    struct options options = { 0 };
    int status = flags_parse(&syntax, words, &options);
    if (status == FLAGS_PROCEED)
        status = list(client, &options);
    record_clear(&reservation_query_schema, &options.query);
    return status;
}
