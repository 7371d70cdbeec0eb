/* The rules for a licence in the configuration. */
#include <math.h>
#include <strings.h>

#include "model/license.h"

#define SHORTEST_INTERVAL 0.1

enum {
    LONGEST_INTERVAL = 86400,
    MAX_SHARE = 1000000,
    MAX_STATUS = 255
};

static int check_source(const struct config_object *license, struct drover_error *err)
{
    double count = config_get_number(license, "count");
    bool is_read = !value_is_none(config_get(license, "lmstat"));
    bool is_remote = config_get_number(license, "remote") != 0;
    if ((count > 0) + is_read + is_remote > 1)
        return INVALID(err, "give only one of count, lmstat and remote");
    if (count > LICENSE_MAX_SEATS)
        return INVALID(err, "its count may be %d at most", LICENSE_MAX_SEATS);
    bool has_shares = !value_is_none(config_get(license, "shares")) ||
                      !value_is_none(config_get(license, "project_shares"));
    if (is_remote && (has_shares || isfinite(config_get_number(license, "duration"))))
        return INVALID(err, "the shares and duration of a remote licence are set at its authority");
    return 0;
}

static int check_times(const struct config_object *license, struct drover_error *err)
{
    double interval = config_get_number(license, "interval");
    double stale_after = config_get_number(license, "stale_after");
    if (interval < SHORTEST_INTERVAL || interval > LONGEST_INTERVAL)
        return INVALID(err, "its interval must be from 0.1 s to a day");
    if (stale_after != 0 && (stale_after <= interval || isinf(stale_after)))
        return INVALID(err, "its stale_after must be finite, and longer than its interval");
    if (config_get_number(license, "duration") <= 0)
        return INVALID(err, "its duration must be more than 0; INFINITY is as long as the job");
    return 0;
}

/* A complex of the same name may give it a shortcut and an urgency. */
static int check_name(const struct config *config, const struct resources *resources,
                      const struct config_object *license, struct drover_error *err)
{
    const struct resource *resource = resources_find(resources, license->name);
    if (!resource->is_brokered)
        return INVALID(err,
                       "that name stands for resource \"%s\"; choose another, and give the "
                       "server's name as its feature",
                       resource->name);
    const struct config_object *complex = config_find(config, &complex_kind, license->name);
    if (complex && (resource->type != RESOURCE_INT || resource->is_map || resource->fallback != 0))
        return INVALID(err, "the complex of that name must be an INT with the default 0, or go");
    return 0;
}

static const char *name_at_server(const struct config_object *license)
{
    const char *feature = config_get(license, "feature");
    return value_is_none(feature) ? license->name : feature;
}

static bool reads_same_seats(const struct config_object *a, const struct config_object *b)
{
    return strcasecmp(name_at_server(a), name_at_server(b)) == 0 &&
           text_equal(config_get(a, "lmstat"), config_get(b, "lmstat")) &&
           text_equal(config_get(a, "sensor"), config_get(b, "sensor"));
}

/* Of two such licences, at least one names its feature. */
static int check_feature(const struct config *config, const struct config_object *license,
                         struct drover_error *err)
{
    if (value_is_none(config_get(license, "lmstat")) ||
        value_is_none(config_get(license, "feature")))
        return 0;
    struct config_objects all = config_all(config, &license_kind);
    ARRAY_EACH(other, &all)
        if (!text_equal(other->name, license->name) && reads_same_seats(other, license))
            return INVALID(err,
                           "licence \"%s\" reads the same feature with the same command, so each "
                           "seat would be promised twice; for a second name, give its complex a "
                           "shortcut",
                           other->name);
    return 0;
}

int license_check(const struct config *config, const struct resources *resources,
                  const struct config_object *license, struct drover_error *err)
{
    if (check_source(license, err) < 0 || check_times(license, err) < 0 ||
        check_feature(config, license, err) < 0)
        return -1;
    return check_name(config, resources, license, err);
}

int license_check_shares(const char *value, struct drover_error *err)
{
    struct settings pairs = { 0 };
    value_pairs(value, &pairs);
    int status = 0;
    int64_t share;
    ARRAY_EACH(pair, &pairs)
        if (status == 0 && parse_integer(text_or(pair->value, ""), 0, MAX_SHARE, &share, err) < 0)
            status = FAIL_IN(err, "the share of \"%s\"", pair->name);
    settings_clear(&pairs);
    return status;
}

int license_check_statuses(const char *value, struct drover_error *err)
{
    struct texts words = { 0 };
    value_items(value, &words);
    int status = 0;
    int64_t number;
    for (size_t i = 0; status == 0 && i < words.count; i++)
        status = parse_integer(words.items[i], 1, MAX_STATUS, &number, err);
    texts_clear(&words);
    return status;
}
