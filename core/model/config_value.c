#include "model/config_value.h"

#include <string.h>
#include <sys/param.h>

#include "base/map.h"
#include "base/spelling.h"
#include "model/hook_name.h"
#include "model/id_map.h"
#include "model/quota_rule.h"
#include "model/request.h"

#define BLANKS " \t"

enum {
    NICE_RANGE = 20
};

bool value_is_none(const char *value)
{
    return strcasecmp(value, CONFIG_NONE) == 0;
}

bool attribute_is_list(const struct attribute *attribute)
{
    return attribute->type >= ATTRIBUTE_WORDS;
}

bool attribute_has_pairs(const struct attribute *attribute)
{
    return attribute->type >= ATTRIBUTE_VALUES;
}

static char *trimmed(const char *text)
{
    text += strspn(text, BLANKS);
    size_t length = strlen(text);
    while (length > 0 && strchr(BLANKS, text[length - 1]))
        length--;
    return xmemdup(text, length);
}

/* As texts_split, but the ids of an RSMAP stay together whatever is between them. */
static void split_list(struct texts *pieces, const char *text, const char *separators)
{
    while (*text) {
        size_t length = 0;
        while (text[length] && !strchr(separators, text[length]))
            length += MAX(id_map_span(text + length), 1);
        if (length > 0)
            texts_adopt(pieces, xmemdup(text, length));
        text += length + strspn(text + length, separators);
    }
}

/* In "model=Xeon Gold,gpu=2 tag=a", a word without "=" after a blank goes on with the value. */
static void split_piece(const char *piece, struct texts *items)
{
    struct texts words = { 0 };
    split_list(&words, piece, BLANKS);
    bool in_value = false;
    ARRAY_EACH(word, &words) {
        if (in_value && !strchr(*word, '=')) {
            char **last = &items->items[items->count - 1];
            char *longer = xformat("%s %s", *last, *word);
            free(*last);
            *last = longer;
        } else {
            texts_add(items, *word);
            in_value = strchr(*word, '=');
        }
    }
    texts_clear(&words);
}

void value_items(const char *list, struct texts *items)
{
    if (value_is_none(list))
        return;
    struct texts pieces = { 0 };
    split_list(&pieces, list, ",");
    ARRAY_EACH(piece, &pieces)
        split_piece(*piece, items);
    texts_clear(&pieces);
}

void value_pairs(const char *list, struct settings *pairs)
{
    struct texts items = { 0 };
    value_items(list, &items);
    ARRAY_EACH(item, &items) {
        size_t length = strcspn(*item, "=");
        *ARRAY_PUSH(pairs) =
            (struct setting){ xmemdup(*item, length),
                              (*item)[length] ? xstrdup(*item + length + 1) : NULL };
    }
    texts_clear(&items);
}

char *value_join(const struct attribute *attribute, const struct texts *items)
{
    return items->count ? texts_join(items, attribute->has_commas ? "," : " ")
                        : xformat(CONFIG_NONE);
}

/* The word's place among the attribute's, or -1. */
static int find_word(const struct attribute *attribute, const char *word)
{
    for (int i = 0; attribute->words[i]; i++)
        if (strcasecmp(attribute->words[i], word) == 0)
            return i;
    return -1;
}

static int normalise_word(const struct attribute *attribute, char **word, struct drover_error *err)
{
    int index = find_word(attribute, *word);
    if (index >= 0) {
        text_replace(word, attribute->words[index]);
        return 0;
    }
    struct spelling spelling = { .typed = *word };
    struct buffer choices = { 0 };
    for (const char *const *choice = attribute->words; *choice; choice++) {
        spelling_consider(&spelling, *choice);
        buffer_printf(&choices, " %s", *choice);
    }
    error_set(err, DROVER_ERROR_INVALID, "\"%s\" is not one of:%s%s", *word, choices.data,
              spelling_hint(&spelling).text);
    buffer_clear(&choices);
    return -1;
}

static int normalise_item(const struct attribute *attribute, char **item, struct drover_error *err)
{
    const char *equals = strchr(*item, '=');
    bool needs_value = attribute->type == ATTRIBUTE_VALUES || attribute->type == ATTRIBUTE_FACTORS;
    if (attribute->type == ATTRIBUTE_WORDS)
        return normalise_word(attribute, item, err);
    if (equals == *item || (needs_value && (!equals || !equals[1])))
        return INVALID(err, "\"%s\" is not NAME=VALUE; put no space around the \"=\"", *item);
    if (!attribute_has_pairs(attribute) && (strpbrk(*item, "=[]") || value_is_none(*item)))
        return INVALID(err, "\"%s\" is not a name", *item);
    double factor;
    return attribute->type == ATTRIBUTE_FACTORS ? parse_real(equals + 1, &factor, err) : 0;
}

static int check_repeat(const struct attribute *attribute, struct map *seen, char *item,
                        struct texts *kept, struct drover_error *err)
{
    size_t length = strcspn(item, "=");
    const char *earlier = map_get(seen, item, length);
    if (earlier && strcmp(earlier, item) != 0)
        return INVALID(err, "\"%.*s\" is given twice", (int)length, item);
    if (earlier)
        return 0;
    map_put(seen, item, length, item);
    texts_add(kept, item);
    return attribute->is_single && kept->count > 1 ? INVALID(err, "it takes only one name") : 0;
}

