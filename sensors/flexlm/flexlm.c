/*
 * Reads a FlexLM server. As a host's sensor it reports each feature's free seats as a global value.
 * For the broker, which names the `features` that it wants, it reports what docs/sdk/broker.md lays
 * down.
 */
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

#include <drover/sensor.h>

#include "command.h"
#include "lmstat.h"

#define USUAL_COMMAND "lmutil lmstat -a"
#define BAD_LINE "lmstat gives no count of %s, but the line: %.300s"

enum {
    NAME_SIZE = 512,
    PART_SIZE = sizeof ":checkouts", /* the longest */
    NUMBER_SIZE = 24
};

struct sample {
    const struct drover_sensor_services *services;
    struct drover_report *report;
};

static void report_part(const struct sample *sample, const char *feature, const char *part,
                        const char *value)
{
    char name[NAME_SIZE + PART_SIZE];
    snprintf(name, sizeof name, "%s:%s", feature, part);
    sample->services->report_text(sample->report, name, value, DROVER_VALUE_VARYING);
}

static void report_count(const struct sample *sample, const char *feature, const char *part,
                         int64_t count)
{
    char number[NUMBER_SIZE];
    snprintf(number, sizeof number, "%" PRId64, count);
    report_part(sample, feature, part, number);
}

static void report_checkouts(const struct sample *sample, const char *name,
                             const struct lmstat_feature *feature)
{
    char *text = NULL;
    size_t size;
    FILE *lines = open_memstream(&text, &size);
    for (size_t i = 0; lines && i < feature->checkout_count; i++) {
        const struct lmstat_checkout *checkout = &feature->checkouts[i];
        fprintf(lines, "%" PRId64 "\t%d\t%s %s\t%s\n", checkout->seats, checkout->lingers,
                checkout->handle, checkout->start, checkout->who);
    }
    if (lines && fclose(lines) == 0)
        report_part(sample, name, "checkouts", text);
    else
        report_part(sample, name, "fault", "out of memory");
    free(text);
}

static void report_in_full(const struct sample *sample, const struct lmstat *lmstat,
                           const char *name)
{
    const struct lmstat_feature *feature = lmstat_find(lmstat, name);
    char fault[DROVER_ERROR_MAX];
    if (!feature || feature->bad_line) {
        if (feature)
            snprintf(fault, sizeof fault, BAD_LINE, name, feature->bad_line);
        else
            snprintf(fault, sizeof fault, "lmstat lists no feature %s%s%.300s", name,
                     lmstat->complaint ? ", and says: " : "",
                     lmstat->complaint ? lmstat->complaint : "");
        report_part(sample, name, "fault", fault);
        return;
    }
    if (feature->is_uncounted)
        report_part(sample, name, "issued", "uncounted");
    else
        report_count(sample, name, "issued", feature->issued);
    report_count(sample, name, "in_use", feature->in_use);
    report_checkouts(sample, name, feature);
}

static void report_wanted(const struct sample *sample, const struct lmstat *lmstat,
                          const char *names)
{
    while (*(names += strspn(names, " "))) {
        char name[NAME_SIZE];
        size_t length = strcspn(names, " ");
        snprintf(name, sizeof name, "%.*s", (int)length, names);
        report_in_full(sample, lmstat, name);
        names += length;
    }
}

static void report_free_seats(const struct sample *sample, const struct lmstat *lmstat)
{
    for (size_t i = 0; i < lmstat->feature_count; i++) {
        const struct lmstat_feature *feature = &lmstat->features[i];
        char number[NUMBER_SIZE];
        int64_t seats = feature->is_uncounted ? INT32_MAX : feature->issued - feature->in_use;
        snprintf(number, sizeof number, "%" PRId64, feature->bad_line ? 0 : MAX(seats, 0));
        if (feature->bad_line)
            sample->services->core->log(DROVER_LOG_WARNING, BAD_LINE, feature->name,
                                        feature->bad_line);
        sample->services->report_global(sample->report, feature->name, number);
    }
}

static int refuse_output(const struct drover_services *core, const struct lmstat *lmstat,
                         const struct command_result *result, struct drover_error *err)
{
    const char *line = lmstat->complaint ? lmstat->complaint : lmstat->last_line;
    if (!lmstat->complaint && result->errors[0])
        line = result->errors;
    return core->fail(err, "the command listed no feature, and exited with status %d; %s%.300s",
                      result->exit_status, line ? "it said: " : "it printed nothing",
                      line ? line : "");
}

static bool is_utf16(const char *text)
{
    return strncmp(text, "\xFF\xFE", 2) == 0 || strncmp(text, "\xFE\xFF", 2) == 0;
}

/* With one server of three dead the counts are whole, so the exit status alone decides nothing. */
static int report_output(const struct sample *sample, struct command_result *result,
                         struct drover_error *err)
{
    const struct drover_services *core = sample->services->core;
    const char *wanted = sample->services->setting("features");
    struct lmstat lmstat = { 0 };
    int status = 0;
    if (is_utf16(result->output))
        status = core->fail(err, "the command printed UTF-16; add \"| iconv -f utf-16\" to it");
    else if (lmstat_read(result->output, &lmstat) < 0)
        status = core->fail(err, "out of memory");
    else if (lmstat.feature_count == 0)
        status = refuse_output(core, &lmstat, result, err);
    else if (wanted)
        report_wanted(sample, &lmstat, wanted);
    else
        report_free_seats(sample, &lmstat);
    lmstat_clear(&lmstat);
    return status;
}

static int sample(const struct drover_sensor_services *services, struct drover_report *report,
                  struct drover_error *err)
{
    const char *command = services->setting("lmstat");
    if (!command)
        command = services->parameter("lmstat");
    struct command_result result;
    int status = command_run(services->core, command ? command : USUAL_COMMAND, services->timeout(),
                             &result, err);
    if (status == 0)
        status = report_output(&(struct sample){ services, report }, &result, err);
    free(result.output);
    return status;
}

DROVER_EXPORT const struct drover_sensor_ops drover_plugin = {
    .head = DROVER_PLUGIN_HEAD(struct drover_sensor_ops, DROVER_KIND_SENSOR, "flexlm"),
    .sample = sample,
};
