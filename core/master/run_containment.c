#include "master/run_containment.h"

#include <math.h>
#include <string.h>
#include <sys/param.h>

#include "model/config_value.h"

/* More than any host has, and well within int64_t. */
#define MOST_BYTES 1e18

/* What the job asks for, or else is charged by default; NaN if neither. */
static double amount_of(const struct resource *resource, const struct settings *requests)
{
    const char *text = settings_get(requests, resource->name);
    struct value value;
    struct drover_error ignored;
    if (text && resource_parse(resource, text, &value, &ignored) == 0)
        return value.number;
    bool is_charged = resource->is_pooled || resource->consumption;
    return is_charged && resource->fallback > 0 ? resource->fallback : NAN;
}

static bool is_named(const struct texts *names, const char *name)
{
    ARRAY_EACH(each, names)
        if (strcasecmp(*each, name) == 0)
            return true;
    return false;
}

struct memory_request {
    const char *name; /* NULL if there is none */
    double bytes;
    bool is_explicit;
};

static bool outranks(const struct memory_request *a, const struct memory_request *b)
{
    if (!b->name)
        return true;
    return a->is_explicit == b->is_explicit ? a->bytes > b->bytes : a->is_explicit;
}

/* As with what is reserved, the largest request counts, and a default only if there is none. */
static struct memory_request find_memory_request(const struct start *start, const struct host *host,
                                                 int64_t slots)
{
    const struct settings *requests = &start->job.spec.request.hard;
    struct texts names = { 0 };
    value_items(host_setting(host, "memory_limits"), &names);
    struct memory_request largest = { 0 };
    ARRAY_EACH(resource, &host->cluster->resources) {
        if (resource->type != RESOURCE_MEMORY || !is_named(&names, resource->name))
            continue;
        struct memory_request request = { resource->name, amount_of(resource, requests),
                                          settings_find(requests, resource->name) };
        if (resource->consumption <= CONSUMED_PER_SLOT)
            request.bytes *= (double)slots;
        if (!isnan(request.bytes) && outranks(&request, &largest))
            largest = request;
    }
    texts_clear(&names);
    return largest;
}

/* 0 for no limit. */
static int64_t as_limit(double bytes, const struct cgroups_params *params)
{
    double limit = MAX(bytes, params->min_memory_limit);
    return limit < MOST_BYTES ? (int64_t)limit : 0;
}

static void add_memory(struct start *start, const struct memory_request *request,
                       const struct cgroups_params *params)
{
    struct containment *containment = &start->containment;
    containment->memory_name = xstrdup(request->name);
    if (request->name && params->m_mem_free_hard)
        containment->memory_bytes = as_limit(request->bytes, params);
    else if (request->name && params->m_mem_free_soft)
        containment->soft_memory_bytes = as_limit(request->bytes, params);
    ARRAY_EACH(limit, &start->limits)
        if (params->h_vmem_limit &&
            text_equal(limit->name, builtin_resources.items[RESOURCE_H_VMEM].name))
            containment->memory_and_swap_bytes = as_limit(limit->value, params);
}

void run_containment_add(struct start *start, const struct host *host)
{
    struct drover_error checked;
    struct cgroups_params params;
    cgroups_params_parse(host_setting(host, "cgroups_params"), &params, &checked);
    int64_t slots = allocation_slots_on(&start->allocation, host->name);
    start->containment = (struct containment){
        .max_processes = params.max_processes * slots,
        .confines_cpus = params.cpuset,
        .confines_memory = params.forced_numa,
        .freezes = params.freezer && (params.freeze_pe_tasks || !start->allocation.pe),
        .spares_strangers = !params.killing,
    };
    struct memory_request request = find_memory_request(start, host, slots);
    add_memory(start, &request, &params);
    cgroups_params_clear(&params);

    enum keeping keeping;
    keeping_parse(host_setting(host, "execd_params"), &keeping, &checked);
    start->keeping = keeping;
}
