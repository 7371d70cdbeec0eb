#include "model/id_map.h"

#include <ctype.h>
#include <inttypes.h>
#include <string.h>
#include <strings.h>

#include "base/units.h"

#define BLANKS " \t"
#define DIGITS "0123456789"
#define SEPARATORS BLANKS ","
#define ALLOWED_IN_IDS "_.-+/@"
#define MASK_LETTERS "SsCcTt"

size_t id_map_span(const char *text)
{
    size_t digits = *text == '=' ? strspn(text + 1, DIGITS) : 0;
    if (digits == 0)
        return 0;
    const char *open = text + 1 + digits;
    open += strspn(open, BLANKS);
    if (*open != '(')
        return 0;
    const char *close = open + 1 + strcspn(open + 1, "()");
    return *close == ')' ? (size_t)(close + 1 - text) : 0;
}

static void clear_id(struct mapped_id *id)
{
    free(id->name);
    free(id->mask);
    free(id->uuid);
    texts_clear(&id->devices);
}

void id_map_clear(struct id_map *map)
{
    ARRAY_EACH(id, &map->ids) {
        clear_id(*id);
        free(*id);
    }
    ARRAY_CLEAR(&map->ids);
    map_clear(&map->by_name);
    *map = (struct id_map){ 0 };
}

static int check_name(const char *name, struct drover_error *err)
{
    bool valid = *name && strlen(name) <= ID_MAP_MAX_NAME;
    for (const char *c = name; valid && *c; c++)
        valid = isalnum((unsigned char)*c) || strchr(ALLOWED_IN_IDS, *c);
    if (valid)
        return 0;
    return INVALID(err,
                   "\"%.100s\" is no id; use up to %d letters, digits and \"" ALLOWED_IN_IDS "\"",
                   name, ID_MAP_MAX_NAME);
}

static int take_property(struct mapped_id *id, char *property, struct drover_error *err)
{
    char *value = property;
    const char *name = strsep(&value, "=");
    if (strcasecmp(name, "device") == 0) {
        if (!value || *value != '/')
            return INVALID(err, "a device is an absolute path, as in device=/dev/nvidia0");
        texts_add(&id->devices, value);
        return 0;
    }
    if (strcasecmp(name, "uuid") != 0)
        return INVALID(err, "an id has no property \"%s\", only device and uuid", name);
    text_replace(&id->uuid, text_or(value, ""));
    return check_name(id->uuid, err) < 0 ? FAIL_IN(err, "uuid") : 0;
}

/* Each of these reads from the "[" or ":" at `*text`, and moves past what it has read. */

static int read_properties(const char **text, struct mapped_id *id, struct drover_error *err)
{
    const char *close = strchr(*text, ']');
    if (!close)
        return INVALID(err, "its \"[\" has no \"]\"");
    char *inside = xmemdup(*text + 1, (size_t)(close - *text - 1));
    struct texts properties = { 0 };
    texts_split(&properties, inside, SEPARATORS);
    int status = 0;
    for (size_t i = 0; status == 0 && i < properties.count; i++)
        status = take_property(id, properties.items[i], err);
    texts_clear(&properties);
    free(inside);
    *text = close + 1;
    return status;
}

static int read_mask(const char **text, struct mapped_id *id, struct drover_error *err)
{
    size_t length = strcspn(*text + 1, SEPARATORS "[)");
    free(id->mask);
    id->mask = xmemdup(*text + 1, length);
    *text += 1 + length;
    if (toupper((unsigned char)*id->mask) != 'S' || id->mask[strspn(id->mask, MASK_LETTERS)])
        return INVALID(err, "\"%.100s\" is no topology mask, such as SCCCCScccc", id->mask);
    if (!strchr(id->mask, 'C'))
        return INVALID(err, "its mask allows no core; write a capital C for each that it may use");
    return 0;
}

static int read_id(const char **text, struct mapped_id *id, struct drover_error *err)
{
    size_t length = strcspn(*text, SEPARATORS ":[)");
    id->name = xmemdup(*text, length);
    *text += length;
    if (check_name(id->name, err) < 0)
        return -1;
    while (**text == '[' || **text == ':') {
        int status = **text == '[' ? read_properties(text, id, err) : read_mask(text, id, err);
        if (status < 0)
            return FAIL_IN(err, "id \"%s\"", id->name);
    }
    return 0;
}

