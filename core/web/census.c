#include "web/census.h"

#include <string.h>
#include <sys/param.h>

#include "cli/queues.h"
#include "model/cluster.h"

enum {
    QUEUE_ALARMS = QUEUE_ALARM | QUEUE_SUSPEND_ALARM,
    QUEUE_SHUT = QUEUE_DISABLED | QUEUE_SUSPENDED | QUEUE_CALENDAR_OFF | QUEUE_CALENDAR_SUSPENDED
};

const char *const host_state_names[] = { "ok", "alarm", "closed", "error", "down" };

static struct tally *tally_of(struct tallies *tallies, const char *name)
{
    struct tally *tally = map_get_text(&tallies->by_name, name);
    if (tally)
        return tally;
    tally = xalloc(sizeof *tally);
    tally->name = name;
    map_put_text(&tallies->by_name, name, tally);
    *ARRAY_PUSH(tallies) = tally;
    return tally;
}

static void add_slots(struct tally *tally, const struct queue_row *instance)
{
    tally->slots += instance->slots;
    tally->used_slots += instance->used;
    tally->free_slots += instance->flags ? 0 : MAX(instance->slots - instance->used, 0);
}

static void add_tasks(struct tally *tally, const struct entry *entry)
{
    tally->tasks[entry->phase] += entry_tasks(entry);
    bool is_older = !tally->oldest_waiting || entry->row.submit_time < tally->oldest_waiting;
    if (entry->phase == PHASE_WAITING && is_older)
        tally->oldest_waiting = entry->row.submit_time;
}

/* A host or queue that came between two of the snapshot's listings is left for the next. */
static void count_instance(struct census *census, const struct queue_row *instance)
{
    add_slots(&census->whole, instance);
    add_slots(tally_of(&census->queues, instance->queue), instance);
    struct tally *host = map_get_text(&census->hosts.by_name, instance->host);
    if (!host)
        return;
    add_slots(host, instance);
    *ARRAY_PUSH(&host->instances) = instance;
}

static void count_on_hosts(struct census *census, const struct entry *entry)
{
    struct map counted = { 0 };
    struct task_share share;
    for (size_t position = 0; task_next_share(&entry->row, &position, &share);) {
        struct tally *host = map_get_text(&census->hosts.by_name, share.row.host);
        if (!host || map_get_text(&counted, host->name))
            continue;
        map_put_text(&counted, host->name, host);
        add_tasks(host, entry);
    }
    map_clear(&counted);
}

static void count_entry(struct census *census, const struct entry *entry)
{
    add_tasks(&census->whole, entry);
    struct tally *queue =
        map_get_text(&census->queues.by_name, text_or(entry->row.queue, ANY_QUEUE));
    if (queue)
        add_tasks(queue, entry);
    struct tally *user = tally_of(&census->users, entry->row.owner);
    add_tasks(user, entry);
    if (!entry_is_placed(entry))
        return;
    user->used_slots += entry->row.slots;
    count_on_hosts(census, entry);
}

static enum host_state judge_host(const struct tally *host)
{
    int64_t flags = 0;
    bool is_shut = host->instances.count > 0;
    ARRAY_EACH(instance, &host->instances) {
        flags |= (*instance)->flags;
        is_shut = is_shut && ((*instance)->flags & QUEUE_SHUT);
    }
    if (!host->host->up)
        return HOST_DOWN;
    if (flags & QUEUE_ERROR)
        return HOST_ERROR;
    if (is_shut)
        return HOST_CLOSED;
    return flags & QUEUE_ALARMS ? HOST_ALARM : HOST_OK;
}

static int compare_users(const void *a, const void *b)
{
    const struct tally *left = *(struct tally *const *)a;
    const struct tally *right = *(struct tally *const *)b;
    int order = compare_integers(&right->used_slots, &left->used_slots);
    if (!order)
        order = compare_integers(&right->tasks[PHASE_WAITING], &left->tasks[PHASE_WAITING]);
    return order ? order : strcmp(left->name, right->name);
}

struct census census_take(const struct snapshot *snapshot)
{
    struct census census = { 0 };
    ARRAY_EACH(host, &snapshot->hosts)
        tally_of(&census.hosts, host->name)->host = host;
    ARRAY_EACH(instance, &snapshot->instances)
        count_instance(&census, instance);
    tally_of(&census.queues, ANY_QUEUE);
    ARRAY_EACH(entry, &snapshot->entries)
        count_entry(&census, entry);
    ARRAY_EACH(host, &census.hosts) {
        (*host)->state = judge_host(*host);
        census.hosts_in_state[(*host)->state]++;
    }
    ARRAY_SORT(&census.users, compare_users);
    return census;
}

static void tallies_clear(struct tallies *tallies)
{
    ARRAY_EACH(tally, tallies) {
        ARRAY_CLEAR(&(*tally)->instances);
        free(*tally);
    }
    ARRAY_CLEAR(tallies);
    map_clear(&tallies->by_name);
}

void census_clear(struct census *census)
{
    tallies_clear(&census->queues);
    tallies_clear(&census->hosts);
    tallies_clear(&census->users);
}
