#include "model/request.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

#include "model/binding.h"
#include "model/formula.h"
#include "model/license.h"
#include "model/pattern.h"

#define RECORD struct request
SCHEMA(request, LIST(1, hard, setting_schema), LIST(2, soft, setting_schema), FIELD(3, hard_queues),
       FIELD(4, soft_queues), FIELD(5, pe), FIELD(6, min_slots), FIELD(7, max_slots),
       FIELD(8, reserve), FIELD(9, select), INTERNAL(10, users), FIELD(11, master_queues),
       FIELD(12, spread), FIELD(50, binding), FIELD(51, mbind), FIELD(60, checkpoint),
       INTERNAL(90, order), FIELD(100, slot_gaps));
#undef RECORD

int spread_parse(const char *text, struct spread *spread, struct drover_error *err)
{
    static const char *const names[] = { [RULE_ONE_HOST] = "$pe_slots",
                                         [RULE_FILL_UP] = "$fill_up",
                                         [RULE_ROUND_ROBIN] = "$round_robin" };
    *spread = (struct spread){ .rule = RULE_ONE_HOST };
    while (spread->rule < RULE_FIXED && !text_equal(text, names[spread->rule]))
        spread->rule++;
    if (spread->rule != RULE_FIXED ||
        parse_integer(text, 1, INT32_MAX, &spread->slots_per_host, err) == 0)
        return 0;
    return INVALID(err, "\"%s\" is not $pe_slots, $fill_up, $round_robin or a number of slots",
                   text);
}

/* Its value is the seats of its first term. */
static int parse_license(const struct resources *resources, const struct setting *item,
                         struct value *value, struct drover_error *err)
{
    struct license_terms terms = { 0 };
    int status = license_parse_item(resources, item, &terms, err);
    *value = (struct value){ .number = terms.count ? (double)terms.items->seats : 0 };
    ARRAY_CLEAR(&terms);
    return status;
}

int request_parse_item(const struct resources *resources, const struct setting *item,
                       const struct resource **resource, struct value *value,
                       struct drover_error *err)
{
    const struct resource *found = resources_find(resources, item->name);
    if (!found) {
        resources_refuse_unknown(resources, item->name, err);
        return -1;
    }
    if (found == &resources->items[RESOURCE_SLOTS])
        return INVALID(err, "\"slots\" cannot be requested with -l; use -pe smp N");
    if (!found->requestable)
        return INVALID(err, "resource \"%s\" cannot be requested", item->name);
    if (!item->value && found->type != RESOURCE_BOOL)
        return INVALID(err, "resource \"%s\" needs a value; write %s=VALUE", item->name,
                       item->name);
    *resource = found;
    if (found->is_brokered)
        return parse_license(resources, item, value, err);
    const char *text = text_or(item->value, "true");
    if (found->is_map && resource_parse(found, text, value, err) < 0)
        return INVALID(err, "a job asks for a number of ids, as in %s=1, and cannot name them",
                       item->name);
    if ((resource_is_textual(found) && pattern_check(text, err) < 0) ||
        resource_parse(found, text, value, err) < 0)
        return FAIL_IN(err, "%s", item->name);
    if (found->consumption && value->number < 0) {
        free(value->text);
        return INVALID(err, "a job cannot use less than none of \"%s\"", item->name);
    }
    return resource_check_whole(found, value->number, err);
}

static int normalise_items(struct settings *items, const struct resources *resources,
                           struct drover_error *err)
{
    struct settings normal = { 0 };
    ARRAY_EACH(item, items) {
        const struct resource *resource;
        struct value value;
        if (request_parse_item(resources, item, &resource, &value, err) < 0) {
            settings_clear(&normal);
            return -1;
        }
        if (resource->type == RESOURCE_TIME && isfinite(value.number))
            settings_put(&normal, resource->name, label_format("%.15g", value.number).text);
        else
            settings_put(&normal, resource->name, text_or(item->value, "TRUE"));
        free(value.text);
    }
    settings_clear(items);
    *items = normal;
    return 0;
}

static int check_licenses(const struct request *request, const struct resources *resources,
                          struct drover_error *err)
{
    ARRAY_EACH(item, &request->soft)
        if (resources_find(resources, item->name)->is_brokered)
            return INVALID(err,
                           "licence \"%s\" cannot be a -soft request; give alternatives with "
                           "\"||\"",
                           item->name);
    struct license_terms terms = { 0 };
    int status = license_gather(resources, &request->hard, &terms, err);
    ARRAY_CLEAR(&terms);
    return status;
}