static struct mapped_id *find_or_add(struct id_map *map, const char *name)
{
    struct mapped_id *id = map_get_text(&map->by_name, name);
    if (id)
        return id;
    id = xalloc(sizeof *id);
    *id = (struct mapped_id){ .name = xstrdup(name), .index = map->ids.count };
    *ARRAY_PUSH(&map->ids) = id;
    map_put_text(&map->by_name, id->name, id);
    return id;
}

static bool contradicts(const char *known, const char *given)
{
    return known && given && strcmp(known, given) != 0;
}

/* A shared id needs its mask and properties only once. */
static int add_id(struct id_map *map, const char *name, const struct mapped_id *given,
                  struct drover_error *err)
{
    if (map->size == ID_MAP_MAX_IDS)
        return INVALID(err, "there may be at most %d ids", ID_MAP_MAX_IDS);
    struct mapped_id *id = find_or_add(map, name);
    if (contradicts(id->mask, given->mask) || contradicts(id->uuid, given->uuid))
        return INVALID(err, "id \"%s\" is repeated with another mask or uuid", name);
    if (given->mask)
        text_replace(&id->mask, given->mask);
    if (given->uuid)
        text_replace(&id->uuid, given->uuid);
    ARRAY_EACH(device, &given->devices)
        if (!texts_contain(&id->devices, *device))
            texts_add(&id->devices, *device);
    id->count++;
    map->size++;
    map->has_masks = map->has_masks || id->mask;
    map->has_devices = map->has_devices || id->devices.count;
    return 0;
}

struct range {
    int64_t first;
    int64_t last;
    int digits; /* the least that each has, so that "08-10" begins with "08" */
};

static int add_numbers(struct id_map *map, struct range range, const struct mapped_id *given,
                       struct drover_error *err)
{
    for (int64_t number = range.first; number <= range.last; number++)
        if (add_id(map, label_format("%0*" PRId64, range.digits, number).text, given, err) < 0)
            return -1;
    return 0;
}

static bool is_range(const char *name)
{
    const char *dash = name + strspn(name, DIGITS);
    return dash > name && *dash == '-' && dash[1] && !dash[1 + strspn(dash + 1, DIGITS)];
}

static int add_range(struct id_map *map, const struct mapped_id *given, struct drover_error *err)
{
    struct range range = { .digits = (int)strcspn(given->name, "-") };
    struct label low = label_format("%.*s", range.digits, given->name);
    const char *high = given->name + range.digits + 1;
    if (parse_integer(low.text, 0, INT32_MAX, &range.first, err) < 0 ||
        parse_integer(high, range.first, INT32_MAX, &range.last, err) < 0)
        return FAIL_IN(err, "range \"%s\"", given->name);
    return add_numbers(map, range, given, err);
}

/* `text` is what follows the "(". */
static int parse_list(const char *text, struct id_map *map, struct drover_error *err)
{
    for (text += strspn(text, SEPARATORS); *text && *text != ')';
         text += strspn(text, SEPARATORS)) {
        struct mapped_id given = { 0 };
        int status = read_id(&text, &given, err);
        if (status == 0)
            status = is_range(given.name) ? add_range(map, &given, err)
                                          : add_id(map, given.name, &given, err);
        clear_id(&given);
        if (status < 0)
            return -1;
    }
    if (strcmp(text, ")") != 0)
        return INVALID(err, "the list of ids must end with \")\", as in 2(a b)");
    return 0;
}

static int parse_map(const char *text, struct id_map *map, struct drover_error *err)
{
    size_t length = strcspn(text, BLANKS "(");
    const char *list = text + length + strspn(text + length, BLANKS);
    char *number = xmemdup(text, length);
    int64_t size;
    int status = parse_integer(number, 0, ID_MAP_MAX_IDS, &size, err);
    free(number);
    if (status < 0)
        return FAIL_IN(err, "an RSMAP starts with the number of its ids, as in 2(a b)");
    if (!*list)
        return add_numbers(map, (struct range){ .last = size - 1 }, &(struct mapped_id){ 0 }, err);
    if (*list != '(')
        return INVALID(err, "the ids go in parentheses, as in 2(a b)");
    if (parse_list(list + 1, map, err) < 0)
        return -1;
    if (map->size != size)
        return INVALID(err,
                       "the number is %" PRId64 ", but the list has %" PRId64 "; make them agree",
                       size, map->size);
    return 0;
}

int id_map_parse(const char *text, struct id_map *map, struct drover_error *err)
{
    *map = (struct id_map){ 0 };
    int status = parse_map(text, map, err);
    if (status < 0)
        id_map_clear(map);
    return status;
}
