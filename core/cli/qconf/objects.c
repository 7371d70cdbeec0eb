/* Adding, changing and deleting whole objects, from a file or in an editor. */
#include <string.h>

#include "cli/qconf/change.h"
#include "cli/qconf/editor.h"
#include "cli/qconf/listing.h"
#include "libdrover/configure.h"
#include "model/checkpoint.h"

/* The text of one object, on its way into the configuration. */
struct loading {
    const struct object_kind *kind;
    enum verb verb;
    const struct document *document;
    const char *name; /* if it is known without the text */
    /* From an editor: the object as it was shown there, and whether it was in force. */
    const struct config_object *shown;
    bool existed;
};

struct loadings {
    const struct command *command;
    ARRAY_OF(struct document) documents;
};

static bool is_about_no_attribute(const struct object_kind *kind, const char *key)
{
    if (kind == &host_kind &&
        (strcasecmp(key, LISTING_LOAD_VALUES) == 0 || strcasecmp(key, LISTING_PROCESSORS) == 0))
        return true;
    return !kind_is_configuration(kind) && strcasecmp(key, kind->name_key) == 0;
}

static int check_key(const struct loading *loading, const char *key, struct drover_error *err)
{
    if (is_about_no_attribute(loading->kind, key) || kind_find_attribute(loading->kind, key, err))
        return 0;
    if (loading->kind == &host_config_kind && kind_find_attribute(&global_kind, key, NULL))
        return INVALID(err,
                       "%s cannot be set for host \"%s\"; the file of the global configuration "
                       "must be named \"global\"",
                       key, loading->name);
    return -1;
}

static int check_lines(const struct loading *loading, struct drover_error *err)
{
    ARRAY_EACH(line, loading->document) {
        const struct line *first = document_find(loading->document, line->key);
        if (first != line)
            return INVALID(err, "%s: %s is given at %s already", line->place, line->key,
                           first->place);
        if (check_key(loading, line->key, err) < 0)
            return FAIL_IN(err, "%s", line->place);
    }
    if (loading->document->count == 0 && loading->kind != &host_config_kind)
        return INVALID(err, "%s holds no attributes", loading->document->path);
    return 0;
}

static struct config_object *find_or_add(struct edit *edit, const struct loading *loading,
                                         const char *name, struct drover_error *err)
{
    const struct object_kind *kind = loading->kind;
    bool adds = loading->verb == VERB_ADD ||
                (kind == &host_config_kind && !config_find(edit->config, kind, name));
    struct config_object *object = adds ? config_add(edit->config, kind, name, err)
                                        : config_require(edit->config, kind, name, err);
    if (object)
        edit_report(edit, adds ? VERB_ADD : VERB_MODIFY, object->name, subject_of(kind)->list_name);
    return object;
}

static int check_name(const struct loading *loading, const struct line *line,
                      struct drover_error *err)
{
    const struct object_kind *kind = loading->kind;
    if (!line)
        return INVALID(err, "%s has no line \"%s NAME\"", loading->document->path, kind->name_key);
    if (loading->shown && loading->verb == VERB_ADD &&
        text_equal(line->value + (*line->value == '@'), TEMPLATE_NAME))
        return INVALID(err, "%s: give the %s a name of its own", line->place, kind->noun);
    if (loading->name && (kind->ignores_case ? strcasecmp : strcmp)(line->value, loading->name))
        return INVALID(err, "%s: the %s must stay \"%s\"", line->place, kind->name_key,
                       loading->name);
    return 0;
}

static struct config_object *open_object(struct edit *edit, const struct loading *loading,
                                         struct drover_error *err)
{
    const char *name = loading->name;
    const char *place = loading->document->path;
    if (!kind_is_configuration(loading->kind)) {
        const struct line *line = document_find(loading->document, loading->kind->name_key);
        if (check_name(loading, line, err) < 0)
            return NULL;
        name = line->value;
        place = line->place;
    }
    struct config_object *object = find_or_add(edit, loading, name, err);
    if (object)
        edit_note_place(edit, object, "", place);
    else
        error_add_context(err, "%s", place);
    return object;
}

