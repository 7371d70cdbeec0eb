#include "model/load.h"

#include <math.h>
#include <sys/param.h>

#include "base/clock.h"
#include "model/tenure.h"

#define PER_PROCESSOR_PREFIX "np_"

/*
 * A value's *shortcut* is the index of its resource, if a new number only has to be written there.
 * A host that reports for the cluster, or one resource twice, has no shortcuts at all.
 */
enum {
    NO_SHORTCUT = -1,
    SPOILS_SHORTCUTS = -2
};

static int read_value(const struct resource *resource, const struct load_value *reported,
                      struct value *value, struct drover_error *err)
{
    if (reported->text)
        return resource_parse(resource, reported->text, value, err);
    if (!isfinite(reported->number))
        return INVALID(err, "it is not a number");
    *value = (struct value){ .number = reported->number };
    if (resource_is_textual(resource))
        *value = (struct value){ .text = xformat("%.15g", reported->number) };
    return 0;
}

static double scaled(const struct host *host, size_t index, double number)
{
    const struct value *factor = resource_values_get(&host->scaling, index);
    return factor ? number * factor->number : number;
}

/* Returns its shortcut. */
static int64_t take_value(struct host *host, struct reading *own, const struct load_value *reported,
                          struct texts *faults)
{
    const struct resources *resources = &host->cluster->resources;
    const struct resource *resource = resources_find_exact(resources, reported->name);
    if (!resource)
        resource = resources_find(resources, reported->name);
    struct reading fresh = { .reporter = host, .fixed = reported->fixed };
    struct drover_error err;
    if (!resource || read_value(resource, reported, &fresh.value, &err) < 0) {
        if (faults)
            texts_adopt(faults, xformat("%s: %s", reported->name,
                                        resource ? err.message : "there is no such complex"));
        return NO_SHORTCUT;
    }
    size_t index = resource_index(resources, resource);
    if (!reported->global)
        fresh.value.number = scaled(host, index, fresh.value.number);
    struct reading *reading = reported->global ? &host->cluster->whole.load[index] : &own[index];
    bool is_second = reading->reporter;
    free(reading->value.text);
    *reading = fresh;
    if (reported->global)
        changes_note_all(&host->cluster->changes);
    if (reported->global || is_second)
        return SPOILS_SHORTCUTS;
    bool is_plain = !reported->fixed && !reported->text && !resource_is_textual(resource);
    return is_plain ? (int64_t)index : NO_SHORTCUT;
}

static bool same_if_fixed(const struct reading *a, const struct reading *b)
{
    if (!a->fixed && !b->fixed)
        return true;
    return a->fixed == b->fixed && a->value.number == b->value.number &&
           text_equal(a->value.text, b->value.text);
}

static void forget(struct reading *reading)
{
    free(reading->value.text);
    *reading = (struct reading){ 0 };
}

/* A start counts in full until the next report, and fades from then on. */
static double weight(const struct host *host, struct fresh_start start)
{
    double age = (double)MAX(host->report_time - start.time, 0) / MS_PER_SECOND;
    double span = host->cluster->adjustment_seconds;
    return age < span ? (double)start.slots * (1 - age / span) : 0;
}

static void fade_starts(struct host *host)
{
    size_t kept = 0;
    host->fresh_slots = 0;
    ARRAY_EACH(start, &host->fresh) {
        host->fresh_slots += weight(host, *start);
        if (weight(host, *start) > 0)
            host->fresh.items[kept++] = *start;
    }
    host->fresh.count = kept;
}

static void forget_global_values(const struct host *host)
{
    struct cluster *cluster = host->cluster;
    for (size_t i = 0; i < cluster->resources.count; i++) {
        if (cluster->whole.load[i].reporter != host)
            continue;
        forget(&cluster->whole.load[i]);
        changes_note_all(&cluster->changes);
    }
}

static bool differ_only_in_numbers(const struct load_values *a, const struct load_values *b)
{
    bool same = a->count == b->count;
    for (size_t i = 0; same && i < a->count; i++) {
        const struct load_value *left = &a->items[i];
        const struct load_value *right = &b->items[i];
        same = left->fixed == right->fixed && left->global == right->global &&
               text_equal(left->name, right->name) && text_equal(left->text, right->text);
    }
    return same;
}

static void keep_report(struct host *host, const struct load_values *values)
{
    if (differ_only_in_numbers(&host->report, values)) {
        for (size_t i = 0; i < values->count; i++)
            host->report.items[i].number = values->items[i].number;
        return;
    }
    records_clear(&load_value_schema, &host->report);
    ARRAY_EACH(value, values)
        record_copy(&load_value_schema, ARRAY_PUSH(&host->report), value);
}