static int normalise_list(const struct attribute *attribute, char **value, struct drover_error *err)
{
    struct texts items = { 0 };
    struct texts kept = { 0 };
    struct map seen = { 0 };
    value_items(*value, &items);
    int status = 0;
    for (size_t i = 0; status == 0 && i < items.count; i++)
        if ((status = normalise_item(attribute, &items.items[i], err)) == 0)
            status = check_repeat(attribute, &seen, items.items[i], &kept, err);
    free(*value);
    *value = value_join(attribute, &kept);
    map_clear(&seen);
    texts_clear(&kept);
    texts_clear(&items);
    return status;
}

static int parse_number(const struct attribute *attribute, const char *text, double *number,
                        struct drover_error *err)
{
    if (attribute->type == ATTRIBUTE_REAL)
        return parse_real(text, number, err);
    if (attribute->type == ATTRIBUTE_TIME)
        return parse_duration(text, number, err);
    if (attribute->type == ATTRIBUTE_MEMORY)
        return parse_memory(text, number, err);
    bool truth = false;
    int64_t count = 0;
    int status = attribute->type == ATTRIBUTE_BOOLEAN
                     ? parse_boolean(text, &truth, err)
                     : parse_integer(text, 0, INT32_MAX, &count, err);
    *number = truth ? 1 : (double)count;
    return status;
}

static int normalise_number(const struct attribute *attribute, char **value,
                            struct drover_error *err)
{
    double number;
    if (parse_number(attribute, *value, &number, err) < 0)
        return -1;
    if (number == value_number(attribute, attribute->fallback))
        text_replace(value, attribute->fallback);
    else if (attribute->type == ATTRIBUTE_BOOLEAN)
        text_replace(value, number ? "TRUE" : "FALSE");
    else if (attribute->type == ATTRIBUTE_COUNT)
        text_replace(value, label_format("%.0f", number).text);
    return 0;
}

static int normalise(const struct attribute *attribute, char **value, struct drover_error *err)
{
    if (attribute_is_list(attribute))
        return normalise_list(attribute, value, err);
    if (attribute->type == ATTRIBUTE_RULES)
        return quota_rules_normalise(value, err);
    if (!**value)
        return INVALID(err, "the value is empty");
    if (attribute->type == ATTRIBUTE_WORD)
        return normalise_word(attribute, value, err);
    if (attribute->type < ATTRIBUTE_TEXT)
        return normalise_number(attribute, value, err);
    if (value_is_none(*value))
        text_replace(value, CONFIG_NONE);
    return 0;
}

char *value_normalise(const struct attribute *attribute, const char *value,
                      struct drover_error *err)
{
    char *normal = trimmed(value);
    for (char *tab; (tab = strchr(normal, '\t'));)
        *tab = ' ';
    int status = text_has_control(normal) ? INVALID(err, "the value holds a control character")
                                          : normalise(attribute, &normal, err);
    bool may_be_none = value_is_none(attribute->fallback);
    if (status == 0 && attribute->check && !(may_be_none && value_is_none(normal)))
        status = attribute->check(normal, err);
    if (status < 0)
        text_replace(&normal, NULL);
    return normal;
}

double value_number(const struct attribute *attribute, const char *value)
{
    if (attribute->type == ATTRIBUTE_WORD)
        return find_word(attribute, value);
    double number = 0;
    struct drover_error ignored;
    if (attribute->type < ATTRIBUTE_TEXT)
        parse_number(attribute, value, &number, &ignored);
    else
        parse_real(value, &number, &ignored);
    return number;
}

int check_allocation_rule(const char *value, struct drover_error *err)
{
    return spread_parse(value, &(struct spread){ 0 }, err);
}

int check_urgency_slots(const char *value, struct drover_error *err)
{
    int64_t slots;
    if (strcasecmp(value, "min") == 0 || strcasecmp(value, "max") == 0 ||
        strcasecmp(value, "avg") == 0 || parse_integer(value, 0, INT32_MAX, &slots, err) == 0)
        return 0;
    return INVALID(err, "\"%s\" is not min, max, avg or a number of slots", value);
}

int check_nice_value(const char *value, struct drover_error *err)
{
    int64_t nice;
    return parse_integer(value, -NICE_RANGE, NICE_RANGE, &nice, err);
}

int check_absolute_path(const char *value, struct drover_error *err)
{
    return *value == '/' ? 0 : INVALID(err, "\"%s\" is not an absolute path", value);
}

int check_absolute_paths(const char *value, struct drover_error *err)
{
    struct texts paths = { 0 };
    value_items(value, &paths);
    int status = 0;
    for (size_t i = 0; status == 0 && i < paths.count; i++)
        status = (is_hook(paths.items[i]) ? hook_check : check_absolute_path)(paths.items[i], err);
    texts_clear(&paths);
    return status;
}