/* In an editor, to delete a line is to unset it. A file may just be partial. */
static void leave_out(struct edit *edit, const struct loading *loading,
                      struct config_object *object, const struct attribute *attribute)
{
    if (loading->shown)
        edit_unset(object, attribute);
    else if (loading->kind == &host_config_kind && config_get_own(object, attribute->name, NULL))
        texts_adopt(&edit->remarks,
                    xformat("%s stays set; to unset it: qconf -purge %s %s %s", attribute->name,
                            object->kind, attribute->name, object->name));
}

/* A listing shows bytes that are not UTF-8 as \xNN, which must not then take their place. */
static bool is_only_respelt(const struct config_object *object, const struct attribute *attribute,
                            const char *value)
{
    char *present = overrides_join(object, attribute);
    struct buffer shown = { 0 };
    text_add_printable(&shown, present);
    bool respelt = text_equal(buffer_text(&shown), value) && !text_equal(present, value);
    buffer_clear(&shown);
    free(present);
    return respelt;
}

/* In the kind's own order, where a complex's type comes before what depends on it. */
static int load(struct edit *edit, const struct loading *loading, struct drover_error *err)
{
    struct config_object *object =
        check_lines(loading, err) < 0 ? NULL : open_object(edit, loading, err);
    if (!object)
        return -1;
    for (size_t i = 0; i < loading->kind->attribute_count; i++) {
        const struct attribute *attribute = &loading->kind->attributes[i];
        const struct line *line = document_find(loading->document, attribute->name);
        if (!line) {
            leave_out(edit, loading, object, attribute);
            continue;
        }
        if (!is_only_respelt(object, attribute, line->value) &&
            edit_replace(edit, object, attribute, line->value, err) < 0)
            return FAIL_IN(err, "%s", line->place);
        edit_note_place(edit, object, attribute->name, line->place);
    }
    return 0;
}

static int load_files(struct edit *edit, const void *context, struct drover_error *err)
{
    const struct loadings *loadings = context;
    const struct option *option = loadings->command->option;
    ARRAY_EACH(document, &loadings->documents) {
        struct loading loading = { option->kind, option->verb, .document = document };
        if (option->kind == &host_config_kind) {
            loading.name = basename(document->path);
            loading.kind = command_kind(loadings->command, loading.name);
        }
        if (loading.kind->is_single)
            loading.name = CONFIG_GLOBAL;
        if (load(edit, &loading, err) < 0)
            return -1;
    }
    return 0;
}

int qconf_load(const struct command *command, struct drover_error *err)
{
    struct texts paths = { 0 };
    ARRAY_EACH(word, &command->words)
        texts_split(&paths, *word, command->option->kind == &host_config_kind ? "," : "");
    struct loadings loadings = { .command = command };
    int status = paths.count ? 0 : INVALID(err, "%s: no file is named", command->option->name);
    for (size_t i = 0; status == 0 && i < paths.count; i++)
        status = document_read(ARRAY_PUSH(&loadings.documents), paths.items[i], err);
    if (status == 0)
        status = edit_run(command, load_files, &loadings, err);
    ARRAY_EACH(document, &loadings.documents)
        document_clear(document);
    ARRAY_CLEAR(&loadings.documents);
    texts_clear(&paths);
    return status;
}

static int load_edited(struct edit *edit, const void *context, struct drover_error *err)
{
    const struct loading *loading = context;
    const struct config_object *now = counterpart(edit->config, loading->shown);
    bool is_as_shown = loading->existed ? now && config_object_same(now, loading->shown) : !now;
    if (loading->verb == VERB_MODIFY && !is_as_shown)
        return draft_refuse_conflict(err);
    return load(edit, loading, err);
}

static int save(const struct command *command, const struct document *document, const void *context,
                struct drover_error *err)
{
    struct loading loading = *(const struct loading *)context;
    loading.document = document;
    return edit_run(command, load_edited, &loading, err);
}

