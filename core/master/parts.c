#include "master/parts.h"

#include <string.h>

void parts_create(struct run *run)
{
    const struct allocation *allocation = &run->record.allocation;
    struct integers firsts = allocation_first_grants(allocation);
    ARRAY_EACH(grant, &firsts)
        *ARRAY_PUSH(&run->parts) =
            (struct part){ .host = allocation->grants.items[*grant].host, .grant = *grant };
    ARRAY_CLEAR(&firsts);
}

void parts_clear(struct run *run)
{
    ARRAY_EACH(part, &run->parts)
        record_clear(&run_result_schema, &part->result);
    ARRAY_CLEAR(&run->parts);
}

struct part *parts_find(const struct run *run, const char *host)
{
    ARRAY_EACH(part, &run->parts)
        if (strcasecmp(part->host, host) == 0)
            return part;
    return NULL;
}

struct integers parts_list_runs_on(const struct state *state, const char *host)
{
    struct integers ids = { 0 };
    size_t position = 0;
    for (const struct run *run; (run = map_next(&state->runs, &position));)
        if (parts_find(run, host))
            *ARRAY_PUSH(&ids) = run->record.id;
    ARRAY_SORT(&ids, compare_integers);
    return ids;
}

size_t parts_count_runs_on(const struct state *state, const char *host)
{
    size_t count = 0;
    size_t position = 0;
    for (const struct run *run; (run = map_next(&state->runs, &position));)
        count += parts_find(run, host) != NULL;
    return count;
}

const char *part_boot_id(const struct run *run, const struct part *part)
{
    const struct texts *further = &run->record.further_boot_ids;
    size_t index = (size_t)(part - run->parts.items);
    if (index == 0)
        return run->record.boot_id;
    return index <= further->count ? further->items[index - 1] : NULL;
}

const struct part *parts_find_culprit(const struct run *run)
{
    for (size_t i = 1; i < run->parts.count; i++) {
        const struct part *part = &run->parts.items[i];
        if (part->has_ended && (part->result.outcome != RUN_ENDED || part->result.main.failed))
            return part;
    }
    return NULL;
}

bool parts_have_ended(const struct run *run)
{
    ARRAY_EACH(part, &run->parts)
        if (!part->has_ended)
            return false;
    return true;
}

void part_note_usage(struct run *run, struct part *part, const struct usage *usage)
{
    part->usage = *usage;
    run->usage = (struct usage){ 0 };
    ARRAY_EACH(each, &run->parts)
        usage_add(&run->usage, &each->usage);
}

static void add_steps(struct run_result *result, const struct part *part)
{
    ARRAY_EACH(step, &part->result.steps) {
        struct step_result *copy = ARRAY_PUSH(&result->steps);
        record_copy(&step_result_schema, copy, step);
        text_replace(&copy->host, part->host);
    }
    usage_add(&result->main.usage, &part->result.main.usage);
}

/* A host's fault is a reason to start afresh only as long as the script has not begun. */
static void blame(struct run_result *result, const struct part *culprit)
{
    const struct step_result *cause = &culprit->result.main;
    result->outcome = culprit->result.outcome;
    result->main.failed = cause->failed;
    if (result->outcome == RUN_HOST_FAULT) {
        result->outcome = result->main.start_time ? RUN_LOST : RUN_SENT_BACK;
        result->main.failed = result->main.start_time ? FAILURE_LOST : FAILURE_REQUEUED;
    }
    free(result->main.reason);
    result->main.reason = xformat("%s (on %s)", text_or(cause->reason, "it failed"), culprit->host);
}

/* A script may well notice a lost host first, and exit with a status of its own. */
struct run_result parts_merge_results(const struct run *run)
{
    struct run_result result;
    record_copy(&run_result_schema, &result, &run->parts.items->result);
    for (size_t i = 1; i < run->parts.count; i++)
        add_steps(&result, &run->parts.items[i]);
    const struct part *culprit = parts_find_culprit(run);
    bool has_failed = result.main.failed || result.main.exit_status;
    if (culprit && result.outcome == RUN_ENDED && has_failed &&
        !(run->record.flags & TASK_DELETING))
        blame(&result, culprit);
    return result;
}
