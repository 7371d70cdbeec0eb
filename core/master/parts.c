#include "master/parts.h"

#include <string.h>

/* The parts that one host has. It stays when the last has gone, for the next. */
struct hosted {
    char *host; /* in lower case */
    LIST_HEAD(, part) parts;
};

static struct hosted *find_hosted(const struct state *state, const char *host)
{
    char *lower = text_in_lower_case(host);
    struct hosted *hosted = map_get_text(&state->parts_by_host, lower);
    free(lower);
    return hosted;
}

static void index_part(struct state *state, struct part *part)
{
    struct hosted *hosted = find_hosted(state, part->host);
    if (!hosted) {
        hosted = xalloc(sizeof *hosted);
        hosted->host = text_in_lower_case(part->host);
        map_put_text(&state->parts_by_host, hosted->host, hosted);
    }
    LIST_INSERT_HEAD(&hosted->parts, part, on_host);
}

void parts_create(struct state *state, struct run *run)
{
    const struct allocation *allocation = &run->record.allocation;
    struct integers firsts = allocation_first_grants(allocation);
    ARRAY_EACH(grant, &firsts)
        *ARRAY_PUSH(&run->parts) = (struct part){ .host = allocation->grants.items[*grant].host,
                                                  .grant = *grant,
                                                  .run = run };
    ARRAY_CLEAR(&firsts);
    ARRAY_EACH(part, &run->parts)
        index_part(state, part);
}

void parts_clear(struct run *run)
{
    ARRAY_EACH(part, &run->parts) {
        LIST_REMOVE(part, on_host);
        record_clear(&run_result_schema, &part->result);
    }
    ARRAY_CLEAR(&run->parts);
}

void parts_forget_hosts(struct state *state)
{
    size_t position = 0;
    for (struct hosted *hosted; (hosted = map_next(&state->parts_by_host, &position));) {
        free(hosted->host);
        free(hosted);
    }
    map_clear(&state->parts_by_host);
}

struct part *parts_find(const struct run *run, const char *host)
{
    ARRAY_EACH(part, &run->parts)
        if (strcasecmp(part->host, host) == 0)
            return part;
    return NULL;
}

const struct part *parts_first_on(const struct state *state, const char *host)
{
    const struct hosted *hosted = find_hosted(state, host);
    return hosted ? LIST_FIRST(&hosted->parts) : NULL;
}

struct integers parts_list_runs_on(const struct state *state, const char *host)
{
    struct integers ids = { 0 };
    for (const struct part *part = parts_first_on(state, host); part;
         part = LIST_NEXT(part, on_host))
        *ARRAY_PUSH(&ids) = part->run->record.id;
    ARRAY_SORT(&ids, compare_integers);
    return ids;
}

size_t parts_count_runs_on(const struct state *state, const char *host)
{
    size_t count = 0;
    for (const struct part *part = parts_first_on(state, host); part;
         part = LIST_NEXT(part, on_host))
        count++;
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
