#include "libdrover/pbs_resources.h"

#include <ctype.h>
#include <inttypes.h>
#include <math.h>
#include <string.h>
#include <strings.h>

#include "libdrover/option_values.h"
#include "libdrover/slots.h"
#include "model/lsf_params.h"

#define NUMERALS "0123456789."

/* The nodes of Torque, or the chunks of PBS Pro, and what each has. */
struct layout {
    struct catalog *catalog;
    struct mentions *mentions;
    const char *place;
    int64_t chunks;
    int64_t slots_per_chunk;
    int64_t ranks_per_chunk; /* 0 for one on each slot */
    int64_t threads;
    int64_t gpus_per_chunk;
    double memory_per_chunk;
    bool has_chunk_list;
    bool is_select;
    bool is_scattered; /* each chunk has a host of its own */
    bool is_packed;
};

typedef int resource_take(struct layout *layout, const char *value, struct drover_error *err);

static void clear_resource(struct pbs_resource *resource)
{
    free(resource->name);
    free(resource->value);
    free(resource->place);
}

/* nodes= and select= are two ways to say one thing, so either replaces the other. */
static bool is_chunk_list(const char *name)
{
    return strcasecmp(name, "nodes") == 0 || strcasecmp(name, "select") == 0;
}

static void put_resource(struct pbs_resources *resources, const struct setting *item,
                         const char *place)
{
    for (size_t i = resources->count; i-- > 0;) {
        const char *name = resources->items[i].name;
        if (strcasecmp(name, item->name) == 0 ||
            (is_chunk_list(name) && is_chunk_list(item->name))) {
            clear_resource(&resources->items[i]);
            ARRAY_REMOVE(resources, &resources->items[i]);
        }
    }
    *ARRAY_PUSH(resources) =
        (struct pbs_resource){ xstrdup(item->name), xstrdup(item->value), xstrdup(place) };
}

int pbs_resources_add(struct pbs_resources *resources, const char *list, const char *place,
                      struct drover_error *err)
{
    struct settings items = { 0 };
    int status = resources_parse_list(list, &items, err);
    if (status == 0 && resources->count + items.count > REQUEST_MAX_ITEMS)
        status = INVALID(err, "a job may name at most %d resources", REQUEST_MAX_ITEMS);
    for (size_t i = 0; status == 0 && i < items.count; i++)
        put_resource(resources, &items.items[i], place);
    settings_clear(&items);
    return status;
}

void pbs_resources_clear(struct pbs_resources *resources)
{
    ARRAY_EACH(resource, resources)
        clear_resource(resource);
    ARRAY_CLEAR(resources);
}

/* `value` is NULL for a bare name. */
static void ask(const struct layout *layout, const char *name, const char *value)
{
    char *item = xformat("%s%s%s", name, value ? "=" : "", text_or(value, ""));
    mentions_add(layout->mentions, options_find("-l"), item, NULL, layout->place);
    free(item);
}

static int64_t slots_of(const struct layout *layout)
{
    return layout->chunks * layout->slots_per_chunk;
}

/* PBS's units count in 1024s in either letter case, and a bare number is bytes. */
static int read_size(const char *text, double *bytes, struct drover_error *err)
{
    char *number = xmemdup(text, strspn(text, NUMERALS));
    const char *suffix = text + strlen(number);
    int64_t unit = !*suffix || strcasecmp(suffix, "b") == 0 ? 1 : binary_unit(suffix);
    int status = parse_real(number, bytes, err);
    free(number);
    if (status < 0 || !unit)
        return INVALID(err, "\"%s\" is not a size; write one such as 4gb", text);
    *bytes *= (double)unit;
    return 0;
}

static int read_time(const char *text, double *seconds, struct drover_error *err)
{
    static const double factors[] = { 1, 60, 60 * 60, 24 * 60 * 60 };
    struct texts parts = { 0 };
    texts_split(&parts, text, ":");
    bool is_valid = parts.count > 0 && parts.count <= LENGTH_OF(factors) && !strstr(text, "::") &&
                    isdigit((unsigned char)text[strlen(text) - 1]);
    *seconds = 0;
    for (size_t i = 0; is_valid && i < parts.count; i++) {
        double part = 0;
        is_valid = parse_real(parts.items[parts.count - 1 - i], &part, err) == 0 && part >= 0;
        *seconds += part * factors[i];
    }
    texts_clear(&parts);
    return is_valid && *seconds > 0
               ? 0
               : INVALID(err, "\"%s\" is not a time above 0; write [[HOURS:]MINUTES:]SECONDS",
                         text);
}