bool load_values_compare(const struct load_values *old, const struct load_values *values,
                         struct load_changes *changes)
{
    if (!differ_only_in_numbers(old, values))
        return false;
    for (size_t i = 0; i < values->count; i++)
        if (values->items[i].number != old->items[i].number)
            *ARRAY_PUSH(changes) = (struct load_change){ (int64_t)i, values->items[i].number };
    return true;
}

static void take_values(struct host *host, struct reading *own, struct texts *faults)
{
    bool is_spoilt = false;
    ARRAY_CLEAR(&host->shortcuts);
    ARRAY_EACH(value, &host->report) {
        int64_t shortcut =
            inventory_takes(value->name) ? NO_SHORTCUT : take_value(host, own, value, faults);
        *ARRAY_PUSH(&host->shortcuts) = shortcut;
        is_spoilt = is_spoilt || shortcut == SPOILS_SHORTCUTS;
    }
    if (is_spoilt)
        ARRAY_CLEAR(&host->shortcuts);
}

static void follow_report(struct host *host, int64_t now)
{
    const struct reading *memory = &host->load[RESOURCE_MEM_TOTAL];
    if (!host->has_own_pool && memory->reporter)
        supplies_find(&host->supplies, RESOURCE_MEMORY_POOL)->capacity = memory->value.number;
    host->report_time = now;
    fade_starts(host);
    changes_note_host(host);
}

bool host_set_load(struct host *host, const struct load_values *values, int64_t now,
                   struct texts *faults)
{
    size_t count = host->cluster->resources.count;
    forget_global_values(host);
    keep_report(host, values);
    struct reading *load = xalloc(count * sizeof *load);
    take_values(host, load, faults);

    bool changed = inventory_read_report(host, faults);
    for (size_t i = 0; i < count; i++) {
        changed = changed || !same_if_fixed(&load[i], &host->load[i]);
        forget(&host->load[i]);
    }
    free(host->load);
    host->load = load;
    tenures_show_cores(host);
    follow_report(host, now);
    return changed;
}

bool host_knows_changes(const struct host *host, const struct load_changes *changes)
{
    ARRAY_EACH(change, changes)
        if (change->place < 0 || (size_t)change->place >= host->report.count)
            return false;
    return host->report.count > 0;
}

bool host_change_load(struct host *host, const struct load_changes *changes, int64_t now)
{
    bool is_plain = host->shortcuts.count > 0;
    ARRAY_EACH(change, changes) {
        host->report.items[change->place].number = change->number;
        is_plain = is_plain && host->shortcuts.items[change->place] != NO_SHORTCUT &&
                   isfinite(change->number);
    }
    if (!is_plain)
        return false;
    ARRAY_EACH(change, changes) {
        size_t index = (size_t)host->shortcuts.items[change->place];
        host->load[index].value.number = scaled(host, index, change->number);
    }
    follow_report(host, now);
    return true;
}

void host_add_start(struct host *host, struct fresh_start start)
{
    if (host->cluster->adjustments.count == 0 || weight(host, start) == 0)
        return;
    *ARRAY_PUSH(&host->fresh) = start;
    host->fresh_slots += weight(host, start);
}

void host_remove_start(struct host *host, struct fresh_start start)
{
    ARRAY_EACH(fresh, &host->fresh) {
        if (fresh->time == start.time && fresh->slots == start.slots) {
            amount_add(&host->fresh_slots, -weight(host, start));
            *fresh = host->fresh.items[--host->fresh.count];
            return;
        }
    }
}

double host_adjusted_load(const struct host *host, size_t resource)
{
    const struct resource *definition = &host->cluster->resources.items[resource];
    const struct value *each = resource_values_get(&host->cluster->adjustments, resource);
    double load = host->load[resource].value.number;
    if (!each)
        return load;
    double change = each->number * host->fresh_slots;
    if (text_starts_with(definition->name, PER_PROCESSOR_PREFIX))
        change /= MAX(host->load[RESOURCE_NUM_PROC].value.number, 1);
    bool is_what_is_left =
        definition->relation == RELATION_AT_MOST || definition->relation == RELATION_BELOW;
    return is_what_is_left ? load - change : load + change;
}

const char *host_load_text(const struct host *host, const char *name)
{
    const struct resources *resources = &host->cluster->resources;
    const struct resource *resource = resources_find_exact(resources, name);
    return resource ? host->load[resource_index(resources, resource)].value.text : NULL;
}
