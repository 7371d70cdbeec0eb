/* qrsub: asks for an advance reservation. */
#include <inttypes.h>
#include <string.h>

#include "base/dates.h"
#include "cli/flags.h"
#include "cli/json.h"
#include "cli/reservations.h"
#include "libdrover/option_values.h"

enum {
    FLAG_START,
    FLAG_ACCOUNT,
    FLAG_DURATION,
    FLAG_END,
    FLAG_RESOURCES,
    FLAG_NAME,
    FLAG_NOW,
    FLAG_PE,
    FLAG_QUEUES,
    FLAG_TERSE,
    FLAG_USERS,
    FLAG_VERIFY,
    FLAG_JSON
};

static const struct flag flags[] = {
    [FLAG_START] = { "-a", "DATE",
                     "the start, such as 203102030405, \"sat 8:00\" or +2h; else now" },
    [FLAG_ACCOUNT] = { "-A", "ACCOUNT", "the account to record" },
    [FLAG_DURATION] = { "-d", "TIME", "the duration, such as 1:30:0 or 90m" },
    [FLAG_END] = { "-e", "DATE", "the end" },
    [FLAG_RESOURCES] = { "-l", "NAME=VALUE,...", "request resources; see qconf -sc" },
    [FLAG_NAME] = { "-N", "NAME", "the reservation's name" },
    [FLAG_NOW] = { "-now", "y|n", "use only queues that take interactive jobs" },
    [FLAG_PE] = { "-pe", "NAME SLOTS",
                  "N or MIN-MAX slots in a parallel environment; else one slot" },
    [FLAG_QUEUES] = { "-q", "QUEUE[@HOST],...", "the queues that may be used" },
    [FLAG_TERSE] = { "-terse", NULL, "print only the reservation's id" },
    [FLAG_USERS] = { "-u", "USER|@SET,...",
                     "who else may submit to it; a \"!\" in front bars them" },
    [FLAG_VERIFY] = { "-w", "e|v", "reserve or fail (the default), or only verify" },
    [FLAG_JSON] = { "--json", NULL, "print the reservation as JSON" },
};

struct options {
    struct reservation_order order;
    bool terse;
    bool json;
};

static int take(void *context, int which, const char *argument, struct drover_error *err)
{
    struct options *options = context;
    struct reservation_record *record = &options->order.record;
    switch (which) {
    case FLAG_START:
        return reservation_parse_start(argument, &record->start_time, err);
    case FLAG_END:
        return dates_parse_moment(argument, clock_now(), &record->end_time, err);
    case FLAG_DURATION:
        return dates_parse_span(argument, &options->order.duration, err);
    case FLAG_RESOURCES:
        return resources_parse_list(argument, &record->request.hard, err);
    case FLAG_NOW:
        return parse_boolean(argument, &record->interactive, err);
    case FLAG_PE:
        return INVALID(err, "it must be followed by NAME and SLOTS");
    case FLAG_ACCOUNT:
    case FLAG_NAME:
        text_replace(which == FLAG_NAME ? &record->name : &record->account, argument);
        return 0;
    case FLAG_QUEUES:
    case FLAG_USERS:
        return reservation_add_targets(
            which == FLAG_USERS ? &record->users : &record->request.hard_queues, argument, err);
    case FLAG_VERIFY:
        options->order.only_checks = strcmp(argument, "v") == 0;
        return options->order.only_checks || strcmp(argument, "e") == 0
                   ? 0
                   : INVALID(err, "\"%s\" is neither e nor v", argument);
    case FLAG_TERSE:
    case FLAG_JSON:
        *(which == FLAG_JSON ? &options->json : &options->terse) = true;
        return 0;
    default:
        return flags_refuse_operand(argument, err);
    }
}

/* A flag of the table has one argument at most, so each whole -pe leaves the words first. */
static int take_pe(char **words, struct request *request, struct drover_error *err)
{
    char **kept = words;
    while (*words) {
        if (strcmp(*words, "-pe") != 0 || !words[1] || !words[2]) {
            *kept++ = *words++;
            continue;
        }
        text_replace(&request->pe, words[1]);
        if (request_parse_slots(request, words[2], err) < 0)
            return FAIL_IN(err, "-pe");
        words += 3;
    }
    *kept = NULL;
    return 0;
}

static int reserve(struct drover_client *client, struct options *options)
{
    struct drover_error err;
    if (!options->order.duration && !options->order.record.end_time) {
        error_set(&err, DROVER_ERROR_INVALID, "a reservation needs a duration, -d, or an end, -e");
        return complain(&err, EXIT_FAILURE);
    }
    struct reservation_report report = { 0 };
    int status = EXIT_SUCCESS;
    if (reservation_place_order(client, &options->order, &report, &err) < 0)
        status = complain(&err, EXIT_FAILURE);
    else if (options->json)
        json_print_line(reservation_json(&report.record));
    else if (options->order.only_checks)
        say("verification: found suitable queue(s)");
    else if (options->terse)
        say("%" PRId64, report.record.id);
    else
        say("Your advance reservation %" PRId64 " has been granted", report.record.id);
    record_clear(&reservation_report_schema, &report);
    return status;
}

int qrsub_main(struct drover_client *client, char **words)
{
    static const struct syntax syntax = {
        "qrsub [OPTION...] -d TIME|-e DATE",
        "Reserves slots and resources for a time, for jobs that are submitted with qsub -ar.\n",
        FLAGS(flags), .take = take
    };
    struct options options = { 0 };
    struct drover_error err;
    int status = take_pe(words, &options.order.record.request, &err) < 0
                     ? complain(&err, EXIT_FAILURE)
                     : flags_parse(&syntax, words, &options);
    if (status == FLAGS_PROCEED)
        status = reserve(client, &options);
    record_clear(&reservation_order_schema, &options.order);
    return status;
}
