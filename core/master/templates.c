#include "master/templates.h"

#include <string.h>
#include <sys/param.h>

#include "base/clock.h"
#include "base/paths.h"
#include "master/nodes.h"
#include "master/observers.h"
#include "model/host_groups.h"
#include "model/method.h"
#include "sched/demand.h"

enum {
    REVIEW_MS = 500
};

/* One look at one template. */
struct review {
    struct master *master;
    const struct config_object *object;
    const int64_t *tasks; /* by the index of a host */
    struct fleet fleet;
    struct standbys standbys;
    struct method command; /* the last that was asked for */
    bool has_switched;
};

static int64_t count_startable(const struct drover_job *waiting)
{
    return job_count_startable(CONTAINER_OF(waiting, struct job, sched));
}

static struct host_set hosts_of(const struct cluster *cluster, const struct config_object *template)
{
    struct host_set set = { 0 };
    struct drover_error checked;
    host_set_add(&set, &cluster->config, config_get(template, "hostlist"), &checked);
    return set;
}

/* In the order in which hosts get jobs on paper. */
enum power {
    POWER_STARTED,
    POWER_UNKNOWN,
    POWER_OFF
};

static enum power power_of(const struct host *host)
{
    if (host->is_started)
        return POWER_STARTED;
    return host->is_off ? POWER_OFF : POWER_UNKNOWN;
}

static int64_t tasks_on(const struct review *review, const struct host *host)
{
    return review->tasks[host - host->cluster->hosts.items];
}

static void measure_room(struct review *review, const struct host_set *set)
{
    int64_t most = (int64_t)config_get_number(review->object, "max_hosts");
    review->fleet.room = most ? most : INT64_MAX;
    ARRAY_EACH(object, &set->hosts) {
        struct host *host = cluster_find_host(review->master->state->cluster, (*object)->name);
        host->is_started = host->is_started || host->up || tasks_on(review, host);
        review->fleet.room -= host->is_started;
    }
}

static void list_standbys(struct review *review)
{
    const struct cluster *cluster = review->master->state->cluster;
    struct host_set set = hosts_of(cluster, review->object);
    measure_room(review, &set);
    int64_t now = clock_monotonic();
    for (enum power power = POWER_STARTED; power <= POWER_OFF; power++) {
        ARRAY_EACH(object, &set.hosts) {
            struct host *host = cluster_find_host(cluster, (*object)->name);
            if (power_of(host) == power)
                *ARRAY_PUSH(&review->standbys) =
                    (struct standby){ .host = host,
                                      .fleet = host->is_started ? NULL : &review->fleet,
                                      .may_start = !host->up && host->off_until <= now };
        }
    }
    host_set_clear(&set);
}

/* What room the waiting jobs leave goes to the earliest hosts, for min_hosts. */
static void share_out_room(struct review *review)
{
    ARRAY_EACH(standby, &review->standbys)
        if (standby->may_start && standby->fleet && !standby->is_wanted)
            standby->may_start = review->fleet.room-- > 0;
}

static struct host *find_standby(const struct review *review, const char *name)
{
    ARRAY_EACH(standby, &review->standbys)
        if (text_equal(standby->host->name, name))
            return standby->host;
    return NULL;
}

static const char *const *command_for(void *context, const char *setting, const char *host)
{
    struct review *review = context;
    const char *values[METHOD_VARIABLE_COUNT] = { [VARIABLE_HOST] = host,
                                                  [VARIABLE_SGE_ROOT] = review->master->daemon.root,
                                                  [VARIABLE_SGE_CELL] = CELL_NAME };
    struct drover_error checked;
    method_clear(&review->command);
    method_parse(config_get(review->object, setting), values, &review->command, &checked);
    return (const char *const *)texts_vector(&review->command.words);
}

static const char *const *start_command(void *context, const char *host)
{
    return command_for(context, "start_command", host);
}

static const char *const *stop_command(void *context, const char *host)
{
    return command_for(context, "stop_command", host);
}

static void switch_host(void *context, const char *name, bool is_on, double pause_seconds)
{
    struct review *review = context;
    struct host *host = find_standby(review, name);
    if (!host)
        return;
    review->has_switched = review->has_switched || host->is_off == is_on;
    host->is_started = is_on;
    host->is_off = !is_on;
    host->off_until = clock_monotonic() + (int64_t)(pause_seconds * MS_PER_SECOND);
    const struct node *node = nodes_find(review->master, host->name);
    if (node && !is_on)
        session_close(node->session);
}

static int64_t *count_tasks_by_host(const struct state *state)
{
    const struct cluster *cluster = state->cluster;
    int64_t *counts = xalloc(cluster->hosts.count * sizeof *counts);
    size_t position = 0;
    for (const struct run *run; (run = map_next(&state->runs, &position));)
        ARRAY_EACH(part, &run->parts)
            counts[cluster_find_host(cluster, part->host) - cluster->hosts.items]++;
    return counts;
}

static const struct drover_observer_ops *find_tender(const struct master *master,
                                                     const struct cluster *cluster)
{
    return observers_find(master->observers, cluster, offsetof(struct drover_observer_ops, tend));
}

