/* What qquota shows: the counters that are in use, and the limits on single requests. */
#include <string.h>

#include "master/requests.h"
#include "model/pattern.h"

enum {
    MAX_PATTERNS = 100 /* in each list of a query */
};

struct listing {
    struct session *session;
    const struct state *state;
    struct quota_filter wanted[SCOPE_COUNT]; /* borrowed from the query */
    bool *hosts;                             /* by index: whether it is wanted */
    bool *resources;
};

/* The master looks up no names here, so it knows a user's group only from a job that runs. */
static char *group_of(const struct listing *listing, const char *user)
{
    if (text_equal(user, listing->session->user.name))
        return listing->session->user.group;
    size_t position = 0;
    for (struct run *run; (run = map_next(&listing->state->runs, &position));)
        if (text_equal(run->record.allocation.user, user))
            return run->record.allocation.group;
    return NULL;
}

/* Users cannot be listed, so a pattern may stand for one that any rule admits. */
static bool admits_wanted_user(const struct listing *listing, const struct quota_filter *filter)
{
    bool admitted = filter->items.count == 0;
    ARRAY_EACH(user, &listing->wanted[SCOPE_USERS].items) {
        if (admitted || !pattern_is_plain(*user))
            return true;
        struct texts sets = { 0 };
        struct owner owner = { .name = *user, .group = group_of(listing, *user) };
        membership_sets(&listing->state->cluster->membership, &owner, &sets);
        admitted = quota_filter_admits(filter, *user, &sets);
        texts_clear(&sets);
    }
    return admitted;
}

static bool admits_wanted_object(const struct listing *listing, const struct quota *quota,
                                 enum scope scope, const struct object_kind *kind)
{
    const struct quota_filter *wanted = &listing->wanted[scope];
    struct config_objects objects = config_all(&listing->state->cluster->config, kind);
    ARRAY_EACH(object, &objects)
        if (quota_filter_admits(wanted, object->name, NULL) &&
            quota_filter_admits(&quota->rule.filters[scope], object->name, NULL))
            return true;
    return wanted->items.count == 0;
}

static bool is_rule_wanted(const struct listing *listing, const struct quota *quota)
{
    bool has_host = listing->wanted[SCOPE_HOSTS].items.count == 0;
    for (size_t i = 0; !has_host && i < listing->state->cluster->hosts.count; i++)
        has_host = listing->hosts[i] && quota->on_host[i];
    return has_host && admits_wanted_user(listing, &quota->rule.filters[SCOPE_USERS]) &&
           admits_wanted_object(listing, quota, SCOPE_PROJECTS, &project_kind) &&
           admits_wanted_object(listing, quota, SCOPE_PES, &pe_kind) &&
           admits_wanted_object(listing, quota, SCOPE_QUEUES, &queue_kind);
}

static bool is_counter_wanted(const struct listing *listing, const struct quota_counter *counter)
{
    for (enum scope scope = 0; scope < SCOPE_HOSTS; scope++)
        if (counter->names[scope] &&
            !quota_filter_admits(&listing->wanted[scope], counter->names[scope], NULL))
            return false;
    return !counter->names[SCOPE_HOSTS] ||
           listing->hosts[counter->host - listing->state->cluster->hosts.items];
}

/* `counter` is NULL for a meter that does not count. */
static void send_row(const struct listing *listing, const struct quota_meter *meter,
                     const struct quota_counter *counter)
{
    const struct quota *quota = meter->quota;
    const struct resource *resource =
        &listing->state->cluster->resources.items[meter->limit.resource];
    struct quota_row row = { .set = xstrdup(quota->set),
                             .rule = xstrdup(quota->label),
                             .resource = xstrdup(resource->name),
                             .limit = xstrdup(meter->text->value) };
    if (counter)
        row.used = xstrdup(resource_format_amount(resource, counter->supply.used).text);
    if (counter && meter->limit.terms.count)
        text_replace(&row.limit, resource_format_amount(
                                     resource, quota_limit_on(&meter->limit, counter->host).number)
                                     .text);
    for (enum scope scope = 0; scope < SCOPE_COUNT; scope++) {
        char *list = texts_join(&quota->rule.filters[scope].items, ",");
        if (*list)
            settings_put(&row.filters, scope_words[scope],
                         text_or(counter ? counter->names[scope] : NULL, list));
        free(list);
    }
    session_reply(listing->session, MESSAGE_QUOTA_ROW, &row);
    record_clear(&quota_row_schema, &row);
}

