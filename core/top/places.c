#include "top/places.h"

#include <inttypes.h>
#include <sys/param.h>

#include "base/map.h"
#include "cli/queues.h"
#include "model/cluster.h"

#define HIGH_LOAD 1.25  /* for each processor */
#define HIGH_MEMORY 0.9 /* of a host's total */

/* From the best to the worst. */
enum state {
    STATE_IDLE,
    STATE_BUSY,
    STATE_FULL,
    STATE_PARTIAL,
    STATE_CLOSED,
    STATE_ALARM,
    STATE_SUSPENDED,
    STATE_DISABLED,
    STATE_ERROR,
    STATE_DOWN,
    STATE_COUNT
};

static const struct {
    const char *word;
    enum tone tone;
    int64_t flags; /* any of these puts a queue instance in that state */
} states[] = {
    [STATE_IDLE] = { "idle", TONE_FAINT, 0 },
    [STATE_BUSY] = { "busy", TONE_GOOD, 0 },
    [STATE_FULL] = { "full", TONE_ACCENT, 0 },
    [STATE_PARTIAL] = { "partial", TONE_WARNING, 0 },
    [STATE_CLOSED] = { "closed", TONE_WARNING, QUEUE_CLOSURES },
    [STATE_ALARM] = { "alarm", TONE_WARNING, QUEUE_ALARM | QUEUE_SUSPEND_ALARM },
    [STATE_SUSPENDED] = { "suspended", TONE_WARNING, QUEUE_SUSPENDED },
    [STATE_DISABLED] = { "disabled", TONE_WARNING, QUEUE_DISABLED },
    [STATE_ERROR] = { "error", TONE_BAD, QUEUE_ERROR },
    [STATE_DOWN] = { "down", TONE_BAD, QUEUE_UNKNOWN },
};

struct sum {
    int64_t instances;
    int64_t open; /* instances that take jobs */
    int64_t slots;
    int64_t used;
    int64_t free; /* slots of open instances */
    double load;
    int64_t loads;
    int64_t in_state[STATE_COUNT];
    const struct queue_row *worst; /* NULL if all are open */
};

static enum state state_of_instance(const struct queue_row *instance)
{
    enum state state = STATE_DOWN;
    while (state > STATE_IDLE && !(instance->flags & states[state].flags))
        state--;
    return state;
}

static void add_instance(struct sum *sum, const struct queue_row *instance)
{
    const struct offer_row *load = offers_find(&instance->offers, "np_load_avg");
    enum state state = state_of_instance(instance);
    sum->instances++;
    sum->slots += instance->slots;
    sum->used += instance->used;
    sum->load += load ? load->number : 0;
    sum->loads += load != NULL;
    sum->in_state[state]++;
    if (!instance->flags) {
        sum->open++;
        sum->free += MAX(instance->slots - instance->used, 0);
    } else if (!sum->worst || state > state_of_instance(sum->worst)) {
        sum->worst = instance;
    }
}

static enum state state_of_sum(const struct sum *sum)
{
    if (sum->worst)
        return sum->open ? STATE_PARTIAL : state_of_instance(sum->worst);
    if (sum->used == 0)
        return STATE_IDLE;
    return sum->free ? STATE_BUSY : STATE_FULL;
}

static struct cell cell_of_state(enum state state)
{
    struct cell cell = cell_of_text(states[state].word, states[state].tone);
    cell.number = state;
    return cell;
}

static struct cell cell_of_load(double load)
{
    return (struct cell){ .text = xformat("%.2f", load),
                          .number = load,
                          .fill = load,
                          .tone = load > HIGH_LOAD ? TONE_BAD : TONE_GOOD };
}

static struct cell cell_of_memory(const struct host_row *host)
{
    const struct offer_row *used = offers_find(&host->offers, "mem_used");
    const struct offer_row *total = offers_find(&host->offers, "mem_total");
    if (!used || !total || total->number <= 0)
        return cell_of_unknown();
    double fill = used->number / total->number;
    return (struct cell){ .text = xformat("%s/%s", format_memory(used->number, 1).text,
                                          format_memory(total->number, 1).text),
                          .number = fill,
                          .fill = fill,
                          .tone = fill > HIGH_MEMORY ? TONE_BAD : TONE_GOOD };
}

/* NULL if the master gives none. */
static const char *reason_of(const struct queue_row *instance)
{
    const char *window = instance->maintenance.count ? *instance->maintenance.items : NULL;
    switch (state_of_instance(instance)) {
    case STATE_ERROR:
        return instance->error_reason;
    case STATE_ALARM:
        return text_or(instance->alarm, instance->suspend_alarm);
    case STATE_CLOSED:
        return text_or(instance->calendar_reason, instance->subordinate_reason);
    case STATE_DISABLED:
        return text_or(instance->disabled_reason, window);
    default:
        return instance->disabled_reason;
    }
}