static void show_to_observers(struct review *review)
{
    const struct cluster *cluster = review->master->state->cluster;
    ARRAY_OF(struct drover_template_host) hosts = { 0 };
    ARRAY_OF(const struct drover_template_host *) pointers = { 0 };
    ARRAY_EACH(standby, &review->standbys)
        *ARRAY_PUSH(&hosts) = (struct drover_template_host){
            .size = sizeof *hosts.items,
            .name = standby->host->name,
            .is_up = standby->host->up,
            .is_wanted = standby->is_wanted,
            .may_start = standby->may_start,
            .tasks = tasks_on(review, standby->host),
        };
    ARRAY_EACH(host, &hosts)
        *ARRAY_PUSH(&pointers) = host;
    struct drover_template template = {
        .size = sizeof template,
        .name = review->object->name,
        .hosts = pointers.items,
        .host_count = pointers.count,
        .min_hosts = (int64_t)config_get_number(review->object, "min_hosts"),
        .idle_seconds = config_get_number(review->object, "idle_time"),
        .start_seconds = config_get_number(review->object, "start_timeout"),
        .context = review,
        .start_command = start_command,
        .stop_command = stop_command,
        .switch_host = switch_host,
    };
    const struct drover_observer_ops *tender = find_tender(review->master, cluster);
    if (tender)
        tender->tend(observers_services(review->master->observers, cluster), &template);
    ARRAY_CLEAR(&pointers);
    ARRAY_CLEAR(&hosts);
}

/* The templates are surveyed together, so that one job starts a host of only one of them. */
static void survey(struct state *state, struct review *reviews, size_t count)
{
    struct standbys all = { 0 };
    for (size_t i = 0; i < count; i++)
        ARRAY_EACH(standby, &reviews[i].standbys)
            *ARRAY_PUSH(&all) = *standby;
    demand_survey(state->backlog, &all, count_startable);
    size_t next = 0;
    for (size_t i = 0; i < count; i++)
        ARRAY_EACH(standby, &reviews[i].standbys)
            *standby = all.items[next++];
    ARRAY_CLEAR(&all);
}

static void review_all(uv_timer_t *timer)
{
    struct master *master = CONTAINER_OF(timer, struct master, reviewing);
    if (master->fault)
        return;
    struct config_objects objects = config_all(&master->state->cluster->config, &template_kind);
    int64_t *tasks = count_tasks_by_host(master->state);
    struct review *reviews = xalloc(objects.count * sizeof *reviews);
    for (size_t i = 0; i < objects.count; i++) {
        reviews[i] =
            (struct review){ .master = master, .object = &objects.items[i], .tasks = tasks };
        list_standbys(&reviews[i]);
    }
    survey(master->state, reviews, objects.count);
    bool has_switched = false;
    for (size_t i = 0; i < objects.count; i++) {
        share_out_room(&reviews[i]);
        show_to_observers(&reviews[i]);
        has_switched = has_switched || reviews[i].has_switched;
        method_clear(&reviews[i].command);
        ARRAY_CLEAR(&reviews[i].standbys);
    }
    free(tasks);
    free(reviews);
    if (has_switched)
        nodes_tell_fronts(master);
}

static bool is_in_template(const struct cluster *cluster, const struct config_object *template,
                           const struct host *host)
{
    struct host_set set = hosts_of(cluster, template);
    bool is_in = false;
    ARRAY_EACH(object, &set.hosts)
        is_in = is_in || *object == host->config;
    host_set_clear(&set);
    return is_in;
}

void templates_follow_config(struct master *master)
{
    const struct cluster *cluster = master->state->cluster;
    struct config_objects templates = config_all(&cluster->config, &template_kind);
    ARRAY_EACH(host, &cluster->hosts) {
        bool stays_off = false;
        for (size_t i = 0; host->is_off && !stays_off && i < templates.count; i++)
            stays_off = is_in_template(cluster, &templates.items[i], host);
        host->is_off = stays_off;
    }
    if (templates.count)
        uv_timer_start(&master->reviewing, review_all, REVIEW_MS, REVIEW_MS);
    else
        uv_timer_stop(&master->reviewing);
}

static int check_hosts(const struct master *master, const struct host_set *set, struct map *taken,
                       struct drover_error *err)
{
    ARRAY_EACH(object, &set->hosts) {
        char *name = (*object)->name;
        if (strcasecmp(name, master->daemon.host) == 0)
            return INVALID(err, "host %s is the master's own, and must not be stopped", name);
        if (map_get_text(taken, name))
            return INVALID(err, "host %s is in another template too", name);
        map_put_text(taken, name, name);
    }
    return 0;
}

static int check_template(const struct master *master, const struct cluster *cluster,
                          const struct config_object *template, struct map *taken,
                          struct drover_error *err)
{
    if (value_is_none(config_get(template, "start_command")) ||
        value_is_none(config_get(template, "stop_command")))
        return INVALID(err, "it needs both a start_command and a stop_command");
    double most = config_get_number(template, "max_hosts");
    if (most > 0 && config_get_number(template, "min_hosts") > most)
        return INVALID(err, "its min_hosts is above its max_hosts");
    if (!find_tender(master, cluster))
        return INVALID(err,
                       "no plugin would start its hosts; add cloud to the cluster's observers");
    struct host_set set = hosts_of(cluster, template);
    int status = check_hosts(master, &set, taken, err);
    host_set_clear(&set);
    return status;
}

int templates_check(const struct master *master, const struct cluster *cluster,
                    struct drover_error *err)
{
    struct config_objects templates = config_all(&cluster->config, &template_kind);
    struct map taken = { 0 };
    int status = 0;
    for (size_t i = 0; status == 0 && i < templates.count; i++)
        if (check_template(master, cluster, &templates.items[i], &taken, err) < 0)
            status = FAIL_IN(err, "host template \"%s\"", templates.items[i].name);
    map_clear(&taken);
    return status;
}