static int read_count(const char *text, int64_t *count, struct drover_error *err)
{
    return parse_integer(text, 1, SLOTS_MAX, count, err);
}

static int take_gpus(struct layout *layout, const char *value, struct drover_error *err)
{
    return parse_integer(value, 0, SLOTS_MAX, &layout->gpus_per_chunk, err);
}

static int take_slots_per_chunk(struct layout *layout, const char *value, struct drover_error *err)
{
    layout->is_scattered = true;
    return read_count(value, &layout->slots_per_chunk, err);
}

/* One of the parts, between colons, of nodes= or select=. It changes the text. */
static int take_chunk_part(struct layout *layout, char *name, struct drover_error *err)
{
    char *value = strchr(name, '=');
    if (value)
        *value++ = '\0';
    if (!value) {
        ask(layout, name, NULL);
        return 0;
    }
    if (strcasecmp(name, "ppn") == 0 || strcasecmp(name, "ncpus") == 0)
        return take_slots_per_chunk(layout, value, err);
    if (strcasecmp(name, "gpus") == 0 || strcasecmp(name, "ngpus") == 0)
        return take_gpus(layout, value, err);
    if (strcasecmp(name, "mpiprocs") == 0)
        return read_count(value, &layout->ranks_per_chunk, err);
    if (strcasecmp(name, "ompthreads") == 0)
        return read_count(value, &layout->threads, err);
    if (strcasecmp(name, "mem") == 0)
        return read_size(value, &layout->memory_per_chunk, err);
    bool is_host = strcasecmp(name, "host") == 0 || strcasecmp(name, "vnode") == 0;
    ask(layout, is_host ? "hostname" : name, value);
    return 0;
}

/* The first part is a count. Torque's may also be a host, and PBS Pro's may be left out. */
static int take_chunks(struct layout *layout, const char *value, struct drover_error *err)
{
    if (strchr(value, '+'))
        return INVALID(err, "Drover cannot honour parts that differ, joined by \"+\"; ask for the "
                            "same on each node");
    layout->has_chunk_list = true;
    struct texts parts = { 0 };
    texts_split(&parts, value, ":");
    int status = 0;
    for (size_t i = 0; status == 0 && i < parts.count; i++) {
        char *part = parts.items[i];
        if (i == 0 && !part[strspn(part, "-" NUMERALS)])
            status = read_count(part, &layout->chunks, err);
        else if (i == 0 && !strchr(part, '='))
            ask(layout, "hostname", part);
        else
            status = take_chunk_part(layout, part, err);
    }
    texts_clear(&parts);
    return status;
}

static int take_select(struct layout *layout, const char *value, struct drover_error *err)
{
    layout->is_select = true;
    layout->ranks_per_chunk = 1;
    int status = take_chunks(layout, value, err);
    layout->is_scattered = layout->slots_per_chunk > 1 || layout->gpus_per_chunk;
    return status;
}

/* A count for the whole job beside nodes= or select=. Scripts also repeat each node's there. */
static int take_total(struct layout *layout, const char *value, struct drover_error *err)
{
    int64_t total;
    if (read_count(value, &total, err) < 0)
        return -1;
    if (total == slots_of(layout) || total == layout->slots_per_chunk)
        return 0;
    if (total % layout->chunks || (layout->chunks > 1 && layout->slots_per_chunk > 1))
        return INVALID(err, "%s does not fit the nodes or chunks that are asked for; leave it out",
                       value);
    layout->slots_per_chunk = total / layout->chunks;
    layout->is_scattered = true;
    return 0;
}

static int take_procs(struct layout *layout, const char *value, struct drover_error *err)
{
    return layout->has_chunk_list ? take_total(layout, value, err)
                                  : read_count(value, &layout->chunks, err);
}

static int take_ncpus(struct layout *layout, const char *value, struct drover_error *err)
{
    return layout->has_chunk_list || layout->chunks > 1 ? take_total(layout, value, err)
                                                        : take_slots_per_chunk(layout, value, err);
}

