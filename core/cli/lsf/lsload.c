/* lsload and lshosts: the hosts' load, and what they are. */
#include <ctype.h>

#include "cli/lsf/hosts.h"
#include "cli/queues.h"

enum {
    PERCENT = 100
};

enum cell_style {
    STYLE_WHOLE,
    STYLE_TENTHS,
    STYLE_PERCENT,
    STYLE_SIZE
};

/* A field that shows a load value. */
struct gauge {
    const char *field;
    const char *resource;
    enum cell_style style;
};

static const struct column load_columns[] = {
    { "host_name", .width = 14, .cuts = true },
    { "status", "status", .width = -7 },
    { "r15s", "r15s", .width = -5 },
    { "r1m", "r1m", .width = -5 },
    { "r15m", "r15m", .width = -5 },
    { "ut", "ut", .width = -4 },
    { "pg", "pg", .width = -5 },
    { "ls", "ls", .width = -3 },
    { "it", "it", .width = -5 },
    { "tmp", "tmp", .width = -5 },
    { "swp", "swp", .width = -5 },
    { "mem", "mem", .width = -5 },
};

static const struct column more_load_columns[] = { { "io", "io", .width = -6 } };

static const struct column host_columns[] = {
    { "host_name", .width = 11, .cuts = true },
    { "type", "type", .width = -7, .cuts = true },
    { "model", "model", .width = -8, .cuts = true },
    { "cpuf", "cpuf", .width = -5 },
    { "ncpus", "ncpus", .width = -5 },
    { "maxmem", "maxmem", .width = -6 },
    { "maxswp", "maxswp", .width = -6 },
    { "server", "server", .width = -6 },
    { "resources", .width = 0 },
};

static const struct column more_host_columns[] = {
    { "maxtmp", "maxtmp", .width = -6 },
    { "ndisks", "ndisks", .width = -6 },
    { "nprocs", "nprocs", .width = -6 },
};

static void put_gauges(struct settings *row, const struct host_row *host,
                       const struct gauge *gauges, size_t count)
{
    for (const struct gauge *gauge = gauges; gauge < gauges + count; gauge++) {
        const struct offer_row *offer = offers_find(&host->offers, gauge->resource);
        if (!offer || !offer->numeric)
            continue;
        if (gauge->style == STYLE_SIZE)
            row_put(row, gauge->field, "%s", table_format_size(offer->number).text);
        else if (gauge->style == STYLE_PERCENT)
            row_put(row, gauge->field, "%.0f%%", offer->number * PERCENT);
        else
            row_put(row, gauge->field, "%.*f", gauge->style == STYLE_TENTHS, offer->number);
    }
}

static void fill_load(struct settings *row, const struct host_row *host,
                      const struct lsf_site *site, const struct census *census)
{
    static const struct gauge gauges[] = {
        { "r15s", "r15s", STYLE_TENTHS }, { "r1m", "r1m", STYLE_TENTHS },
        { "r15m", "r15m", STYLE_TENTHS }, { "ut", "ut", STYLE_PERCENT },
        { "pg", "pg", STYLE_TENTHS },     { "io", "io", STYLE_WHOLE },
        { "ls", "ls", STYLE_WHOLE },      { "it", "it", STYLE_WHOLE },
        { "tmp", "tmp", STYLE_SIZE },     { "swp", "swp", STYLE_SIZE },
        { "mem", "mem", STYLE_SIZE },
    };
    (void)site;
    (void)census;
    settings_put(row, "status", host->up ? "ok" : "unavail");
    if (host->up)
        put_gauges(row, host, gauges, LENGTH_OF(gauges));
}

/* Scripts split the lines at blanks. */
static void put_word(struct settings *row, const char *field, const struct offer_row *offer)
{
    char *word = xstrdup(offer ? offer->text : "UNKNOWN");
    for (char *c = word; *c; c++)
        if (isspace((unsigned char)*c))
            *c = '_';
    settings_put(row, field, text_equal(word, "lx-amd64") ? "X86_64" : word);
    free(word);
}

/* LSF lists the Boolean resources that a host has. */
static void put_resources(struct settings *row, const struct host_row *host,
                          const struct resources *resources)
{
    struct texts names = { 0 };
    ARRAY_EACH(offer, &host->offers) {
        const struct resource *resource = resources_find_exact(resources, offer->name);
        if (resource && resource->type == RESOURCE_BOOL && !resource->consumption && offer->number)
            texts_add(&names, offer->name);
    }
    char *list = texts_join(&names, " ");
    row_put(row, "resources", "(%s)", list);
    free(list);
    texts_clear(&names);
}

static void fill_host(struct settings *row, const struct host_row *host,
                      const struct lsf_site *site, const struct census *census)
{
    static const struct gauge gauges[] = {
        { "cpuf", "cpu_speed", STYLE_TENTHS }, { "ncpus", "num_proc", STYLE_WHOLE },
        { "maxmem", "mem_total", STYLE_SIZE }, { "maxswp", "swap_total", STYLE_SIZE },
        { "maxtmp", "tmp_total", STYLE_SIZE }, { "ndisks", "ndisks", STYLE_WHOLE },
        { "nprocs", "m_socket", STYLE_WHOLE },
    };
    (void)census;
    put_word(row, "type", offers_find(&host->offers, "arch"));
    put_word(row, "model", offers_find(&host->offers, "cpu_model"));
    put_gauges(row, host, gauges, LENGTH_OF(gauges));
    settings_put(row, "server", "Yes");
    put_resources(row, host, &site->catalog.resources);
}

int lsload_main(struct lsf_site *site, char **words)
{
    static const struct host_command command = {
        .usage = "lsload [OPTION...] [HOST|GROUP...]",
        .description = "Lists the load of hosts, the least loaded first.\n",
        .fields = "host_name/hname status r15s r1m r15m ut pg io ls it tmp swp mem",
        .columns = load_columns,
        .column_count = LENGTH_OF(load_columns),
        .long_columns = more_load_columns,
        .long_column_count = LENGTH_OF(more_load_columns),
        .usual_order = "order[r15s:pg]",
        .fill = fill_load,
    };
    return host_command_run(&command, site, words);
}

int lshosts_main(struct lsf_site *site, char **words)
{
    static const struct host_command command = {
        .usage = "lshosts [OPTION...] [HOST|GROUP...]",
        .description = "Lists what hosts are: their type, processors, memory and resources.\n",
        .fields = "host_name/hname type model cpuf ncpus maxmem maxswp server resources/res maxtmp "
                  "ndisks nprocs",
        .columns = host_columns,
        .column_count = LENGTH_OF(host_columns),
        .long_columns = more_host_columns,
        .long_column_count = LENGTH_OF(more_host_columns),
        .fill = fill_host,
    };
    return host_command_run(&command, site, words);
}
