#include "cli/lsf/hosts.h"

#include <math.h>
#include <string.h>

#include "cli/lsf/requirements.h"
#include "cli/queues.h"

enum {
    FLAG_LONG = TABLE_FLAG_COUNT,
    FLAG_REQUIREMENTS
};

static const struct flag flags[] = {
    TABLE_FLAGS,
    [FLAG_LONG] = { "-l", NULL, "as -w, with more columns" },
    [FLAG_REQUIREMENTS] = { "-R", "REQUIREMENTS", "choose and sort hosts by select[] and order[]" },
};

struct host_listing {
    const struct host_command *command;
    struct lsf_site *site;
    struct table table;
    bool is_long;
    bool has_names;
    struct texts names;
    struct requirements requirements;
    struct host_rows hosts;
    struct census census;
};

struct ranked_host {
    const struct host_row *host;
    double keys[REQUEST_MAX_ORDER];
};

static int take(void *context, int which, const char *argument, struct drover_error *err)
{
    struct host_listing *listing = context;
    switch (which) {
    case FLAG_OPERAND:
        listing->has_names = true;
        return lsf_expand_hosts(listing->site, argument, &listing->names, err);
    case FLAG_LONG:
        listing->is_long = true;
        listing->table.is_wide = true;
        return 0;
    case FLAG_REQUIREMENTS:
        return requirements_add(&listing->requirements, listing->site, argument, err);
    default:
        return table_take(&listing->table, which, argument, listing->command->fields, err);
    }
}

static int fetch(struct host_listing *listing, struct drover_error *err)
{
    struct requirements *requirements = &listing->requirements;
    const char *usual = listing->command->usual_order;
    if (requirements->reserves.count || requirements->licenses.count)
        return INVALID(err, "-R: rusage[] chooses no hosts; write it as select[]");
    if (requirements->order.count > REQUEST_MAX_ORDER)
        return INVALID(err, "-R: hosts can be ordered by at most %d keys", REQUEST_MAX_ORDER);
    if (requirements->order.count == 0 && usual &&
        requirements_add(requirements, listing->site, usual, err) < 0)
        return -1;
    struct request filter = { .select = requirements->select }; /* it borrows */
    if (client_call(listing->site->client, MESSAGE_LIST_HOSTS, &filter, MESSAGE_HOST_ROW,
                    &listing->hosts, err) < 0)
        return -1;
    return listing->command->needs_census ? census_take(&listing->census, listing->site, err) : 0;
}

/* A key of order[] is a resource's name, perhaps after a minus. */
static double key_value(const struct host_row *host, const char *key)
{
    const struct offer_row *offer = offers_find(&host->offers, key + (*key == '-'));
    if (!offer || !host->up)
        return INFINITY;
    return *key == '-' ? -offer->number : offer->number;
}

static int compare_hosts(const void *a, const void *b)
{
    const struct ranked_host *left = a;
    const struct ranked_host *right = b;
    for (size_t i = 0; i < REQUEST_MAX_ORDER; i++)
        if (left->keys[i] != right->keys[i])
            return left->keys[i] < right->keys[i] ? -1 : 1;
    return strcmp(left->host->name, right->host->name);
}

/* The first row is the cluster's. */
static void print_all(struct host_listing *listing)
{
    const struct host_command *command = listing->command;
    const struct texts *order = &listing->requirements.order;
    ARRAY_OF(struct ranked_host) ranked = { 0 };
    for (size_t i = 1; i < listing->hosts.count; i++) {
        struct ranked_host item = { .host = &listing->hosts.items[i] };
        for (size_t key = 0; key < order->count; key++)
            item.keys[key] = key_value(item.host, order->items[key]);
        if (!listing->has_names || texts_contain(&listing->names, item.host->name))
            *ARRAY_PUSH(&ranked) = item;
    }
    ARRAY_SORT(&ranked, compare_hosts);
    table_add_columns(&listing->table, command->columns, command->column_count);
    if (listing->is_long)
        table_add_columns(&listing->table, command->long_columns, command->long_column_count);
    ARRAY_EACH(item, &ranked) {
        struct settings row = { 0 };
        settings_put(&row, "host_name", item->host->name);
        command->fill(&row, item->host, listing->site, &listing->census);
        table_print_row(&listing->table, &row);
    }
    table_finish(&listing->table, "HOSTS");
    ARRAY_CLEAR(&ranked);
}

int host_command_run(const struct host_command *command, struct lsf_site *site, char **words)
{
    const struct syntax syntax = {
        .usage = command->usage, .description = command->description, FLAGS(flags), .take = take
    };
    struct host_listing listing = { .command = command, .site = site };
    struct drover_error err;
    int status = lsf_parse_flags(&syntax, words, &listing);
    if (status == FLAGS_PROCEED && fetch(&listing, &err) < 0)
        status = complain(&err, EXIT_LSF);
    if (status == FLAGS_PROCEED)
        print_all(&listing);
    if (status == FLAGS_PROCEED && listing.table.row_count == 0) {
        say_on_stderr("Not enough host(s) currently eligible");
        status = EXIT_LSF;
    }
    table_clear(&listing.table);
    texts_clear(&listing.names);
    requirements_clear(&listing.requirements);
    records_clear(&host_row_schema, &listing.hosts);
    census_clear(&listing.census);
    return status == FLAGS_PROCEED ? EXIT_SUCCESS : status;
}
