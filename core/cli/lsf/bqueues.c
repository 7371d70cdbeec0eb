/* bqueues: lists queues as LSF does. */
#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <string.h>

#include "cli/lsf/census.h"
#include "cli/lsf/table.h"
#include "cli/queues.h"
#include "model/cluster.h"

#define FIELDS                                                                                 \
    "queue_name/qname priority/prio status/stat max jl_u jl_p jl_h njobs pend run susp ssusp " \
    "ususp max_runlimit/runlimit hosts"

enum {
    FLAG_LONG = TABLE_FLAG_COUNT,
    FLAG_HOSTS,
    FLAG_USER,
    QUEUE_TAKES_NONE = QUEUE_DISABLED | QUEUE_SUSPENDED | QUEUE_ERROR | QUEUE_CALENDAR_OFF |
                       QUEUE_CALENDAR_SUSPENDED,
};

static const struct flag flags[] = {
    TABLE_FLAGS,
    [FLAG_LONG] = { "-l", NULL, "a long report on each queue" },
    [FLAG_HOSTS] = { "-m", "\"HOST...\"", "only queues on these hosts or groups" },
    [FLAG_USER] = { "-u", "USER|all", "only queues that this user may use" },
};

static const struct column name_column = { "queue_name", .width = 15, .cuts = true };
static const struct column columns[] = {
    { "priority", "PRIO", .width = -4 },
    { "status", .width = 14 },
    { "max", .width = -4 },
    { "jl_u", "JL/U", .width = -4 },
    { "jl_p", "JL/P", .width = -4 },
    { "jl_h", "JL/H", .width = -4 },
    { "njobs", .width = -5 },
    { "pend", .width = -5 },
    { "run", .width = -5 },
    { "susp", .width = -5 },
};

struct bqueues {
    struct lsf_site *site;
    struct table table;
    bool is_long;
    struct texts names;
    struct texts hosts;
    struct queue_filter access;
    struct queue_rows usable; /* by the user of -u */
    struct census census;
};

static int take(void *context, int which, const char *argument, struct drover_error *err)
{
    struct bqueues *bqueues = context;
    switch (which) {
    case FLAG_OPERAND:
        texts_add(&bqueues->names, argument);
        if (config_find(&bqueues->site->catalog.config, &queue_kind, argument))
            return 0;
        return INVALID(err, "%s: No such queue", argument);
    case FLAG_LONG:
        bqueues->is_long = true;
        return 0;
    case FLAG_HOSTS:
        return lsf_expand_host_list(bqueues->site, argument, &bqueues->hosts, err);
    case FLAG_USER:
        if (!text_equal(argument, "all"))
            texts_add(&bqueues->access.request.users, argument);
        return 0;
    default:
        return table_take(&bqueues->table, which, argument, FIELDS, err);
    }
}

static const struct syntax syntax = {
    .usage = "bqueues [OPTION...] [QUEUE...]",
    .description = "Lists queues, with the slots that their jobs hold and wait for.\n",
    FLAGS(flags),
    .take = take,
};

static bool is_chosen(const struct bqueues *bqueues, const char *name)
{
    bool is_on_hosts = bqueues->hosts.count == 0;
    bool is_usable = bqueues->access.request.users.count == 0;
    ARRAY_EACH(instance, &bqueues->census.instances)
        is_on_hosts = is_on_hosts || (text_equal(instance->queue, name) &&
                                      texts_contain(&bqueues->hosts, instance->host));
    ARRAY_EACH(instance, &bqueues->usable)
        is_usable = is_usable || text_equal(instance->queue, name);
    return is_on_hosts && is_usable &&
           (bqueues->names.count == 0 || texts_contain(&bqueues->names, name));
}

