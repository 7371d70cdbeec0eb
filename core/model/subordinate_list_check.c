/* The subordinate lists of all queues, taken together on each host. */
#include <sys/param.h>

#include "model/host_groups.h"
#include "model/subordinate_list.h"

struct vertex {
    const struct config_object *queue;
    struct map overrides; /* by host; filled only if its subordinate_list has any */
    bool is_on_path;
    int height; /* the queues in the longest chain from it; 0 until that is known */
};

struct graph {
    const struct config *config;
    struct config_objects queues;
    struct vertex *vertices; /* one for each of those */
    const char *host;        /* NULL for the hosts that have no override */
    struct config_place *place;
    struct drover_error *err;
};

static bool is_list(const struct config_object *queue, const struct setting *setting)
{
    return text_equal(config_key_attribute(queue, setting->name)->name, SUBORDINATE_LIST);
}

static bool has_override(const struct config_object *queue)
{
    ARRAY_EACH(setting, &queue->attributes)
        if (config_key_hosts(setting->name) && is_list(queue, setting))
            return true;
    return false;
}

/* The list that counts on the graph's host. It becomes the place of any fault. */
static const char *find_list(const struct graph *graph, const struct vertex *vertex)
{
    *graph->place = (struct config_place){ vertex->queue, SUBORDINATE_LIST };
    const struct host_overrides *own =
        graph->host ? map_get_text(&vertex->overrides, graph->host) : NULL;
    for (size_t i = 0; own && i < own->count; i++) {
        if (is_list(vertex->queue, own->items[i])) {
            graph->place->key = own->items[i]->name;
            return own->items[i]->value;
        }
    }
    return config_get(vertex->queue, SUBORDINATE_LIST);
}

static int visit(struct graph *graph, struct vertex *vertex, int depth);

static int follow(struct graph *graph, struct vertex *from, const char *name, int depth)
{
    find_list(graph, from);
    const struct config_object *queue = config_find(graph->config, &queue_kind, name);
    struct vertex *to = &graph->vertices[queue - graph->queues.items];
    if (to == from)
        return INVALID(graph->err, "a queue cannot be subordinate to itself");
    if (to->is_on_path)
        return INVALID(graph->err, "this makes a cycle, since %s is subordinate to %s%s%s",
                       from->queue->name, name, graph->host ? " on " : "",
                       text_or(graph->host, ""));
    if (depth + MAX(to->height, 1) > SUBORDINATION_MAX_DEPTH)
        return INVALID(graph->err, "a chain of subordinate queues may have at most %d",
                       SUBORDINATION_MAX_DEPTH);
    if (!to->height && visit(graph, to, depth + 1) < 0)
        return -1;
    from->height = MAX(from->height, to->height + 1);
    return 0;
}

static int visit(struct graph *graph, struct vertex *vertex, int depth)
{
    struct subordinate_list list;
    int status = subordinate_list_parse(find_list(graph, vertex), &list, graph->err);
    vertex->height = 1;
    vertex->is_on_path = true;
    for (size_t i = 0; status == 0 && i < list.count; i++)
        status = follow(graph, vertex, list.items[i].queue, depth);
    vertex->is_on_path = false;
    subordinate_list_clear(&list);
    return status;
}

static int check_host(struct graph *graph, const char *host)
{
    bool differs = !host;
    for (size_t i = 0; i < graph->queues.count; i++) {
        graph->vertices[i].height = 0;
        differs = differs || map_get_text(&graph->vertices[i].overrides, host);
    }
    graph->host = host;
    for (size_t i = 0; differs && i < graph->queues.count; i++)
        if (!graph->vertices[i].height && visit(graph, &graph->vertices[i], 1) < 0)
            return -1;
    return 0;
}

static int check_names(const struct graph *graph, const char *text)
{
    struct subordinate_list list;
    int status = subordinate_list_parse(text, &list, graph->err);
    for (size_t i = 0; status == 0 && i < list.count; i++)
        if (!config_require(graph->config, &queue_kind, list.items[i].queue, graph->err))
            status = -1;
    subordinate_list_clear(&list);
    return status;
}

static int add_vertex(struct graph *graph, size_t index)
{
    const struct config_object *queue = &graph->queues.items[index];
    graph->vertices[index].queue = queue;
    ARRAY_EACH(setting, &queue->attributes) {
        *graph->place = (struct config_place){ queue, setting->name };
        if (is_list(queue, setting) && check_names(graph, setting->value) < 0)
            return -1;
    }
    if (!has_override(queue))
        return 0;
    return overrides_resolve(&graph->vertices[index].overrides, graph->config, queue,
                             &graph->place->key, graph->err);
}

int subordinate_lists_check(const struct config *config, struct config_place *place,
                            struct drover_error *err)
{
    struct graph graph = {
        .config = config, .queues = config_all(config, &queue_kind), .place = place, .err = err
    };
    graph.vertices = xalloc(graph.queues.count * sizeof *graph.vertices);
    int status = 0;
    for (size_t i = 0; status == 0 && i < graph.queues.count; i++)
        status = add_vertex(&graph, i);
    if (status == 0)
        status = check_host(&graph, NULL);
    struct config_objects hosts = config_all(config, &host_kind);
    for (size_t i = 0; status == 0 && i < hosts.count; i++)
        status = check_host(&graph, hosts.items[i].name);
    for (size_t i = 0; i < graph.queues.count; i++)
        overrides_clear(&graph.vertices[i].overrides);
    free(graph.vertices);
    return status;
}
