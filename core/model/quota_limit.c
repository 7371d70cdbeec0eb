#include "model/quota_limit.h"

#include <math.h>
#include <string.h>
#include <sys/param.h>

#include "model/offer.h"
#include "model/pattern.h"

static bool is_for_each_host(const struct quota_rule *rule)
{
    const struct quota_filter *hosts = &rule->filters[SCOPE_HOSTS];
    return hosts->is_each || (hosts->items.count == 1 && *hosts->items.items[0] != '@' &&
                              pattern_is_plain(hosts->items.items[0]));
}

/* Reads "$NAME", "$NAME*WEIGHT" or an amount of the limited resource. */
static int add_term(struct quota_limit *limit, const struct resources *resources, char *text,
                    double sign, struct drover_error *err)
{
    if (*text != '$') {
        struct value constant;
        if (resource_parse(&resources->items[limit->resource], text, &constant, err) < 0)
            return FAIL_IN(err, "a term is a number, $NAME or $NAME*NUMBER");
        limit->value.number += sign * constant.number;
        return 0;
    }
    const char *name = strsep(&text, "*") + 1;
    const struct resource *resource = resources_find(resources, name);
    double weight = 1;
    if (!resource)
        return resources_refuse_unknown(resources, name, err);
    if (resource->type > RESOURCE_TIME)
        return INVALID(err, "$%s is not a number", name);
    if (text && parse_real(text, &weight, err) < 0)
        return -1;
    *ARRAY_PUSH(&limit->terms) =
        (struct limit_term){ resource_index(resources, resource), sign * weight };
    return 0;
}

static int parse_sum(struct quota_limit *limit, const struct resources *resources, const char *text,
                     struct drover_error *err)
{
    struct buffer term = { 0 };
    int status = 0;
    for (char sign = '+'; status == 0 && sign; sign = *text++) {
        for (; !strchr("+-", *text); text++)
            if (*text != ' ')
                buffer_add_char(&term, *text);
        char *piece = buffer_take_text(&term);
        status = add_term(limit, resources, piece, sign == '-' ? -1 : 1, err);
        free(piece);
    }
    return status;
}

int quota_limit_parse(struct quota_limit *limit, const struct resources *resources,
                      const struct quota_rule *rule, const struct setting *text,
                      struct drover_error *err)
{
    const struct resource *resource = resources_find(resources, text->name);
    if (!resource)
        return resources_refuse_unknown(resources, text->name, err);
    limit->resource = resource_index(resources, resource);
    if (resource->type > RESOURCE_TIME || !strchr(text->value, '$')) {
        if (resource_parse(resource, text->value, &limit->value, err) < 0)
            return FAIL_IN(err, "%s", text->name);
        return limit->value.number < 0 ? INVALID(err, "%s cannot be below 0", text->name) : 0;
    }
    if (!is_for_each_host(rule))
        return INVALID(err,
                       "%s depends on the host, so the rule needs \"hosts {*}\", another "
                       "list in braces, or one host",
                       text->value);
    /* Waiting jobs are grouped by the limits on run time, so those have to be known. */
    if (limit->resource == RESOURCE_S_RT || limit->resource == RESOURCE_H_RT)
        return INVALID(err, "%s cannot depend on the host; give a time", text->name);
    return parse_sum(limit, resources, text->value, err) < 0 ? FAIL_IN(err, "%s", text->name) : 0;
}

void quota_limit_clear(struct quota_limit *limit)
{
    text_replace(&limit->value.text, NULL);
    ARRAY_CLEAR(&limit->terms);
}

struct value quota_limit_on(const struct quota_limit *limit, const struct host *host)
{
    struct value value = limit->value;
    ARRAY_EACH(term, &limit->terms) {
        bool is_consumable = host->cluster->resources.items[term->resource].consumption;
        struct offer offer = host_offer(host, term->resource, is_consumable ? VIEW_IDLE : 0);
        if (offer.source == OFFER_NONE)
            return (struct value){ .number = host->up ? 0 : INFINITY };
        value.number += term->weight * offer.value.number;
    }
    value.number = MAX(value.number, 0);
    return value;
}

bool quota_limit_varies(const struct quota_limit *limit, const struct host *host)
{
    ARRAY_EACH(term, &limit->terms) {
        struct offer offer = host_offer(host, term->resource, 0);
        if (offer.varies || offer.source == OFFER_NONE || offer.level == LEVEL_GLOBAL)
            return true;
    }
    return false;
}

static int check_rule(const struct resources *resources, const struct quota_rule *rule,
                      struct drover_error *err)
{
    bool *seen = xalloc(resources->count * sizeof *seen);
    int status = 0;
    for (size_t i = 0; status == 0 && i < rule->limits.count; i++) {
        struct quota_limit limit = { 0 };
        status = quota_limit_parse(&limit, resources, rule, &rule->limits.items[i], err);
        if (status == 0 && seen[limit.resource])
            status = INVALID(err, "%s is limited twice", resources->items[limit.resource].name);
        seen[limit.resource] = true;
        quota_limit_clear(&limit);
    }
    free(seen);
    return status;
}

int quota_limits_check(const struct resources *resources, const char *rules,
                       struct drover_error *err)
{
    struct quota_rules parsed = { 0 };
    int status = quota_rules_parse(&parsed, rules, err);
    for (size_t i = 0; status == 0 && i < parsed.count; i++)
        if (check_rule(resources, &parsed.items[i], err) < 0)
            status = FAIL_IN(err, "rule %zu", i + 1);
    quota_rules_clear(&parsed);
    return status;
}
