#include "cli/config/writer.h"

#include <string.h>

#include "cli/config/files.h"
#include "model/quota_rule.h"

#define DIGITS "0123456789"

enum {
    INDENT = 4,
    PAGE_WIDTH = 100,
    MOST_ON_ONE_LINE = 3, /* members of a group */
    SAFE_DIGITS = 9       /* any program's libconfig reads so many without wrapping */
};

/* The \xNN that makes text printable is also how libconfig spells a byte. */
static char *quoted(const char *text)
{
    struct buffer escaped = { 0 };
    for (; *text; text++) {
        if (*text == '"' || *text == '\\')
            buffer_add_char(&escaped, '\\');
        buffer_add_char(&escaped, *text);
    }
    struct buffer out = { 0 };
    buffer_add_char(&out, '"');
    text_add_printable(&out, buffer_text(&escaped));
    buffer_add_char(&out, '"');
    buffer_clear(&escaped);
    return buffer_take_text(&out);
}

static bool is_plain_number(const char *text)
{
    text += *text == '-';
    size_t digits = strspn(text, DIGITS);
    if (digits == 0 || digits > SAFE_DIGITS || (digits > 1 && *text == '0'))
        return false;
    const char *rest = text + digits;
    return !*rest || (*rest == '.' && rest[1] && !rest[1 + strspn(rest + 1, DIGITS)]);
}

static size_t column(const struct buffer *out)
{
    const char *last_end = out->size ? memrchr(out->data, '\n', out->size) : NULL;
    return last_end ? (size_t)(out->data + out->size - last_end) - 1 : out->size;
}

static void start_line(struct buffer *out, int depth)
{
    buffer_printf(out, "\n%*s", depth * INDENT, "");
}

enum {
    UNFOLDED = -1
};

/* Folds a long array under a line of that depth, unless that is UNFOLDED. */
static void add_array(struct buffer *out, const struct texts *items, int depth)
{
    buffer_add_char(out, '[');
    for (size_t i = 0; i < items->count; i++) {
        char *item = quoted(items->items[i]);
        if (depth != UNFOLDED && i && column(out) + strlen(item) + strlen("  ];") > PAGE_WIDTH)
            start_line(out, depth + 1);
        else
            buffer_add_char(out, ' ');
        buffer_printf(out, "%s%s", item, i + 1 < items->count ? "," : "");
        free(item);
    }
    buffer_add_text(out, " ]");
}

/* Several rules get a line each, unless the depth is UNFOLDED. */
static void add_rules(struct buffer *out, const char *value, int depth)
{
    struct texts rules = { 0 };
    quota_rules_split(value, &rules);
    if (depth == UNFOLDED || rules.count < 2) {
        add_array(out, &rules, depth);
    } else {
        for (size_t i = 0; i < rules.count; i++) {
            char *rule = quoted(rules.items[i]);
            buffer_add_char(out, i ? ',' : '[');
            start_line(out, depth + 1);
            buffer_add_text(out, rule);
            free(rule);
        }
        start_line(out, depth);
        buffer_add_char(out, ']');
    }
    texts_clear(&rules);
}

static void add_value(struct buffer *out, const struct attribute *attribute, const char *value,
                      int depth)
{
    if (attribute_is_list(attribute) && !attribute->is_single) {
        struct texts items = { 0 };
        value_items(value, &items);
        add_array(out, &items, depth);
        texts_clear(&items);
    } else if (attribute->type == ATTRIBUTE_RULES) {
        add_rules(out, value, depth);
    } else if (attribute->type == ATTRIBUTE_BOOLEAN) {
        buffer_add_text(out, value_number(attribute, value) ? "true" : "false");
    } else if (is_plain_number(value)) {
        buffer_add_text(out, value);
    } else {
        char *string = quoted(value);
        buffer_add_text(out, string);
        free(string);
    }
}

static void add_setting(struct buffer *out, const struct attribute *attribute, const char *value,
                        int depth)
{
    buffer_printf(out, "%s = ", attribute->name);
    add_value(out, attribute, value, depth);
    buffer_add_char(out, ';');
}

void config_add_setting_text(struct buffer *out, const struct attribute *attribute,
                             const char *value)
{
    add_setting(out, attribute, value, UNFOLDED);
}

/* A complex can be left holding a default, if its type has changed since. */
static const char *own_value(const struct config_object *object, const struct attribute *attribute,
                             const char *hosts)
{
    const char *value = config_get_own(object, attribute->name, hosts);
    bool is_stale = config_kind_of(object) == &complex_kind &&
                    text_equal(value, config_default(object, attribute));
    return is_stale ? NULL : value;
}

static int compare_texts(const void *a, const void *b)
{
    return strcmp(*(char *const *)a, *(char *const *)b);
}

