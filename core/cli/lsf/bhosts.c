/* bhosts: lists hosts, with the slots that jobs hold there. */
#include <inttypes.h>
#include <sys/param.h>

#include "cli/lsf/hosts.h"
#include "cli/queues.h"
#include "model/cluster.h"

static const struct column columns[] = {
    { "host_name", .width = 18, .cuts = true },
    { "status", .width = 12 },
    { "jl_u", "JL/U", .width = -4 },
    { "max", .width = -6 },
    { "njobs", .width = -6 },
    { "run", .width = -6 },
    { "ssusp", .width = -6 },
    { "ususp", .width = -6 },
    { "rsv", .width = -6 },
};

static const struct column long_columns[] = {
    { "reason", .width = 12 },
    { "queues", .width = 0 },
};

/* Why an instance takes no job, in LSF's words; NULL if it does. */
static const char *closure_of(const struct queue_row *instance)
{
    if (instance->flags & (QUEUE_CALENDAR_OFF | QUEUE_CALENDAR_SUSPENDED))
        return "closed_Wind";
    if (instance->flags & QUEUE_STORED_FLAGS)
        return "closed_Adm";
    if (instance->flags)
        return "closed_Busy";
    const struct offer_row *free_slots = offers_find(&instance->offers, "slots");
    return instance->used >= instance->slots || (free_slots && free_slots->number < 1)
               ? "closed_Full"
               : NULL;
}

static void fill(struct settings *row, const struct host_row *host, const struct lsf_site *site,
                 const struct census *census)
{
    (void)site;
    struct slot_counts counts = census_counts(&census->hosts, host->name);
    struct texts queues = { 0 };
    const char *closure = "closed_Adm";
    int64_t slots = 0;
    int64_t used = 0;
    int64_t reserved = 0;
    ARRAY_EACH(instance, &census->instances) {
        if (!text_equal(instance->host, host->name))
            continue;
        texts_add(&queues, instance->queue);
        closure = closure ? closure_of(instance) : NULL;
        slots += instance->slots;
        used += instance->used;
        reserved += instance->reserved;
    }
    /* A host's own slots limit all its queues together. It offers what is left of them. */
    const struct offer_row *left = offers_find(&host->offers, "slots");
    row_put(row, "max", "%" PRId64, left ? MIN(slots, (int64_t)left->number + used) : slots);
    row_put(row, "rsv", "%" PRId64, reserved);
    row_put(row, "status", "%s", !host->up ? "unavail" : (closure ? "closed" : "ok"));
    if (host->up && closure)
        row_put(row, "reason", "%s", closure);
    char *list = texts_join(&queues, ",");
    if (queues.count)
        row_put(row, "queues", "%s", list);
    free(list);
    texts_clear(&queues);
    census_put(row, counts);
}

int bhosts_main(struct lsf_site *site, char **words)
{
    static const struct host_command command = {
        .usage = "bhosts [OPTION...] [HOST|GROUP...]",
        .description = "Lists hosts, with the slots that jobs hold there.\n",
        .fields = "host_name/hname status/stat jl_u max njobs run ssusp ususp rsv reason queues",
        .columns = columns,
        .column_count = LENGTH_OF(columns),
        .long_columns = long_columns,
        .long_column_count = LENGTH_OF(long_columns),
        .needs_census = true,
        .fill = fill,
    };
    return host_command_run(&command, site, words);
}
