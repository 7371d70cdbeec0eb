#include "cli/lsf/request.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>
#include <sys/param.h>

#include "cli/lsf/places.h"
#include "cli/lsf/requirements.h"
#include "libdrover/slots.h"
#include "model/binding.h"

struct derivation {
    const struct lsf_site *site;
    struct request *request;
    struct requirements requirements;
    int64_t slots;
    int64_t slots_per_host; /* as far as that is known; or else all */
    double reserved_memory; /* for each slot */
};

typedef int derive_step(struct derivation *derivation, const char *value, struct drover_error *err);

static int take_queues(struct derivation *derivation, const char *value, struct drover_error *err)
{
    return places_take_queues(derivation->request, derivation->site, value, err);
}

static int take_requirements(struct derivation *derivation, const char *value,
                             struct drover_error *err)
{
    return requirements_add(&derivation->requirements, derivation->site, value, err);
}

static int take_hosts(struct derivation *derivation, const char *value, struct drover_error *err)
{
    return places_take_hosts(derivation->request, derivation->site, value, err);
}

static int read_slots(struct request *request, const char *value, struct drover_error *err)
{
    char *least = xmemdup(value, strcspn(value, ","));
    const char *most = value[strlen(least)] ? value + strlen(least) + 1 : least;
    bool is_valid =
        parse_integer(least, 1, SLOTS_MAX, &request->min_slots, err) == 0 &&
        parse_integer(most, request->min_slots, SLOTS_MAX, &request->max_slots, err) == 0;
    free(least);
    return is_valid
               ? 0
               : INVALID(err, "\"%s\" is not a number of slots; write one such as 4 or 2,8", value);
}

static int take_slots(struct derivation *derivation, const char *value, struct drover_error *err)
{
    struct request *request = derivation->request;
    if (read_slots(request, value, err) < 0)
        return -1;
    int64_t tile = derivation->requirements.slots_per_host;
    bool on_one_host = derivation->requirements.on_one_host || tile >= request->max_slots;
    derivation->slots = request->min_slots;
    derivation->slots_per_host = tile && !on_one_host ? tile : request->min_slots;
    if (request->max_slots == 1) {
        request->min_slots = request->max_slots = 0;
        return 0;
    }
    if (tile && !on_one_host && request->max_slots / tile * tile < request->min_slots)
        return INVALID(err,
                       "Drover gives each host exactly span[ptile=%" PRId64
                       "] slots; ask for a multiple of that",
                       tile);
    if (on_one_host || !tile)
        request->spread = xstrdup(on_one_host ? "$pe_slots" : "$fill_up");
    else
        request->spread = xformat("%" PRId64, tile);
    request->pe =
        slots_choose_pe(&derivation->site->catalog.config, &request->hard_queues, on_one_host, err);
    return request->pe ? 0 : -1;
}

/* How many slots an amount of that scope is for. */
static double slots_in(const struct derivation *derivation, enum scope scope)
{
    if (scope == SCOPE_USUAL && derivation->site->params.reserves_per_task)
        scope = SCOPE_TASK;
    if (scope == SCOPE_TASK)
        return 1;
    return (double)(scope == SCOPE_JOB ? derivation->slots : derivation->slots_per_host);
}

/* The amount that -l needs, given how the resource is consumed. */
static double amount_to_ask(const struct derivation *derivation, const struct reserve *reserve)
{
    const struct resource *resource = reserve->resource;
    if (resource->is_pooled || resource->consumption == CONSUMED_PER_SLOT)
        return reserve->amount / slots_in(derivation, reserve->scope);
    if (reserve->scope == SCOPE_USUAL)
        return reserve->amount;
    enum scope own = resource->consumption == CONSUMED_PER_JOB ? SCOPE_JOB : SCOPE_HOST;
    return reserve->amount * slots_in(derivation, own) / slots_in(derivation, reserve->scope);
}

static int put_reserve(struct derivation *derivation, const struct reserve *reserve,
                       struct drover_error *err)
{
    const struct resource *resource = reserve->resource;
    double amount = amount_to_ask(derivation, reserve);
    if (resource->type == RESOURCE_INT && amount != floor(amount))
        return INVALID(err,
                       "%s=%.15g does not divide among the job's slots, and here each slot "
                       "consumes it; ask for a multiple, or have it made a JOB or HOST consumable",
                       resource->name, reserve->amount);
    if (resource->is_pooled)
        derivation->reserved_memory = amount;
    struct label text = resource->type == RESOURCE_MEMORY ? slots_format_memory(amount)
                                                          : label_format("%.15g", amount);
    settings_put(&derivation->request->hard, resource->name, text.text);
    return 0;
}

