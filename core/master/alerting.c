#include "master/alerting.h"

#include "base/clock.h"
#include "base/paths.h"
#include "master/broker.h"
#include "master/observers.h"
#include "model/method.h"
#include "model/offer.h"

enum {
    REVIEW_MS = 1000,
    MAX_RULES = 100,
    MAX_NAMED = 20
};

struct alerting {
    const struct drover_observer_ops *observer;
    struct config_objects rules;
    char *mailer;
};

/* What a measure has found. */
struct finding {
    bool is_taken;
    int64_t count;
    struct buffer details;
};

/* `why` may be NULL. */
static void count(struct finding *finding, const char *name, const char *why)
{
    if (finding->count == MAX_NAMED)
        buffer_add_text(&finding->details, "and more\n");
    if (finding->count++ >= MAX_NAMED)
        return;
    text_add_printable(&finding->details, name);
    if (why) {
        buffer_add_text(&finding->details, ": ");
        text_add_printable(&finding->details, why);
    }
    buffer_add_char(&finding->details, '\n');
}

/* One that is drained is known to be away, and one that is switched off is meant to be. */
static void find_hosts_down(const struct cluster *cluster, struct finding *finding)
{
    ARRAY_EACH(host, &cluster->hosts)
        if (!host->up && !host->is_off && !host->drain_reason)
            count(finding, host->name, NULL);
}

static void find_bad_hosts(const struct cluster *cluster, struct finding *finding)
{
    ARRAY_EACH(host, &cluster->hosts)
        if (host->is_condemned)
            count(finding, host->name, host->drain_reason);
}

static void find_queues_in_alarm(const struct cluster *cluster, struct finding *finding)
{
    ARRAY_EACH(instance, &cluster->instances) {
        if (!(instance_flags(instance) & QUEUE_ALARM))
            continue;
        char *why = finding->count < MAX_NAMED ? instance_alarm(instance) : NULL;
        count(finding, instance->name, why);
        free(why);
    }
}

static void find_queues_in_error(const struct cluster *cluster, struct finding *finding)
{
    ARRAY_EACH(instance, &cluster->instances)
        if (instance->flags & QUEUE_ERROR)
            count(finding, instance->name, instance->error_reason);
}

static void find_stale_licenses(const struct cluster *cluster, struct finding *finding)
{
    struct config_objects licenses = config_all(&cluster->config, &license_kind);
    const struct broker *broker = licenses.count ? broker_use() : NULL;
    ARRAY_EACH(license, &licenses) {
        const char *why = broker_fault();
        if (broker && broker->ops->staleness)
            why = broker->ops->staleness(broker->self, license->name);
        if (why)
            count(finding, license->name, why);
    }
}

static const struct {
    const char *name;
    void (*take)(const struct cluster *cluster, struct finding *finding); /* NULL for the store */
} measures[] = {
    { "store_failing", NULL },
    { "hosts_down", find_hosts_down },
    { "bad_hosts", find_bad_hosts },
    { "queues_in_alarm", find_queues_in_alarm },
    { "queues_in_error", find_queues_in_error },
    { "stale_licenses", find_stale_licenses },
};

/* NULL if it cannot be taken now. Each is taken once, however many rules have it. */
static const struct finding *measure(const struct master *master, const char *name,
                                     struct finding *findings)
{
    size_t which = 0;
    while (which < LENGTH_OF(measures) && !text_equal(measures[which].name, name))
        which++;
    if (which == LENGTH_OF(measures) || (measures[which].take && master->fault))
        return NULL;
    struct finding *finding = &findings[which];
    if (finding->is_taken)
        return finding;
    finding->is_taken = true;
    if (measures[which].take)
        measures[which].take(master->state->cluster, finding);
    else if (master->election ? master->is_store_away : master->fault != NULL)
        count(finding, master->daemon.host, text_or(master->fault, "it is trying to write again"));
    return finding;
}

static void show_rule(const struct master *master, const struct config_object *rule,
                      struct finding *findings)
{
    const char *values[METHOD_VARIABLE_COUNT] = { [VARIABLE_HOST] = master->daemon.host,
                                                  [VARIABLE_SGE_ROOT] = master->daemon.root,
                                                  [VARIABLE_SGE_CELL] = CELL_NAME };
    struct method command = { 0 };
    struct drover_error checked;
    if (!value_is_none(config_get(rule, "command")))
        method_parse(config_get(rule, "command"), values, &command, &checked);
    struct texts addresses = { 0 };
    config_get_names(rule, "mail_to", &addresses);
    const struct finding *finding = measure(master, config_get(rule, "measure"), findings);
    struct drover_alert alert = { .size = sizeof alert,
                                  .name = rule->name,
                                  .measure = config_get(rule, "measure"),
                                  .is_known = finding,
                                  .value = finding ? finding->count : 0,
                                  .details = finding ? buffer_text(&finding->details) : "",
                                  .above = (int64_t)config_get_number(rule, "above"),
                                  .delay_seconds = config_get_number(rule, "delay"),
                                  .repeat_seconds = config_get_number(rule, "repeat"),
                                  .command = (const char *const *)texts_vector(&command.words),
                                  .addresses = (const char *const *)texts_vector(&addresses),
                                  .mailer = master->alerting->mailer };
    master->alerting->observer->alert(observers_services(master->observers, NULL), &alert);
    texts_clear(&addresses);
    method_clear(&command);
}

static void review(uv_timer_t *timer)
{
    const struct master *master = CONTAINER_OF(timer, struct master, alert_review);
    struct finding findings[LENGTH_OF(measures)] = { 0 };
    ARRAY_EACH(rule, &master->alerting->rules)
        show_rule(master, rule, findings);
    for (size_t i = 0; i < LENGTH_OF(findings); i++)
        buffer_clear(&findings[i].details);
}

static const struct drover_observer_ops *find_observer(const struct master *master,
                                                       const struct cluster *cluster)
{
    return observers_find(master->observers, cluster, offsetof(struct drover_observer_ops, alert));
}

int alerting_check(const struct master *master, const struct cluster *cluster,
                   struct drover_error *err)
{
    struct config_objects rules = config_all(&cluster->config, &alert_kind);
    if (rules.count > MAX_RULES)
        return INVALID(err, "there may be at most %d alerts", MAX_RULES);
    if (rules.count && !find_observer(master, cluster))
        return INVALID(err,
                       "no plugin would raise alert \"%s\"; add alerts to the cluster's observers",
                       rules.items->name);
    return 0;
}

void alerting_close(struct master *master)
{
    if (!master->alerting)
        return;
    records_clear(&config_object_schema, &master->alerting->rules);
    free(master->alerting->mailer);
    free(master->alerting);
    master->alerting = NULL;
}

void alerting_follow_config(struct master *master)
{
    const struct cluster *cluster = master->state->cluster;
    struct config_objects rules = config_all(&cluster->config, &alert_kind);
    const struct drover_observer_ops *observer = find_observer(master, cluster);
    alerting_close(master);
    if (!rules.count || !observer) {
        uv_timer_stop(&master->alert_review);
        return;
    }
    master->alerting = xalloc(sizeof *master->alerting);
    master->alerting->observer = observer;
    master->alerting->mailer = xstrdup(config_get(cluster->global, "mailer"));
    ARRAY_EACH(rule, &rules)
        record_copy(&config_object_schema, ARRAY_PUSH(&master->alerting->rules), rule);
    /* A failing store is tried each second, and that must not put the review off for ever. */
    if (!uv_is_active((uv_handle_t *)&master->alert_review))
        uv_timer_start(&master->alert_review, review, REVIEW_MS, REVIEW_MS);
}