/* Names the queue only where the host's state does not say it all. */
static struct cell cell_of_reason(const struct sum *sum)
{
    if (!sum->worst)
        return cell_of_text("", TONE_PLAIN);
    struct buffer note = { 0 };
    enum state state = state_of_instance(sum->worst);
    const char *reason = reason_of(sum->worst);
    if (sum->in_state[state] < sum->instances)
        buffer_printf(&note, "%s %s%s", sum->worst->queue, states[state].word, reason ? ": " : "");
    buffer_add_text(&note, text_or(reason, ""));
    return (struct cell){ .text = buffer_take_text(&note) };
}

static struct row row_of_host(const struct host_row *host, const struct sum *sum)
{
    const struct offer_row *load = offers_find(&host->offers, "np_load_avg");
    const struct offer_row *processors = offers_find(&host->offers, "num_proc");
    return (struct row){ {
        cell_of_text(host->name, TONE_PLAIN),
        cell_of_state(host->up ? state_of_sum(sum) : STATE_DOWN),
        cell_of_slots(sum->used, sum->slots),
        processors ? cell_of_count((int64_t)processors->number, TONE_PLAIN) : cell_of_unknown(),
        load ? cell_of_load(load->number) : cell_of_unknown(),
        cell_of_memory(host),
        cell_of_reason(sum),
    } };
}

struct table places_tabulate_hosts(const struct host_rows *hosts,
                                   const struct queue_rows *instances)
{
    static const struct column columns[] = {
        { "HOST", COLUMN_TEXT },   { "STATE", COLUMN_STATE }, { "SLOTS", COLUMN_GAUGE },
        { "CPUS", COLUMN_NUMBER }, { "LOAD", COLUMN_GAUGE },  { "MEMORY", COLUMN_GAUGE },
        { "NOTE", COLUMN_TEXT },
    };
    struct table table = { "Hosts", columns, LENGTH_OF(columns), .usual_order = 1 };
    struct sum *sums = xalloc(hosts->count * sizeof *sums);
    struct map by_name = { 0 };
    /* The first row is not a host, but holds the global resources. */
    for (size_t i = 1; i < hosts->count; i++)
        map_put_text(&by_name, hosts->items[i].name, &sums[i]);
    ARRAY_EACH(instance, instances) {
        struct sum *sum = map_get_text(&by_name, instance->host);
        if (sum)
            add_instance(sum, instance);
    }
    for (size_t i = 1; i < hosts->count; i++)
        *ARRAY_PUSH(&table.rows) = row_of_host(&hosts->items[i], &sums[i]);
    map_clear(&by_name);
    free(sums);
    return table;
}

/* "2 down, 1 disabled". */
static struct cell cell_of_troubles(const struct sum *sum)
{
    struct buffer note = { 0 };
    for (enum state state = STATE_DOWN; state > STATE_PARTIAL; state--)
        if (sum->in_state[state])
            buffer_printf(&note, "%s%" PRId64 " %s", note.size ? ", " : "", sum->in_state[state],
                          states[state].word);
    return (struct cell){ .text = buffer_take_text(&note) };
}

static struct row row_of_queue(const char *name, const struct sum *sum)
{
    return (struct row){ {
        cell_of_text(name, TONE_PLAIN),
        cell_of_state(state_of_sum(sum)),
        cell_of_slots(sum->used, sum->slots),
        cell_of_count(sum->free, TONE_PLAIN),
        sum->loads ? cell_of_load(sum->load / (double)sum->loads) : cell_of_unknown(),
        cell_of_count(sum->instances, TONE_PLAIN),
        cell_of_troubles(sum),
    } };
}

struct table places_tabulate_queues(const struct queue_rows *instances)
{
    static const struct column columns[] = {
        { "QUEUE", COLUMN_TEXT },  { "STATE", COLUMN_STATE }, { "SLOTS", COLUMN_GAUGE },
        { "FREE", COLUMN_NUMBER }, { "LOAD", COLUMN_GAUGE },  { "HOSTS", COLUMN_NUMBER },
        { "NOTE", COLUMN_TEXT },
    };
    struct table table = { "Queues", columns, LENGTH_OF(columns), .usual_order = 0 };
    /* The master lists a queue's instances together. */
    for (size_t next = 0; next < instances->count;) {
        const char *name = instances->items[next].queue;
        struct sum sum = { 0 };
        while (next < instances->count && text_equal(instances->items[next].queue, name))
            add_instance(&sum, &instances->items[next++]);
        *ARRAY_PUSH(&table.rows) = row_of_queue(name, &sum);
    }
    return table;
}