static int take_reserves(struct derivation *derivation, const char *value, struct drover_error *err)
{
    (void)value;
    struct requirements *requirements = &derivation->requirements;
    struct request *request = derivation->request;
    ARRAY_EACH(reserve, &requirements->reserves)
        if (put_reserve(derivation, reserve, err) < 0)
            return -1;
    ARRAY_CLEAR(&requirements->reserves);
    ARRAY_EACH(item, &requirements->licenses)
        settings_put(&request->hard, item->name, item->value);
    ARRAY_EACH(formula, &requirements->select)
        texts_add(&request->select, *formula);
    ARRAY_EACH(formula, &requirements->order)
        texts_add(&request->order, *formula);
    texts_clear(&requirements->select);
    texts_clear(&requirements->order);
    if (!requirements->cores_per_task)
        return 0;
    struct label binding = label_format("linear_per_task:%" PRId64, requirements->cores_per_task);
    return core_binding_store(&request->binding, binding.text, err);
}

static int take_gpu_item(const char *item, struct reserve *reserve, struct drover_error *err)
{
    static const char *const as_it_is[] = { "-", "mode=shared", "j_exclusive=yes", "mps=no" };
    for (size_t i = 0; i < LENGTH_OF(as_it_is); i++)
        if (text_equal(item, as_it_is[i]))
            return 0;
    if (!text_starts_with(item, "num="))
        return INVALID(err, "Drover cannot honour \"%s\"; give only num=N", item);
    char *end;
    reserve->amount = (double)strtol(item + strlen("num="), &end, 10);
    reserve->scope = text_equal(end, "/task") ? SCOPE_TASK : SCOPE_HOST;
    if (reserve->amount < 1 || (*end && !text_equal(end, "/task") && !text_equal(end, "/host")))
        return INVALID(err, "\"%s\" is not num=N, num=N/host or num=N/task", item);
    return 0;
}

static int take_gpus(struct derivation *derivation, const char *value, struct drover_error *err)
{
    const struct resources *resources = &derivation->site->catalog.resources;
    struct reserve reserve = { resources_find(resources, "gpu"), 1, SCOPE_HOST };
    if (!reserve.resource)
        return resources_refuse_unknown(resources, "gpu", err);
    struct texts items = { 0 };
    texts_split(&items, value, ": ");
    int status = 0;
    for (size_t i = 0; status == 0 && i < items.count; i++)
        status = take_gpu_item(items.items[i], &reserve, err);
    texts_clear(&items);
    return status < 0 ? -1 : put_reserve(derivation, &reserve, err);
}

static int read_minutes(const char *value, double *seconds, struct drover_error *err)
{
    char *first = xmemdup(value, strcspn(value, ":"));
    const char *second = value[strlen(first)] ? value + strlen(first) + 1 : NULL;
    int64_t hours = 0;
    int64_t minutes = 0;
    bool is_valid = (!second || parse_integer(first, 0, INT32_MAX, &hours, err) == 0) &&
                    parse_integer(text_or(second, first), 0, INT32_MAX, &minutes, err) == 0;
    free(first);
    *seconds = (double)((hours * MINUTES_PER_HOUR + minutes) * SECONDS_PER_MINUTE);
    if (is_valid && *seconds > 0)
        return 0;
    return INVALID(err, "\"%s\" is not a time above 0; write MINUTES or HOURS:MINUTES", value);
}

static int put_time(struct derivation *derivation, const char *name, const char *value,
                    int64_t slots, struct drover_error *err)
{
    double seconds;
    if (read_minutes(value, &seconds, err) < 0)
        return -1;
    settings_put(&derivation->request->hard, name,
                 label_format("%.0f", ceil(seconds / (double)slots)).text);
    return 0;
}

static int take_run_limit(struct derivation *derivation, const char *value,
                          struct drover_error *err)
{
    return put_time(derivation, "h_rt", value, 1, err);
}

static int take_cpu_limit(struct derivation *derivation, const char *value,
                          struct drover_error *err)
{
    return put_time(derivation, "h_cpu", value, derivation->slots, err);
}

/*
 * Clients that take -M to be for each process, as Nextflow does, reserve the total with rusage, so
 * the limit is never less than that. One name is enforced by cgroups, and the other without them.
 */
static int take_memory_limit(struct derivation *derivation, const char *value,
                             struct drover_error *err)
{
    double bytes;
    if (lsf_parse_size(value, derivation->site->params.limit_unit, &bytes, err) < 0)
        return -1;
    if (bytes == 0)
        return INVALID(err, "no job can run in no memory; leave it out");
    bytes = MAX(bytes / slots_in(derivation, SCOPE_USUAL), derivation->reserved_memory);
    settings_put(&derivation->request->hard, "h_rss", slots_format_memory(bytes).text);
    settings_put(&derivation->request->hard, "m_mem_free", slots_format_memory(bytes).text);
    return 0;
}

