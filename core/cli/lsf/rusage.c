#include "cli/lsf/rusage.h"

#include <string.h>
#include <strings.h>

/* What stands between two "||". */
struct alternative {
    struct reserves reserves;
    struct texts licenses; /* "NAME=SEATS[:duration=SECONDS]" */
};

/* Cuts "/task", "/host" or "/job" off an amount. */
static int take_scope(char *amount, enum scope *scope, struct drover_error *err)
{
    static const char *const names[] = {
        [SCOPE_JOB] = "/job", [SCOPE_HOST] = "/host", [SCOPE_TASK] = "/task"
    };
    char *slash = strchr(amount, '/');
    for (size_t i = SCOPE_JOB; slash && i < LENGTH_OF(names); i++) {
        if (strcasecmp(slash, names[i]) == 0) {
            *slash = '\0';
            *scope = i;
            return 0;
        }
    }
    return slash ? INVALID(err, "\"%s\" is not /job, /host or /task", slash) : 0;
}

static int add_reserve(struct alternative *alternative, const struct lsf_site *site,
                       const struct resource *resource, char *amount, struct drover_error *err)
{
    struct reserve reserve = { .resource = resource };
    if (resource_is_textual(resource) || resource->type == RESOURCE_BOOL)
        return INVALID(err, "\"%s\" is no amount; put it in select[]", resource->name);
    if (take_scope(amount, &reserve.scope, err) < 0)
        return -1;
    int status = resource->type == RESOURCE_MEMORY
                     ? lsf_parse_size(amount, site->params.usage_unit, &reserve.amount, err)
                     : parse_real(amount, &reserve.amount, err);
    if (status < 0)
        return FAIL_IN(err, "%s", resource->name);
    *ARRAY_PUSH(&alternative->reserves) = reserve;
    return 0;
}

static int add_license(struct alternative *alternative, const struct resource *resource,
                       char *seats, double seconds, struct drover_error *err)
{
    enum scope scope = SCOPE_JOB;
    if (take_scope(seats, &scope, err) < 0)
        return -1;
    if (scope != SCOPE_JOB)
        return INVALID(err, "licence \"%s\" is counted for the job; give the total",
                       resource->name);
    struct label duration = label_format(":duration=%.0f", seconds);
    texts_adopt(&alternative->licenses,
                xformat("%s=%s%s", resource->name, seats, seconds > 0 ? duration.text : ""));
    return 0;
}

/* Minutes, unless it ends in s, m or h. */
static int read_duration(const char *text, double *seconds, struct drover_error *err)
{
    char *number = xmemdup(text, strcspn(text, "smh"));
    const char *unit = text + strlen(number);
    bool is_valid = strlen(unit) <= 1 && parse_real(number, seconds, err) == 0;
    free(number);
    if (*unit != 's')
        *seconds *= SECONDS_PER_MINUTE * (*unit == 'h' ? MINUTES_PER_HOUR : 1);
    return is_valid && *seconds >= 1
               ? 0
               : INVALID(err, "duration \"%s\" is not a time; write one such as 10, 30s or 2h",
                         text);
}

static int add_pair(struct alternative *alternative, const struct lsf_site *site,
                    struct setting *pair, double seconds, struct drover_error *err)
{
    if (text_equal(pair->name, "duration"))
        return 0;
    if (text_equal(pair->name, "decay"))
        return text_equal(pair->value, "0")
                   ? 0
                   : INVALID(err, "Drover cannot honour \"decay\"; leave it out");
    const struct resource *resource = lsf_find_resource(site, pair->name);
    if (!resource && text_starts_with(pair->name, "ngpus"))
        resource = lsf_find_resource(site, "gpu");
    if (!resource)
        return resources_refuse_unknown(&site->catalog.resources, pair->name, err);
    if (resource->is_brokered)
        return add_license(alternative, resource, pair->value, seconds, err);
    if (seconds > 0)
        return INVALID(err,
                       "Drover honours \"duration\" only for licences, and a job keeps its %s to "
                       "the end; set that apart with a comma",
                       pair->name);
    return add_reserve(alternative, site, resource, pair->value, err);
}

/* A duration counts for all that stands between the same two commas. */
static int add_group(struct alternative *alternative, const struct lsf_site *site, const char *text,
                     struct drover_error *err)
{
    struct settings pairs = { 0 };
    double seconds = 0;
    int status = requirements_split(text, &pairs, err);
    const char *duration = settings_get(&pairs, "duration");
    if (status == 0 && duration && pairs.count == 1)
        status = INVALID(err, "\"duration\" follows no licence; put \":\" before it");
    if (status == 0 && duration)
        status = read_duration(duration, &seconds, err);
    for (size_t i = 0; status == 0 && i < pairs.count; i++)
        status = add_pair(alternative, site, &pairs.items[i], seconds, err);
    settings_clear(&pairs);
    return status;
}

static int read_alternative(struct alternative *alternative, const struct lsf_site *site,
                            const char *text, struct drover_error *err)
{
    struct texts groups = { 0 };
    texts_split(&groups, text, ",");
    int status = 0;
    for (size_t i = 0; status == 0 && i < groups.count; i++)
        status = add_group(alternative, site, groups.items[i], err);
    texts_clear(&groups);
    return status;
}

static bool has_reserve(const struct reserves *reserves, const struct reserve *wanted)
{
    ARRAY_EACH(reserve, reserves)
        if (reserve->resource == wanted->resource && reserve->amount == wanted->amount &&
            reserve->scope == wanted->scope)
            return true;
    return false;
}

static bool differ_in_licenses_alone(const struct alternative *a, const struct alternative *b)
{
    bool is_so = a->licenses.count && b->licenses.count && a->reserves.count == b->reserves.count;
    ARRAY_EACH(reserve, &a->reserves)
        is_so = is_so && has_reserve(&b->reserves, reserve);
    return is_so;
}

/* In -l, the first licence's name is the item's, and all the rest is its value. */
static void put_licenses(struct requirements *requirements, const struct texts *choices)
{
    char *text = texts_join(choices, "||");
    char *equals = strchr(text, '=');
    if (equals) {
        *equals = '\0';
        settings_put(&requirements->licenses, text, equals + 1);
    }
    free(text);
}

int rusage_add(struct requirements *requirements, const struct lsf_site *site, const char *text,
               struct drover_error *err)
{
    struct texts parts = { 0 };
    struct texts choices = { 0 };
    ARRAY_OF(struct alternative) all = { 0 };
    texts_split(&parts, text, "|");
    int status = 0;
    for (size_t i = 0; status == 0 && i < parts.count; i++) {
        struct alternative *alternative = ARRAY_PUSH(&all);
        status = read_alternative(alternative, site, parts.items[i], err);
        if (status == 0 && i > 0 && !differ_in_licenses_alone(all.items, alternative))
            status = INVALID(err, "Drover honours \"||\" only between licences; make the other "
                                  "amounts the same on each side");
        texts_adopt(&choices, texts_join(&alternative->licenses, "&&"));
    }
    for (size_t i = 0; all.count && i < all.items[0].reserves.count; i++)
        *ARRAY_PUSH(&requirements->reserves) = all.items[0].reserves.items[i];
    put_licenses(requirements, &choices);
    ARRAY_EACH(alternative, &all) {
        ARRAY_CLEAR(&alternative->reserves);
        texts_clear(&alternative->licenses);
    }
    ARRAY_CLEAR(&all);
    texts_clear(&choices);
    texts_clear(&parts);
    return status;
}
