/* qacct's sums. */
#include <string.h>
#include <sys/param.h>

#include "cli/json.h"
#include "cli/sge/qacct.h"

static const struct {
    const char *heading;
    const char *json_name;
} dimensions[DIMENSION_COUNT] = {
    [BY_HOST] = { "HOST", "host" },
    [BY_QUEUE] = { "CLUSTER QUEUE", "queue" },
    [BY_GROUP] = { "GROUP", "group" },
    [BY_OWNER] = { "OWNER", "owner" },
    [BY_PROJECT] = { "PROJECT", "project" },
    [BY_DEPARTMENT] = { "DEPARTMENT", "department" },
    [BY_PE] = { "PE", "pe" },
    [BY_SLOTS] = { "SLOTS", "slots" },
    [BY_ACCOUNT] = { "ACCOUNT", "account" },
    [BY_RESERVATION] = { "AR", "reservation" },
};

struct total {
    char *key; /* first, for sorting */
    struct texts values;
    int64_t records;
    double wall_seconds;
    struct usage usage;
    struct stated_usage stated;
};

struct totals {
    ARRAY_MEMBERS(const struct total *);
};

void summary_add(struct summary *summary, const struct accounting *record)
{
    struct texts values = { 0 };
    for (enum dimension dimension = 0; dimension < DIMENSION_COUNT; dimension++)
        if (summary->by[dimension])
            texts_adopt(&values, accounting_value(record, dimension));
    char *key = texts_join(&values, "\n");
    struct total *total = map_get_text(&summary->totals, key);
    if (total) {
        free(key);
        texts_clear(&values);
    } else {
        total = xalloc(sizeof *total);
        *total = (struct total){ .key = key, .values = values };
        map_put_text(&summary->totals, key, total);
    }
    const struct usage *usage = &record->result.usage;
    total->records++;
    total->wall_seconds += accounting_wall_seconds(record);
    total->usage.user_seconds += usage->user_seconds;
    total->usage.system_seconds += usage->system_seconds;
    total->usage.memory_gb_seconds += usage->memory_gb_seconds;
    struct stated_usage stated = accounting_totals(record);
    total->stated.cpu_seconds += stated.cpu_seconds;
    total->stated.io_gb += stated.io_gb;
    total->stated.io_wait_seconds += stated.io_wait_seconds;
}

static int compare_totals(const void *a, const void *b)
{
    return strverscmp((*(const struct total *const *)a)->key,
                      (*(const struct total *const *)b)->key);
}

static void print_json(const struct summary *summary, const struct totals *totals)
{
    struct json_list list = { 0 };
    ARRAY_EACH(each, totals) {
        const struct total *total = *each;
        json_t *object = json_object();
        size_t column = 0;
        for (enum dimension dimension = 0; dimension < DIMENSION_COUNT; dimension++)
            if (summary->by[dimension])
                json_set(object, dimensions[dimension].json_name,
                         json_from_text(total->values.items[column++]));
        json_object_update_new(
            object,
            json_pack("{sI sf sf sf sf sf sf}", "records", (json_int_t)total->records,
                      "wall_seconds", total->wall_seconds, "user_seconds",
                      total->usage.user_seconds, "system_seconds", total->usage.system_seconds,
                      "memory_gb_seconds", total->usage.memory_gb_seconds, "io_bytes",
                      total->stated.io_gb * GIB, "cpu_seconds", total->stated.cpu_seconds));
        json_list_add(&list, object);
    }
    json_list_end(&list);
}

static void print_total(const struct total *total, const size_t *widths)
{
    const struct usage *usage = &total->usage;
    struct buffer line = { 0 };
    for (size_t i = 0; i < total->values.count; i++)
        add_cell(&line, total->values.items[i], widths[i], false);
    buffer_printf(&line, "%13.0f %13.3f %13.3f %13.3f %18.3f %18.3f %18.3f", total->wall_seconds,
                  usage->user_seconds, usage->system_seconds, total->stated.cpu_seconds,
                  usage->memory_gb_seconds, total->stated.io_gb, total->stated.io_wait_seconds);
    put_line(&line);
}

static void print_table(const struct summary *summary, const struct totals *totals)
{
    size_t widths[DIMENSION_COUNT] = { 0 };
    size_t columns = 0;
    struct buffer line = { 0 };
    for (enum dimension dimension = 0; dimension < DIMENSION_COUNT; dimension++) {
        if (!summary->by[dimension])
            continue;
        widths[columns] = strlen(dimensions[dimension].heading);
        ARRAY_EACH(total, totals)
            widths[columns] = MAX(widths[columns], cell_width((*total)->values.items[columns]));
        add_cell(&line, dimensions[dimension].heading, widths[columns++], false);
    }
    if (columns == 0)
        say("Total System Usage");
    buffer_printf(&line, "%13s %13s %13s %13s %18s %18s %18s", "WALLCLOCK", "UTIME", "STIME", "CPU",
                  "MEMORY", "IO", "IOW");
    size_t length = line.size;
    put_line(&line);
    put_rule('=', length);
    ARRAY_EACH(total, totals)
        print_total(*total, widths);
    if (columns == 0 && totals->count == 0)
        print_total(&(struct total){ 0 }, widths);
}

void summary_print(const struct summary *summary, bool json)
{
    struct totals totals = { 0 };
    size_t position = 0;
    for (const struct total *total; (total = map_next(&summary->totals, &position));)
        *ARRAY_PUSH(&totals) = total;
    ARRAY_SORT(&totals, compare_totals);
    (json ? print_json : print_table)(summary, &totals);
    ARRAY_CLEAR(&totals);
}

void summary_clear(struct summary *summary)
{
    size_t position = 0;
    for (struct total *total; (total = map_next(&summary->totals, &position));) {
        free(total->key);
        texts_clear(&total->values);
        free(total);
    }
    map_clear(&summary->totals);
}