static int take_place_part(struct layout *layout, const char *part, struct drover_error *err)
{
    if (text_equal(part, "scatter") || text_equal(part, "vscatter"))
        layout->is_scattered = true;
    else if (text_equal(part, "pack"))
        layout->is_packed = true;
    else if (text_equal(part, "excl") || text_equal(part, "exclhost"))
        ask(layout, "exclusive", NULL);
    else if (!text_equal(part, "free") && !text_equal(part, "shared"))
        return INVALID(err,
                       "Drover cannot honour \"%s\"; it has free, pack, scatter, shared and "
                       "excl",
                       part);
    return 0;
}

static int take_place(struct layout *layout, const char *value, struct drover_error *err)
{
    struct texts parts = { 0 };
    texts_split(&parts, value, ":");
    int status = 0;
    for (size_t i = 0; status == 0 && i < parts.count; i++)
        status = take_place_part(layout, parts.items[i], err);
    texts_clear(&parts);
    return status;
}

static int ask_time(struct layout *layout, const char *name, const char *value, int64_t slots,
                    struct drover_error *err)
{
    double seconds;
    if (read_time(value, &seconds, err) < 0)
        return -1;
    ask(layout, name, label_format("%.0f", ceil(seconds / (double)slots)).text);
    return 0;
}

static int take_walltime(struct layout *layout, const char *value, struct drover_error *err)
{
    return ask_time(layout, "h_rt", value, 1, err);
}

static int take_cput(struct layout *layout, const char *value, struct drover_error *err)
{
    return ask_time(layout, "h_cpu", value, slots_of(layout), err);
}

static int take_mem(struct layout *layout, const char *value, struct drover_error *err)
{
    int status = read_size(value, &layout->memory_per_chunk, err);
    layout->memory_per_chunk /= (double)layout->chunks;
    return status;
}

static int take_pmem(struct layout *layout, const char *value, struct drover_error *err)
{
    double bytes = 0;
    int status = read_size(value, &bytes, err);
    layout->memory_per_chunk =
        fmax(layout->memory_per_chunk, bytes * (double)layout->slots_per_chunk);
    return status;
}

static int ask_size(struct layout *layout, const char *name, const char *value, int64_t slots,
                    struct drover_error *err)
{
    double bytes;
    if (read_size(value, &bytes, err) < 0)
        return -1;
    ask(layout, name, slots_format_memory(bytes / (double)slots).text);
    return 0;
}

static int take_vmem(struct layout *layout, const char *value, struct drover_error *err)
{
    return ask_size(layout, "h_vmem", value, slots_of(layout), err);
}

static int take_pvmem(struct layout *layout, const char *value, struct drover_error *err)
{
    return ask_size(layout, "h_vmem", value, 1, err);
}

static int take_file(struct layout *layout, const char *value, struct drover_error *err)
{
    return ask_size(layout, "h_fsize", value, 1, err);
}

/* Those that decide the number of slots come first. */
static const struct {
    const char *name;
    resource_take *take;
} known[] = {
    { "nodes", take_chunks }, { "select", take_select }, { "ppn", take_slots_per_chunk },
    { "procs", take_procs },  { "ncpus", take_ncpus },   { "gpus", take_gpus },
    { "ngpus", take_gpus },   { "place", take_place },   { "walltime", take_walltime },
    { "cput", take_cput },    { "mem", take_mem },       { "pmem", take_pmem },
    { "vmem", take_vmem },    { "pvmem", take_pvmem },   { "file", take_file },
};

static bool is_known(const char *name)
{
    for (size_t i = 0; i < LENGTH_OF(known); i++)
        if (strcasecmp(known[i].name, name) == 0)
            return true;
    return false;
}

static int take_known(struct layout *layout, const struct pbs_resource *resource,
                      resource_take *take, struct drover_error *err)
{
    layout->place = resource->place;
    int status =
        resource->value ? take(layout, resource->value, err) : INVALID(err, "it needs a value");
    if (status == 0 && slots_of(layout) > SLOTS_MAX)
        status = INVALID(err, "a job may have at most %" PRId64 " slots", SLOTS_MAX);
    layout->place = NULL;
    if (status == 0)
        return 0;
    error_add_context(err, "-l %s", resource->name);
    return resource->place ? FAIL_IN(err, "%s", resource->place) : -1;
}

