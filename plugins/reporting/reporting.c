/*
 * Writes Grid Engine's `reporting` file while the global reporting_params ask for it. It keeps its
 * own position among the events, so after a crash or a full disk the file catches up.
 */
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

#include "params.h"
#include "records.h"
#include "writer.h"

#define MIB (INT64_C(1024) * 1024)

static char *params_text;
static struct params params;
static struct rotation rotation;

static struct writer *writer; /* NULL until reporting is first turned on */
static bool has_origin;
static int64_t observed = NO_POSITION;
static int64_t offered = NO_POSITION;

/* The lines of the events after `offered`. */
static FILE *draft;
static char *draft_text;
static size_t draft_size;

static void refresh_params(const struct drover_observer_services *services)
{
    const char *text = services->setting("reporting_params");
    if (params_text && strcmp(params_text, text) == 0)
        return;
    free(params_text);
    params_text = strdup(text);
    params = params_read(services->core, text);
}

/* Returns whether the writer has all that was observed. */
static bool hand_over(void)
{
    if (observed == offered)
        return true;
    bool is_whole = !draft || fclose(draft) == 0;
    draft = NULL;
    if (is_whole && !writer_offer(writer, draft_text, observed, rotation))
        return false;
    if (!is_whole) { /* memory ran out, so those events must come again */
        free(draft_text);
        observed = offered;
    }
    draft_text = NULL;
    offered = observed;
    return true;
}

/* Returns whether it is known where the file goes on from. */
static bool find_origin(const struct drover_observer_services *services, int64_t newest)
{
    if (!writer)
        writer = writer_start(services->core, services->directory(), newest);
    if (writer && !has_origin) {
        observed = writer_origin(writer);
        offered = observed;
        has_origin = observed != NO_POSITION;
    }
    return has_origin;
}

static int64_t position(const struct drover_observer_services *services, int64_t newest)
{
    refresh_params(services);
    if (!params.reporting && !writer)
        return newest;
    rotation.size = MIN(strtoll(services->setting("rotate_mib"), NULL, 10), INT32_MAX) * MIB;
    rotation.kept = strtoll(services->setting("rotate_keep"), NULL, 10);
    if (!find_origin(services, newest) || !hand_over())
        return DROVER_OBSERVER_BUSY;
    if (!params.reporting)
        observed = NO_POSITION;
    else if (observed == NO_POSITION)
        observed = newest;
    if (!hand_over())
        return DROVER_OBSERVER_BUSY;
    if (!params.reporting)
        return newest;
    if (!draft)
        draft = open_memstream(&draft_text, &draft_size);
    return draft ? observed : DROVER_OBSERVER_BUSY;
}

static void observe(const struct drover_observer_services *services,
                    const struct drover_record *event)
{
    records_write_event(draft, services, event, params.joblog);
    observed = services->integer(event, "seq");
}

static void account(const struct drover_observer_services *services,
                    const struct drover_record *record, const char *line)
{
    records_write_accounting(draft, services, record, line);
}

static void stop(void)
{
    if (!writer)
        return;
    hand_over();
    writer_stop(writer);
}

static void finish(void)
{
    if (writer)
        writer_finish(writer);
    if (draft)
        fclose(draft);
    free(draft_text);
    free(params_text);
}

DROVER_EXPORT const struct drover_observer_ops drover_plugin = {
    .head = DROVER_PLUGIN_HEAD(struct drover_observer_ops, DROVER_KIND_OBSERVER, "reporting"),
    .observe = observe,
    .position = position,
    .account = account,
    .stop = stop,
    .finish = finish,
};