/* The hosts and groups that an object has overrides for: sorted, with repeats. */
static struct texts overridden_hosts(const struct config_object *object)
{
    struct texts hosts = { 0 };
    ARRAY_EACH(setting, &object->attributes)
        if (config_key_hosts(setting->name))
            texts_add(&hosts, config_key_hosts(setting->name));
    ARRAY_SORT(&hosts, compare_texts);
    return hosts;
}

/* The text of each member of the group for an object, or for its override on `hosts`. */
static struct texts members_of(const struct config_object *object, const char *hosts, int depth)
{
    const struct object_kind *kind = config_kind_of(object);
    struct texts members = { 0 };
    if (!kind->is_single) {
        char *name = quoted(text_or(hosts, object->name));
        texts_adopt(&members, xformat("%s = %s;", hosts ? MEMBER_HOSTS : MEMBER_NAME, name));
        free(name);
    }
    for (size_t i = 0; i < kind->attribute_count; i++) {
        const char *value = own_value(object, &kind->attributes[i], hosts);
        if (!value)
            continue;
        /* The indentation counts towards the width of the first line, and is then left out. */
        struct buffer text = { 0 };
        start_line(&text, depth + 1);
        size_t start = text.size;
        add_setting(&text, &kind->attributes[i], value, depth + 1);
        texts_add(&members, text.data + start);
        buffer_clear(&text);
    }
    return members;
}

static void add_group(struct buffer *out, const struct texts *members, int depth)
{
    char *line = texts_join(members, " ");
    if (depth && members->count <= MOST_ON_ONE_LINE && !strchr(line, '\n') &&
        column(out) + strlen(line) + strlen("{  },") <= PAGE_WIDTH) {
        buffer_printf(out, "{ %s }", line);
    } else {
        buffer_add_char(out, '{');
        ARRAY_EACH(member, members) {
            start_line(out, depth + 1);
            buffer_add_text(out, *member);
        }
        start_line(out, depth);
        buffer_add_char(out, '}');
    }
    free(line);
}

/* Appends the member that holds an object's overrides, if it has any. */
static void add_overrides(struct texts *members, const struct config_object *object, int depth)
{
    struct texts hosts = overridden_hosts(object);
    if (hosts.count == 0)
        return;
    struct buffer text = { 0 };
    buffer_add_text(&text, MEMBER_OVERRIDES " = (");
    for (size_t i = 0; i < hosts.count; i++) {
        if (i && text_equal(hosts.items[i], hosts.items[i - 1]))
            continue;
        buffer_add_text(&text, i ? "," : "");
        start_line(&text, depth + 1);
        struct texts settings = members_of(object, hosts.items[i], depth + 1);
        add_group(&text, &settings, depth + 1);
        texts_clear(&settings);
    }
    start_line(&text, depth);
    buffer_add_text(&text, ");");
    texts_adopt(members, buffer_take_text(&text));
    texts_clear(&hosts);
}

static void add_object(struct buffer *out, const struct config_object *object, int depth)
{
    struct texts members = members_of(object, NULL, depth);
    add_overrides(&members, object, depth + 1);
    add_group(out, &members, depth);
    texts_clear(&members);
}

static bool has_settings(const struct config_object *object)
{
    ARRAY_EACH(setting, &object->attributes) {
        const struct attribute *attribute = config_key_attribute(object, setting->name);
        if (attribute && own_value(object, attribute, config_key_hosts(setting->name)))
            return true;
    }
    return false;
}

static bool is_worth_writing(const struct config_object *object)
{
    return has_settings(object) || !config_is_built_in(object);
}

static void add_object_list(struct buffer *out, const struct config_objects *objects)
{
    const char *separator = "(";
    ARRAY_EACH(object, objects) {
        if (!is_worth_writing(object))
            continue;
        buffer_add_text(out, separator);
        start_line(out, 1);
        add_object(out, object, 1);
        separator = ",";
    }
    buffer_add_text(out, "\n)");
}

void config_add_section_text(struct buffer *out, const struct config *config,
                             const struct object_kind *kind)
{
    struct config_objects objects = config_all(config, kind);
    struct texts names = { 0 };
    bool only_names = true;
    ARRAY_EACH(object, &objects) {
        if (is_worth_writing(object))
            texts_add(&names, object->name);
        only_names &= !has_settings(object);
    }
    if (names.count == 0)
        return;
    buffer_printf(out, "\n%s = ", kind->section);
    if (kind->is_single)
        add_object(out, config_single(config, kind), 0);
    else if (only_names)
        add_array(out, &names, 0);
    else
        add_object_list(out, &objects);
    buffer_add_text(out, ";\n");
    texts_clear(&names);
}

void config_add_file_text(struct buffer *out, const struct config *config)
{
    buffer_add_text(out, "# A Drover cluster. Whatever is not named here has its default: see "
                         "\"drover config reference\".\n");
    for (const struct object_kind *const *kind = config_kinds; *kind; kind++)
        config_add_section_text(out, config, *kind);
}