static int check_order(const struct request *request, const struct resources *resources,
                       struct drover_error *err)
{
    if (request->order.count > REQUEST_MAX_ORDER)
        return INVALID(err, "a job may order hosts by at most %d keys", REQUEST_MAX_ORDER);
    ARRAY_EACH(formula, &request->order)
        if (formula_check_request(resources, *formula, err) < 0)
            return FAIL_IN(err, "order \"%.200s\"", *formula);
    return 0;
}

int request_normalise(struct request *request, const struct resources *resources,
                      struct drover_error *err)
{
    size_t items = request->hard.count + request->soft.count + request->hard_queues.count +
                   request->soft_queues.count + request->users.count + request->master_queues.count;
    if (items > REQUEST_MAX_ITEMS)
        return INVALID(err, "a job may name at most %d resources and queues", REQUEST_MAX_ITEMS);
    if (request_normalise_slots(request, err) < 0)
        return -1;
    if (request->pe && pattern_check(request->pe, err) < 0)
        return FAIL_IN(err, "-pe");
    if (request->spread && !request->pe)
        return INVALID(err, "-par is only for parallel jobs; add -pe, or leave it out");
    if (request->spread && spread_parse(request->spread, &(struct spread){ 0 }, err) < 0)
        return FAIL_IN(err, "-par");
    if (request->select.count > REQUEST_MAX_SELECTIONS)
        return INVALID(err, "a job may have at most %d of -select", REQUEST_MAX_SELECTIONS);
    ARRAY_EACH(formula, &request->select)
        if (formula_check_request(resources, *formula, err) < 0)
            return FAIL_IN(err, "-select \"%.200s\"", *formula);
    if (check_order(request, resources, err) < 0)
        return -1;
    if (binding_normalise(request, err) < 0 || normalise_items(&request->hard, resources, err) < 0)
        return -1;
    if (normalise_items(&request->soft, resources, err) < 0)
        return -1;
    return check_licenses(request, resources, err);
}

double request_limit(const struct request *request, enum resource_index limit)
{
    const struct resource *resource = &builtin_resources.items[limit];
    const char *text = settings_get(&request->hard, resource->name);
    struct value value;
    struct drover_error ignored;
    return text && resource_parse(resource, text, &value, &ignored) == 0 ? value.number : INFINITY;
}

static void add_options(struct texts *words, const struct texts *queues,
                        const struct settings *resources)
{
    if (queues->count) {
        texts_add(words, "-q");
        texts_adopt(words, texts_join(queues, ","));
    }
    if (resources->count) {
        texts_add(words, "-l");
        texts_adopt(words, settings_format(resources));
    }
}

char *request_format(const struct request *request)
{
    struct texts words = { 0 };
    add_options(&words, &request->hard_queues, &request->hard);
    if (request->pe)
        texts_adopt(&words, xformat("-pe %s %s", request->pe, request_format_slots(request).text));
    if (request->spread)
        texts_adopt(&words, xformat("-par %s", request->spread));
    ARRAY_EACH(queue, &request->master_queues)
        texts_adopt(&words, xformat("-masterq %s", *queue));
    ARRAY_EACH(formula, &request->select)
        texts_adopt(&words, xformat("-select \"%s\"", *formula));
    if (request->binding)
        texts_adopt(&words, xformat("-binding %s", request->binding));
    if (request->mbind)
        texts_adopt(&words, xformat("-mbind %s", request->mbind));
    if (request->checkpoint)
        texts_adopt(&words, xformat("-ckpt %s", request->checkpoint));
    if (request->reserve)
        texts_add(&words, "-R y");
    if (request->soft_queues.count || request->soft.count)
        texts_add(&words, "-soft");
    add_options(&words, &request->soft_queues, &request->soft);
    char *text = words.count ? texts_join(&words, " ") : NULL;
    texts_clear(&words);
    return text;
}

double request_run_time(const struct request *request)
{
    double hard = request_limit(request, RESOURCE_H_RT);
    return isfinite(hard) ? hard : request_limit(request, RESOURCE_S_RT);
}