static int edit_object(const struct command *command, const struct config_object *shown,
                       bool existed, struct drover_error *err)
{
    struct loading loading = { config_kind_of(shown), command->option->verb, .shown = shown,
                               .existed = existed };
    if (loading.verb == VERB_MODIFY || kind_is_configuration(loading.kind))
        loading.name = shown->name;
    struct settings listing = listing_create(shown, false);
    struct buffer text = { 0 };
    listing_format(&text, shown, &listing);
    struct draft draft = { shown->name, buffer_text(&text), loading.verb == VERB_ADD, save,
                           &loading };
    int status = draft_edit(command, &draft, err);
    buffer_clear(&text);
    settings_clear(&listing);
    return status;
}

static const char *name_to_edit(const struct command *command)
{
    if (command->words.count)
        return command->words.items[0];
    if (command->option->verb == VERB_MODIFY)
        return CONFIG_GLOBAL;
    return command->option->kind == &host_group_kind ? "@" TEMPLATE_NAME : TEMPLATE_NAME;
}

/* `config` is only a copy, to which a new object is added for the sake of its listing. */
static int edit_named(const struct command *command, struct config *config,
                      struct drover_error *err)
{
    const char *name = name_to_edit(command);
    const struct object_kind *kind = command_kind(command, name);
    bool adds = command->option->verb == VERB_ADD;
    struct config_object *object = config_find(config, kind, name);
    bool existed = object != NULL;
    if (adds && existed && kind == &host_kind)
        text_replace(&object->name, TEMPLATE_NAME); /* -ae starts from the host that it names */
    else if (adds || (!existed && kind == &host_config_kind))
        object = config_add(config, kind, name, err);
    else
        object = config_require(config, kind, name, err);
    return object ? edit_object(command, object, existed, err) : -1;
}

int qconf_edit(const struct command *command, struct drover_error *err)
{
    struct config config;
    if (edit_check_manager(command, err) < 0 ||
        client_get_config(command->client, &config, err) < 0)
        return -1;
    int status = edit_named(command, &config, err);
    record_clear(&config_schema, &config);
    return status;
}

/* The master lets a ckpt_list name what does not exist, so it would not refuse this. */
static int check_not_offered(const struct config *config, const char *name,
                             struct drover_error *err)
{
    struct config_objects queues = config_all(config, &queue_kind);
    ARRAY_EACH(queue, &queues) {
        struct texts names = { 0 };
        checkpoint_list_offered(queue, &names);
        bool is_offered = texts_contain(&names, name);
        texts_clear(&names);
        if (is_offered)
            return INVALID(err,
                           "checkpointing environment \"%s\" is in the ckpt_list of queue \"%s\"; "
                           "remove it there first",
                           name, queue->name);
    }
    return 0;
}

static int delete_one(struct edit *edit, const struct object_kind *kind, const char *name,
                      struct drover_error *err)
{
    struct config_object *object = config_require(edit->config, kind, name, err);
    if (!object)
        return -1;
    if (config_is_built_in(object))
        return INVALID(err, "%s \"%s\" is built in, and cannot be deleted", kind->noun, name);
    if (kind == &checkpoint_kind && check_not_offered(edit->config, name, err) < 0)
        return -1;
    edit_report(edit, VERB_DELETE, object->name, subject_of(kind)->list_name);
    config_remove(edit->config, object);
    return 0;
}

static int delete_all(struct edit *edit, const void *context, struct drover_error *err)
{
    const struct command *command = context;
    struct texts names = { 0 };
    int status = command_names(command, 0, &names, err);
    for (size_t i = 0; status == 0 && i < names.count; i++)
        status = delete_one(edit, command_kind(command, names.items[i]), names.items[i], err);
    texts_clear(&names);
    return status;
}

int qconf_delete(const struct command *command, struct drover_error *err)
{
    return edit_run(command, delete_all, command, err);
}
