#include "sched/need.h"

#include <inttypes.h>
#include <string.h>

#include "model/license.h"

static void note_fault(struct need *need, const struct drover_error *err)
{
    if (!need->fault)
        need->fault = xformat("the configuration has changed: %s", err->message);
}

static void parse_items(struct need *need, const struct resources *resources,
                        const struct settings *items, struct resource_values *parsed)
{
    ARRAY_EACH(item, items) {
        const struct resource *resource;
        struct value value;
        struct drover_error err;
        if (request_parse_item(resources, item, &resource, &value, &err) == 0)
            *ARRAY_PUSH(parsed) =
                (struct resource_value){ resource_index(resources, resource), value };
        else if (parsed == &need->hard)
            note_fault(need, &err);
    }
}

static void parse_formulas(struct need *need, const struct resources *resources,
                           const struct texts *texts, struct formulas *formulas)
{
    ARRAY_EACH(text, texts) {
        struct drover_error err;
        struct formula *formula = formula_create(resources, *text, &err);
        if (formula)
            *ARRAY_PUSH(formulas) = formula;
        else
            note_fault(need, &err);
    }
}

static void parse_bindings(struct need *need)
{
    struct drover_error err;
    if (memory_binding_parse(need->request.mbind, &need->mbind, &err) < 0)
        note_fault(need, &err);
    const char *implied = need->mbind == MBIND_NLOCAL ? "linear_per_task:1" : NULL;
    if (core_binding_parse(text_or(need->request.binding, implied), &need->binding, &err) < 0)
        note_fault(need, &err);
    need->wants_pieces = need->binding.strategy || need->mbind;
    ARRAY_EACH(claim, &need->claims)
        need->wants_pieces = need->wants_pieces || claim->resource->is_map;
}

static void parse_licenses(struct need *need, const struct resources *resources)
{
    struct license_terms terms = { 0 };
    struct drover_error err;
    if (license_gather(resources, &need->request.hard, &terms, &err) < 0)
        note_fault(need, &err);
    need->licenses = license_format(&terms);
    if (need->licenses) {
        struct request plain;
        record_copy(&request_schema, &plain, &need->request);
        license_write_down(resources, &terms, &plain.hard);
        ARRAY_CLEAR(&need->claims);
        need->claims = claims_create(resources, &plain.hard);
        record_clear(&request_schema, &plain);
    }
    ARRAY_CLEAR(&terms);
}

void need_init(struct need *need, const struct cluster *cluster, const struct request *request,
               const struct job_record *job)
{
    const struct resources *resources = &cluster->resources;
    *need = (struct need){ .claims = claims_create(resources, &request->hard),
                           .hard_queues = queue_names_create(cluster, &request->hard_queues),
                           .soft_queues = queue_names_create(cluster, &request->soft_queues),
                           .master_queues = queue_names_create(cluster, &request->master_queues),
                           .notes = xalloc(sizeof *need->notes) };
    struct drover_error checked;
    if (request->spread)
        spread_parse(request->spread, &need->spread, &checked);
    record_copy(&request_schema, &need->request, request);
    parse_items(need, resources, &request->hard, &need->hard);
    parse_items(need, resources, &request->soft, &need->soft);
    parse_formulas(need, resources, &request->select, &need->selections);
    parse_formulas(need, resources, &request->order, &need->order);
    parse_licenses(need, resources);
    parse_bindings(need);
    if (!job)
        return;
    need->is_job = true;
    need->immediate = job->spec.immediate;
    need->reservation = job->spec.reservation;
    need->project = xstrdup(job->spec.project);
    if (need->selections.count || need->order.count)
        need->local = cluster_find_host(cluster, text_or(job->spec.submit_host, ""));
    membership_sets(&cluster->membership, &job->owner, &need->user_sets);
}

static void clear_formulas(struct formulas *formulas)
{
    ARRAY_EACH(formula, formulas)
        formula_destroy(*formula);
    ARRAY_CLEAR(formulas);
}

void need_clear(struct need *need)
{
    record_clear(&request_schema, &need->request);
    texts_clear(&need->user_sets);
    resource_values_clear(&need->hard);
    resource_values_clear(&need->soft);
    ARRAY_CLEAR(&need->claims);
    core_binding_clear(&need->binding);
    queue_names_clear(&need->hard_queues);
    queue_names_clear(&need->soft_queues);
    queue_names_clear(&need->master_queues);
    clear_formulas(&need->selections);
    clear_formulas(&need->order);
    if (need->notes) {
        refusals_clear(&need->notes->present);
        refusals_clear(&need->notes->eventual);
    }
    free(need->notes);
    free(need->licenses);
    free(need->project);
    free(need->fault);
    *need = (struct need){ 0 };
}

/* Users' text holds no NUL to fake a part. */
static void add_part(struct buffer *key, char tag, const char *text)
{
    if (!text)
        return;
    buffer_add_char(key, tag);
    buffer_add(key, text, strlen(text) + 1);
}

static void add_parts(struct buffer *key, char tag, const struct texts *texts)
{
    ARRAY_EACH(text, texts)
        add_part(key, tag, *text);
}

static void add_settings(struct buffer *key, char tag, const struct settings *settings)
{
    ARRAY_EACH(setting, settings) {
        add_part(key, tag, setting->name);
        add_part(key, '=', setting->value);
    }
}

struct bytes need_key(const struct cluster *cluster, const struct request *request,
                      const struct job_record *job)
{
    struct buffer key = { 0 };
    struct texts user_sets = { 0 };
    membership_sets(&cluster->membership, &job->owner, &user_sets);
    add_settings(&key, 'l', &request->hard);
    add_settings(&key, 'L', &request->soft);
    add_parts(&key, 'q', &request->hard_queues);
    add_parts(&key, 'Q', &request->soft_queues);
    add_parts(&key, 'e', &request->select);
    add_parts(&key, 'o', &request->order);
    add_parts(&key, 'U', &user_sets);
    add_part(&key, 'h', request->select.count ? job->spec.submit_host : NULL);
    add_part(&key, 'p', request->pe);
    add_part(&key, '$', request->spread);
    add_parts(&key, '1', &request->master_queues);
    add_part(&key, 's', request->pe ? request_format_slots(request).text : NULL);
    add_part(&key, 'b', request->binding);
    add_part(&key, 'B', request->mbind);
    add_part(&key, 'c', request->checkpoint);
    add_part(&key, 'R', request->reserve ? "" : NULL);
    add_part(&key, 'I', job->spec.immediate ? "" : NULL);
    if (job->spec.reservation)
        add_part(&key, 'a', label_format("%" PRId64, job->spec.reservation).text);
    add_part(&key, 'P', job->spec.project);
    texts_clear(&user_sets);
    return buffer_take_bytes(&key);
}
