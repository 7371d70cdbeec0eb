#include "cli/qconf/tree_text.h"

#include <inttypes.h>
#include <string.h>

enum key {
    KEY_ID,
    KEY_NAME,
    KEY_TYPE,
    KEY_SHARES,
    KEY_CHILDREN,
    KEY_COUNT
};

static const char *const keys[KEY_COUNT] = { "id", "name", "type", "shares", "childnodes" };

/* One node as it is written. */
struct paragraph {
    const char *place;
    char *values[KEY_COUNT];
    bool is_placed;
};

struct tree_reading {
    struct edit *edit;
    ARRAY_OF(struct paragraph) paragraphs;
    struct map by_id;
    struct drover_error *err;
};

void tree_text_format(struct buffer *text, const struct share_layout *layout)
{
    ARRAY_EACH(entry, layout) {
        char *children = integers_join(&entry->children, ",");
        buffer_printf(text, "id=%td\nname=%s\ntype=%d\nshares=%" PRId64 "\nchildnodes=%s\n",
                      entry - layout->items, entry->name, entry->is_project, entry->shares,
                      *children ? children : CONFIG_NONE);
        free(children);
    }
}

void tree_pin_projects(struct config *config)
{
    struct share_layout layout = share_layout_create(config);
    struct drover_error impossible;
    ARRAY_EACH(entry, &layout)
        if (entry->is_project)
            config_set(config_find(config, &share_node_kind, entry->path), "type", NULL, "project",
                       &impossible);
    share_layout_clear(&layout);
}

/* The key that a line starts with, or KEY_COUNT. */
static enum key split_line(const char *text, const char **value)
{
    size_t length = strcspn(text, "= ");
    *value = text + length + strspn(text + length, "= ");
    enum key key = KEY_ID;
    while (key < KEY_COUNT &&
           (strlen(keys[key]) != length || strncasecmp(text, keys[key], length) != 0))
        key++;
    return key;
}

static int take_line(struct tree_reading *reading, const char *place, const char *text)
{
    const char *value;
    enum key key = split_line(text, &value);
    if (key == KEY_COUNT)
        return INVALID(reading->err,
                       "\"%s\" is not id=, name=, type=, shares= or childnodes=", text);
    if (key == KEY_ID)
        ARRAY_PUSH(&reading->paragraphs)->place = place;
    if (reading->paragraphs.count == 0)
        return INVALID(reading->err, "a node must start with its id=");
    char **slot = &reading->paragraphs.items[reading->paragraphs.count - 1].values[key];
    if (*slot)
        return INVALID(reading->err, "%s is given twice; start each node with its id=", keys[key]);
    *slot = xstrdup(value);
    return 0;
}

static int read_paragraphs(struct tree_reading *reading, const struct document *document)
{
    ARRAY_EACH(line, document) {
        char *text = xformat("%s%s%s", line->key, *line->value ? " " : "", line->value);
        int status = take_line(reading, line->place, text);
        free(text);
        if (status < 0)
            return FAIL_IN(reading->err, "%s", line->place);
    }
    ARRAY_EACH(paragraph, &reading->paragraphs) {
        const char *id = paragraph->values[KEY_ID];
        if (!paragraph->values[KEY_NAME] || !paragraph->values[KEY_SHARES])
            return INVALID(reading->err,
                           "%s: node %s needs a name= and a shares=", paragraph->place, id);
        if (map_get_text(&reading->by_id, id))
            return INVALID(reading->err, "%s: two nodes have id %s", paragraph->place, id);
        map_put_text(&reading->by_id, id, paragraph);
    }
    return 0;
}

static int add_object(struct tree_reading *reading, const struct paragraph *paragraph,
                      const char *path, size_t seq_no)
{
    struct drover_error *err = reading->err;
    const char *type = text_or(paragraph->values[KEY_TYPE], "0");
    if (!text_equal(type, "0") && !text_equal(type, "1"))
        return INVALID(err, "the type must be 0, or 1 for a project");
    if (strchr(paragraph->values[KEY_NAME], '/') && !text_equal(path, SHARE_ROOT))
        return INVALID(err, "a node's name cannot hold a \"/\"");
    struct config_object *object = config_add(reading->edit->config, &share_node_kind, path, err);
    if (!object || config_set(object, "shares", NULL, paragraph->values[KEY_SHARES], err) < 0)
        return -1;
    edit_note_place(reading->edit, object, "", paragraph->place);
    if (text_equal(type, "1") && !text_equal(path, SHARE_ROOT) &&
        config_set(object, "type", NULL, "project", err) < 0)
        return -1;
    return config_set(object, "seq_no", NULL, label_format("%zu", seq_no).text, err);
}

static struct paragraph *find_child(struct tree_reading *reading, const struct paragraph *parent,
                                    const char *id)
{
    struct paragraph *child = map_get_text(&reading->by_id, id);
    if (child && !child->is_placed)
        return child;
    error_set(reading->err, DROVER_ERROR_INVALID, "%s: childnodes: node %s %s", parent->place, id,
              child ? "is in the tree already" : "does not exist");
    return NULL;
}

/* The limit on a path's depth ends the recursion. */
static int place(struct tree_reading *reading, struct paragraph *paragraph, const char *path,
                 size_t seq_no)
{
    paragraph->is_placed = true;
    if (add_object(reading, paragraph, path, seq_no) < 0)
        return FAIL_IN(reading->err, "%s", paragraph->place);
    struct texts ids = { 0 };
    value_items(text_or(paragraph->values[KEY_CHILDREN], CONFIG_NONE), &ids);
    int status = 0;
    for (size_t i = 0; status == 0 && i < ids.count; i++) {
        struct paragraph *child = find_child(reading, paragraph, ids.items[i]);
        char *below = child ? share_path_below(path, child->values[KEY_NAME]) : NULL;
        status = child ? place(reading, child, below, i) : -1;
        free(below);
    }
    texts_clear(&ids);
    return status;
}

static int build(struct tree_reading *reading, const struct document *document)
{
    if (read_paragraphs(reading, document) < 0)
        return -1;
    struct paragraph *root = map_get_text(&reading->by_id, "0");
    if (!root)
        root = reading->paragraphs.items;
    if (!root)
        return INVALID(reading->err, "%s holds no nodes; -dstree deletes the tree", document->path);
    if (place(reading, root, SHARE_ROOT, 0) < 0)
        return -1;
    ARRAY_EACH(paragraph, &reading->paragraphs)
        if (!paragraph->is_placed)
            return INVALID(reading->err, "%s: node %s is not under the root; name it in childnodes",
                           paragraph->place, paragraph->values[KEY_ID]);
    tree_pin_projects(reading->edit->config);
    return 0;
}

int tree_text_load(struct edit *edit, const struct document *document, struct drover_error *err)
{
    struct tree_reading reading = { .edit = edit, .err = err };
    int status = build(&reading, document);
    ARRAY_EACH(paragraph, &reading.paragraphs)
        for (size_t key = 0; key < KEY_COUNT; key++)
            free(paragraph->values[key]);
    ARRAY_CLEAR(&reading.paragraphs);
    map_clear(&reading.by_id);
    return status;
}
