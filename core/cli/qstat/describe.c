/* qstat -j. */
#include <inttypes.h>
#include <string.h>

#include "cli/job_detail.h"
#include "cli/json.h"
#include "cli/qstat/qstat.h"
#include "cli/xml.h"
#include "libdrover/configure.h"
#include "model/complexes.h"
#include "model/environment.h"

enum {
    RULE_LENGTH = 62
};

static struct texts find_missing(const struct selection *selection,
                                 const struct job_details *details)
{
    struct texts missing = { 0 };
    ARRAY_EACH(target, &selection->targets) {
        bool found = false;
        for (size_t i = 0; !found && i < details->count; i++)
            found = target_matches(target, details->items[i].record.id,
                                   details->items[i].record.spec.name);
        if (!found)
            texts_adopt(&missing,
                        target->job ? xformat("%" PRId64, target->job) : xstrdup(target->name));
    }
    return missing;
}

static json_t *json_from_environment(const struct job_detail *detail)
{
    if (!detail->disclosed)
        return json_null();
    struct texts environment = { 0 };
    environment_unpack(&environment, &detail->environment);
    json_t *object = json_object();
    ARRAY_EACH(entry, &environment) {
        char *equals = strchr(*entry, '=');
        *equals = '\0';
        json_set(object, *entry, json_from_text(equals + 1));
    }
    texts_clear(&environment);
    return object;
}

/* One flat object: the record, its spec, and what has become of it. */
static json_t *json_from_detail(struct job_detail *detail)
{
    const struct job_record *record = &detail->record;
    ARRAY_EACH(row, &detail->rows)
        text_replace(&row->state, task_state_letters(row->flags).text);
    json_t *object =
        json_pack("{sI so so so}", "job", (json_int_t)record->id, "owner",
                  json_from_text(record->owner.name), "group", json_from_text(record->owner.group),
                  "submit_time", json_from_moment(record->submit_time));
    json_object_update_new(object, json_from_record(&job_spec_schema, &record->spec));
    json_object_update_new(object, json_from_record(&job_detail_schema, detail));
    json_object_del(object, "record");
    json_object_set_new(object, "environment", json_from_environment(detail));
    return object;
}

static void print_json(const struct job_details *details)
{
    struct json_list list = { 0 };
    ARRAY_EACH(detail, details)
        json_list_add(&list, json_from_detail(detail));
    json_list_end(&list);
}

static void print_xml_reason(int64_t job, const char *reason)
{
    xml_open("element", NULL);
    xml_open("MES_job_number_list", NULL);
    xml_open("ulong_sublist", NULL);
    xml_number("ULNG_value", job);
    xml_close("ulong_sublist");
    xml_close("MES_job_number_list");
    xml_text("MES_message", reason);
    xml_close("element");
}

static void print_xml_reasons(const struct job_details *details)
{
    xml_open("messages", NULL);
    xml_open("element", NULL);
    xml_open("SME_message_list", NULL);
    ARRAY_EACH(detail, details)
        ARRAY_EACH(reason, &detail->waiting_reasons)
            print_xml_reason(detail->record.id, *reason);
    xml_close("SME_message_list");
    xml_close("element");
    xml_close("messages");
}

static int print_xml(struct drover_client *client, const struct job_details *details,
                     const struct texts *missing)
{
    if (details->count == 0 && missing->count) {
        xml_begin("unknown_jobs");
        ARRAY_EACH(name, missing)
            xml_text("ST_name", *name);
        xml_close("unknown_jobs");
        return EXIT_SUCCESS;
    }
    struct config config;
    struct drover_error err;
    if (client_get_config(client, &config, &err) < 0)
        return complain(&err, EXIT_FAILURE);
    struct resources resources = resources_create(&config);
    xml_begin("detailed_job_info");
    xml_open("djob_info", NULL);
    ARRAY_EACH(detail, details)
        job_detail_print_xml(detail, &resources);
    xml_close("djob_info");
    print_xml_reasons(details);
    xml_close("detailed_job_info");
    resources_destroy(&resources);
    record_clear(&config_schema, &config);
    return EXIT_SUCCESS;
}

static int print(enum output_format format, const struct job_details *details,
                 const struct texts *missing)
{
    if (format == FORMAT_JSON)
        print_json(details);
    for (size_t i = 0; format == FORMAT_TEXT && i < details->count; i++) {
        put_rule('=', RULE_LENGTH);
        job_detail_print(&details->items[i]);
    }
    if (missing->count == 0)
        return EXIT_SUCCESS;
    char *names = texts_join(missing, ", ");
    say_on_stderr("Following jobs do not exist: ");
    say_on_stderr("%s", names);
    free(names);
    return details->count ? EXIT_SUCCESS : EXIT_FAILURE;
}

int qstat_describe(struct drover_client *client, const struct qstat_options *options)
{
    struct job_query query = { 0 };
    record_copy(&selection_schema, &query.selection, &options->selection);
    if (query.selection.targets.count && query.selection.users.count == 0)
        texts_add(&query.selection.users, "*");
    struct job_details details = { 0 };
    struct drover_error err;
    int status;
    if (client_call(client, MESSAGE_DESCRIBE_JOBS, &query, MESSAGE_JOB_DETAIL, &details, &err) <
        0) {
        status = complain(&err, EXIT_FAILURE);
    } else {
        struct texts missing = find_missing(&query.selection, &details);
        status = options->format == FORMAT_XML ? print_xml(client, &details, &missing)
                                               : print(options->format, &details, &missing);
        texts_clear(&missing);
    }
    records_clear(&job_detail_schema, &details);
    record_clear(&job_query_schema, &query);
    return status;
}
