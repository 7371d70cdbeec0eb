#include "model/layout.h"

#include <ctype.h>
#include <string.h>

enum {
    MAX_NODES = 1024 /* the most that Linux can be built for */
};

/* Reads a number up to the next separator, and moves past that. */
static int read_number(char **text, const char *separator, int64_t most, int64_t *number,
                       struct drover_error *err)
{
    return parse_integer(text_or(strsep(text, separator), ""), 0, most, number, err);
}

static int add_node(struct layout *layout, char *word, struct drover_error *err)
{
    struct numa_node *node = ARRAY_PUSH(&layout->nodes);
    if (read_number(&word, ":", MAX_NODES - 1, &node->number, err) < 0)
        return -1;
    return read_number(&word, "", INT64_MAX, &node->bytes, err);
}

static int add_core(struct layout *layout, char *word, struct drover_error *err)
{
    struct core_place place = { 0 };
    int64_t number;
    if (read_number(&word, ":", BINDING_MAX_CORES - 1, &place.socket, err) < 0 ||
        read_number(&word, ":", MAX_NODES - 1, &number, err) < 0)
        return -1;
    int64_t node = layout_find_node(layout, number);
    if (node < 0)
        return INVALID(err, "a core is on a node that is not listed");
    if (layout->cores.count) {
        struct core_place before = layout->cores.items[layout->cores.count - 1].place;
        if (place.socket < before.socket)
            return INVALID(err, "the cores are not in the order of their sockets");
        place.core = place.socket == before.socket ? before.core + 1 : 0;
    }
    struct core *core = ARRAY_PUSH(&layout->cores);
    *core = (struct core){ .place = place, .node = (size_t)node };
    while (word && *word)
        if (read_number(&word, ",", BINDING_MAX_CORES - 1, ARRAY_PUSH(&core->cpus), err) < 0)
            return -1;
    return 0;
}

static int add_each(struct layout *layout, const char *list, size_t most,
                    int (*add)(struct layout *, char *, struct drover_error *),
                    struct drover_error *err)
{
    struct texts words = { 0 };
    texts_split(&words, list, " ");
    int status = words.count > most ? INVALID(err, "it lists more than %zu", most) : 0;
    for (size_t i = 0; status == 0 && i < words.count; i++)
        status = add(layout, words.items[i], err);
    texts_clear(&words);
    return status;
}

int layout_parse(const char *nodes, const char *cores, struct layout *layout,
                 struct drover_error *err)
{
    *layout = (struct layout){ 0 };
    if (add_each(layout, nodes, MAX_NODES, add_node, err) == 0 &&
        add_each(layout, cores, BINDING_MAX_CORES, add_core, err) == 0)
        return 0;
    layout_clear(layout);
    return -1;
}

void layout_clear(struct layout *layout)
{
    ARRAY_EACH(core, &layout->cores)
        ARRAY_CLEAR(&core->cpus);
    ARRAY_CLEAR(&layout->cores);
    ARRAY_CLEAR(&layout->nodes);
}

static int compare_place(const void *place, const void *core)
{
    const struct core_place *left = place;
    const struct core_place *right = &((const struct core *)core)->place;
    int order = compare_integers(&left->socket, &right->socket);
    return order ? order : compare_integers(&left->core, &right->core);
}

int64_t layout_find_core(const struct layout *layout, struct core_place place)
{
    if (layout->cores.count == 0)
        return -1;
    const struct core *core =
        bsearch(&place, layout->cores.items, layout->cores.count, sizeof *core, compare_place);
    return core ? core - layout->cores.items : -1;
}

int64_t layout_find_node(const struct layout *layout, int64_t number)
{
    ARRAY_EACH(node, &layout->nodes)
        if (node->number == number)
            return node - layout->nodes.items;
    return -1;
}

void layout_mark_mask(const struct layout *layout, const char *mask, bool *flags)
{
    struct core_place place = { .socket = -1 };
    for (; *mask; mask++) {
        int letter = toupper((unsigned char)*mask);
        int64_t index = *mask == 'C' ? layout_find_core(layout, place) : -1;
        if (index >= 0)
            flags[index] = true;
        if (letter == 'S')
            place = (struct core_place){ .socket = place.socket + 1 };
        else if (letter == 'C')
            place.core++;
    }
}