static int ask_slots(const struct layout *layout, const struct texts *queues,
                     struct drover_error *err)
{
    if (slots_of(layout) == 1)
        return 0;
    bool on_one_host = layout->chunks == 1 || layout->is_packed;
    char *pe = catalog_load(layout->catalog, err) < 0
                   ? NULL
                   : slots_choose_pe(&layout->catalog->config, queues, on_one_host, err);
    if (!pe)
        return -1;
    struct label rule = label_format("%" PRId64, layout->slots_per_chunk);
    if (on_one_host || !layout->is_scattered)
        rule = label_format(on_one_host ? "pe_slots" : "fill_up");
    mentions_add(layout->mentions, options_find("-pe"), pe,
                 label_format("%" PRId64, slots_of(layout)).text, NULL);
    mentions_add(layout->mentions, options_find("-par"), rule.text, NULL, NULL);
    free(pe);
    return 0;
}

static int ask_gpus(const struct layout *layout, struct drover_error *err)
{
    if (layout->gpus_per_chunk == 0)
        return 0;
    if (catalog_load(layout->catalog, err) < 0)
        return -1;
    const struct resource *gpu = resources_find(&layout->catalog->resources, "gpu");
    if (!gpu)
        return resources_refuse_unknown(&layout->catalog->resources, "gpu", err);
    int64_t amount = layout->gpus_per_chunk;
    if (gpu->consumption == CONSUMED_PER_SLOT && amount % layout->slots_per_chunk)
        return INVALID(err,
                       "the GPUs do not divide among the processors, and here each slot "
                       "consumes them; ask for a multiple, or have gpu made a HOST consumable");
    if (gpu->consumption == CONSUMED_PER_SLOT)
        amount /= layout->slots_per_chunk;
    else if (gpu->consumption == CONSUMED_PER_JOB || layout->is_packed)
        amount *= layout->chunks;
    ask(layout, gpu->name, label_format("%" PRId64, amount).text);
    return 0;
}

/* One name is enforced by cgroups, and the other without them. */
static void ask_memory(const struct layout *layout)
{
    struct label each =
        slots_format_memory(layout->memory_per_chunk / (double)layout->slots_per_chunk);
    if (layout->memory_per_chunk > 0) {
        ask(layout, "h_rss", each.text);
        ask(layout, "m_mem_free", each.text);
    }
}

static int settle_ranks(const struct layout *layout, int64_t *slots_per_rank,
                        struct drover_error *err)
{
    int64_t ranks = layout->ranks_per_chunk ? layout->ranks_per_chunk : layout->slots_per_chunk;
    if (layout->slots_per_chunk % ranks)
        return INVALID(err, "-l select: ncpus must be a multiple of mpiprocs");
    *slots_per_rank = layout->slots_per_chunk / ranks;
    int64_t threads = layout->threads ? layout->threads : *slots_per_rank;
    if (layout->is_select || layout->threads)
        mentions_add(layout->mentions, options_find("-v"),
                     label_format("OMP_NUM_THREADS=%" PRId64, threads).text, NULL, NULL);
    return 0;
}

int pbs_resources_mention(const struct pbs_resources *resources, struct catalog *catalog,
                          const struct texts *queues, struct mentions *mentions,
                          int64_t *slots_per_rank, struct drover_error *err)
{
    struct layout layout = {
        .catalog = catalog, .mentions = mentions, .chunks = 1, .slots_per_chunk = 1
    };
    for (size_t i = 0; i < LENGTH_OF(known); i++)
        ARRAY_EACH(resource, resources)
            if (strcasecmp(resource->name, known[i].name) == 0 &&
                take_known(&layout, resource, known[i].take, err) < 0)
                return -1;
    if (ask_slots(&layout, queues, err) < 0 || ask_gpus(&layout, err) < 0 ||
        settle_ranks(&layout, slots_per_rank, err) < 0)
        return -1;
    ask_memory(&layout);
    /* The rest are the site's own, and the master judges them. */
    ARRAY_EACH(resource, resources) {
        layout.place = resource->place;
        if (!is_known(resource->name))
            ask(&layout, resource->name, resource->value);
    }
    return 0;
}