static int put_size(struct derivation *derivation, const char *name, const char *value,
                    int64_t unit, double slots, struct drover_error *err)
{
    double bytes;
    if (lsf_parse_size(value, unit, &bytes, err) < 0)
        return -1;
    settings_put(&derivation->request->hard, name, slots_format_memory(bytes / slots).text);
    return 0;
}

static int take_swap_limit(struct derivation *derivation, const char *value,
                           struct drover_error *err)
{
    return put_size(derivation, "h_vmem", value, derivation->site->params.limit_unit,
                    slots_in(derivation, SCOPE_USUAL), err);
}

static int take_stack_limit(struct derivation *derivation, const char *value,
                            struct drover_error *err)
{
    return put_size(derivation, "h_stack", value, derivation->site->params.limit_unit, 1, err);
}

static int take_core_limit(struct derivation *derivation, const char *value,
                           struct drover_error *err)
{
    return put_size(derivation, "h_core", value, derivation->site->params.limit_unit, 1, err);
}

static int take_file_limit(struct derivation *derivation, const char *value,
                           struct drover_error *err)
{
    return put_size(derivation, "h_fsize", value, KIB, 1, err);
}

static int take_exclusive(struct derivation *derivation, const char *value,
                          struct drover_error *err)
{
    (void)value;
    (void)err;
    settings_put(&derivation->request->hard, "exclusive", "TRUE");
    return 0;
}

/* Each needs what those before it have found. */
static const struct {
    const char *option;
    derive_step *take;
} steps[] = {
    { "-q", take_queues },     { "-R", take_requirements }, { "-n", take_slots },
    { "-R", take_reserves },   { "-m", take_hosts },        { "-gpu", take_gpus },
    { "-W", take_run_limit },  { "-c", take_cpu_limit },    { "-M", take_memory_limit },
    { "-v", take_swap_limit }, { "-S", take_stack_limit },  { "-C", take_core_limit },
    { "-F", take_file_limit }, { "-x", take_exclusive },
};

int lsf_derive_request(const struct lsf_site *site, const struct settings *typed,
                       int64_t usual_slots, struct request *request, const struct setting **culprit,
                       struct drover_error *err)
{
    struct derivation derivation = {
        .site = site, .request = request, .slots = usual_slots, .slots_per_host = usual_slots
    };
    *culprit = NULL;
    for (size_t i = 0; !*culprit && i < LENGTH_OF(steps); i++)
        ARRAY_EACH(option, typed)
            if (!*culprit && text_equal(option->name, steps[i].option) &&
                steps[i].take(&derivation, option->value, err) < 0)
                *culprit = option;
    requirements_clear(&derivation.requirements);
    return *culprit ? -1 : 0;
}

static bool texts_equal(const struct texts *a, const struct texts *b)
{
    bool is_same = a->count == b->count;
    for (size_t i = 0; is_same && i < a->count; i++)
        is_same = text_equal(a->items[i], b->items[i]);
    return is_same;
}

static void update_list(struct texts *list, const struct texts *before, const struct texts *after)
{
    if (texts_equal(before, after))
        return;
    texts_clear(list);
    ARRAY_EACH(text, after)
        texts_add(list, *text);
}

static void update_selections(struct texts *list, const struct texts *before,
                              const struct texts *after)
{
    struct texts kept = { 0 };
    ARRAY_EACH(text, list)
        if (!texts_contain(before, *text) && !texts_contain(after, *text))
            texts_add(&kept, *text);
    ARRAY_EACH(text, after)
        texts_add(&kept, *text);
    texts_clear(list);
    *list = kept;
}

static void update_slots(struct request *request, const struct request *before,
                         const struct request *after)
{
    if (text_equal(before->pe, after->pe) && text_equal(before->spread, after->spread) &&
        before->min_slots == after->min_slots && before->max_slots == after->max_slots)
        return;
    text_replace(&request->pe, after->pe);
    text_replace(&request->spread, after->spread);
    request->min_slots = after->min_slots;
    request->max_slots = after->max_slots;
    ARRAY_CLEAR(&request->slot_gaps);
}

void lsf_update_request(struct request *request, const struct request *before,
                        const struct request *after)
{
    ARRAY_EACH(item, &before->hard)
        if (!settings_find(&after->hard, item->name))
            settings_remove(&request->hard, item->name);
    ARRAY_EACH(item, &after->hard) {
        if (text_equal(item->value, settings_get(&before->hard, item->name)))
            continue;
        /* To the end, so that it also beats a default under the resource's other name. */
        settings_remove(&request->hard, item->name);
        settings_put(&request->hard, item->name, item->value);
    }
    update_list(&request->hard_queues, &before->hard_queues, &after->hard_queues);
    update_list(&request->master_queues, &before->master_queues, &after->master_queues);
    update_list(&request->order, &before->order, &after->order);
    update_selections(&request->select, &before->select, &after->select);
    update_slots(request, before, after);
    if (!text_equal(before->binding, after->binding))
        text_replace(&request->binding, after->binding);
}