/* A queue always takes submissions, so it is open. It is active while one of its hosts is. */
static void fill_row(const struct bqueues *bqueues, const struct config_object *queue,
                     struct settings *row)
{
    int64_t slots = 0;
    bool is_active = false;
    ARRAY_EACH(instance, &bqueues->census.instances) {
        if (!text_equal(instance->queue, queue->name))
            continue;
        slots += instance->slots;
        is_active = is_active || !(instance->flags & QUEUE_TAKES_NONE);
    }
    double seconds = config_get_number(queue, "h_rt");
    row_put(row, "queue_name", "%s", queue->name);
    row_put(row, "priority", "%s", config_get(queue, "dispatch_priority"));
    row_put(row, "status", "Open:%s", is_active ? "Active" : "Inact");
    row_put(row, "max", "%" PRId64, slots);
    row_put(row, "hosts", "%s", config_get(queue, "hostlist"));
    if (isfinite(seconds))
        row_put(row, "max_runlimit", "%.1f", seconds / SECONDS_PER_MINUTE);
    census_put(row, census_counts(&bqueues->census.queues, queue->name));
}

static void print_long(const struct bqueues *bqueues, const struct config_object *queue,
                       struct settings *row)
{
    const char *users = config_get(queue, "user_lists");
    char *minutes = xstrdup(settings_get(row, "max_runlimit"));
    printf("\n");
    say("QUEUE: %s", queue->name);
    if (text_equal(lsf_default_queue(bqueues->site), queue->name))
        printf("  -- This is the default queue.\n");
    printf("\nPARAMETERS/STATISTICS\n");
    struct table table = { 0 };
    table_add_columns(&table, columns, LENGTH_OF(columns));
    table_print_row(&table, row);
    table_clear(&table);
    if (minutes)
        printf("\n RUNLIMIT\n %s min\n", minutes);
    free(minutes);
    printf("\n");
    say("USERS: %s", value_is_none(users) ? "all" : users);
    say("HOSTS:  %s", config_get(queue, "hostlist"));
}

static int compare_priorities(const void *a, const void *b)
{
    double left = config_get_number(a, "dispatch_priority");
    double right = config_get_number(b, "dispatch_priority");
    if (left != right)
        return left < right ? 1 : -1;
    return strcmp(((const struct config_object *)a)->name, ((const struct config_object *)b)->name);
}

static void print_all(struct bqueues *bqueues)
{
    struct config_objects all = config_all(&bqueues->site->catalog.config, &queue_kind);
    struct config_objects chosen = { 0 }; /* they borrow */
    ARRAY_EACH(queue, &all)
        if (is_chosen(bqueues, queue->name))
            *ARRAY_PUSH(&chosen) = *queue;
    ARRAY_SORT(&chosen, compare_priorities);
    table_add_columns(&bqueues->table, &name_column, 1);
    table_add_columns(&bqueues->table, columns, LENGTH_OF(columns));
    ARRAY_EACH(queue, &chosen) {
        struct settings row = { 0 };
        fill_row(bqueues, queue, &row);
        if (bqueues->is_long)
            print_long(bqueues, queue, &row);
        else
            table_print_row(&bqueues->table, &row);
    }
    table_finish(&bqueues->table, "QUEUES");
    ARRAY_CLEAR(&chosen);
}

static int fetch(struct bqueues *bqueues, struct drover_error *err)
{
    if (bqueues->is_long && (bqueues->table.is_custom || bqueues->table.is_json))
        return INVALID(err, "-l does not go with -o or -json");
    if (bqueues->access.request.users.count &&
        queues_fetch(bqueues->site->client, &bqueues->access, &bqueues->usable, err) < 0)
        return -1;
    return census_take(&bqueues->census, bqueues->site, err);
}

int bqueues_main(struct lsf_site *site, char **words)
{
    struct bqueues bqueues = { .site = site };
    struct drover_error err;
    int status = lsf_parse_flags(&syntax, words, &bqueues);
    if (status == FLAGS_PROCEED && fetch(&bqueues, &err) < 0)
        status = complain(&err, EXIT_LSF);
    if (status == FLAGS_PROCEED)
        print_all(&bqueues);
    table_clear(&bqueues.table);
    texts_clear(&bqueues.names);
    texts_clear(&bqueues.hosts);
    queue_filter_clear(&bqueues.access);
    records_clear(&queue_row_schema, &bqueues.usable);
    census_clear(&bqueues.census);
    return status == FLAGS_PROCEED ? EXIT_SUCCESS : status;
}