static int compare_counters(const void *a, const void *b)
{
    return strcmp((*(const struct quota_counter *const *)a)->key,
                  (*(const struct quota_counter *const *)b)->key);
}

static void send_meter(const struct listing *listing, const struct quota_meter *meter)
{
    ARRAY_OF(const struct quota_counter *) counters = { 0 };
    size_t position = 0;
    for (const struct quota_counter *counter; (counter = map_next(&meter->counters, &position));)
        if (counter->supply.used > 0 && is_counter_wanted(listing, counter))
            *ARRAY_PUSH(&counters) = counter;
    ARRAY_SORT(&counters, compare_counters);
    ARRAY_EACH(counter, &counters)
        send_row(listing, meter, *counter);
    if (!meter->counts)
        send_row(listing, meter, NULL);
    ARRAY_CLEAR(&counters);
}

static void send_quotas(const struct listing *listing)
{
    ARRAY_EACH(quota, &listing->state->cluster->quotas) {
        if (!(*quota)->set || !is_rule_wanted(listing, *quota))
            continue;
        ARRAY_EACH(meter, &(*quota)->meters)
            if (listing->resources[meter->limit.resource])
                send_meter(listing, meter);
    }
}

static int check_patterns(const struct texts *patterns, struct drover_error *err)
{
    if (patterns->count > MAX_PATTERNS)
        return INVALID(err, "a list may have %d names at most; use a pattern", MAX_PATTERNS);
    ARRAY_EACH(pattern, patterns)
        if (pattern_check(*pattern, err) < 0)
            return -1;
    return 0;
}

static int mark_resources(const struct resources *resources, const struct texts *names, bool *marks,
                          struct drover_error *err)
{
    memset(marks, names->count == 0, resources->count * sizeof *marks);
    ARRAY_EACH(name, names) {
        const struct resource *resource = resources_find(resources, *name);
        if (!resource)
            return resources_refuse_unknown(resources, *name, err);
        marks[resource_index(resources, resource)] = true;
    }
    return 0;
}

static int list_quotas(struct session *session, void *request, struct drover_error *err)
{
    struct quota_query *query = request;
    const struct cluster *cluster = session->master->state->cluster;
    if (query->users.count == 0)
        texts_add(&query->users, session->user.name);
    struct listing listing = { .session = session,
                               .state = session->master->state,
                               .wanted = { [SCOPE_USERS].items = query->users,
                                           [SCOPE_PROJECTS].items = query->projects,
                                           [SCOPE_PES].items = query->pes,
                                           [SCOPE_QUEUES].items = query->queues,
                                           [SCOPE_HOSTS].items = query->hosts } };
    for (enum scope scope = 0; scope < SCOPE_COUNT; scope++)
        if (check_patterns(&listing.wanted[scope].items, err) < 0)
            return -1;
    listing.hosts = quota_filter_hosts(&listing.wanted[SCOPE_HOSTS], cluster);
    listing.resources = xalloc(cluster->resources.count * sizeof *listing.resources);
    int status = mark_resources(&cluster->resources, &query->resources, listing.resources, err);
    if (status == 0)
        send_quotas(&listing);
    free(listing.hosts);
    free(listing.resources);
    return status < 0 ? -1 : REQUEST_DONE;
}

const struct request_handler list_quotas_handler = { .serve = list_quotas };
