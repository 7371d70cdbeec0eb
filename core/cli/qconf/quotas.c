/* Resource quota sets as qconf shows and reads them: several in one text, each in braces. */
#include <stdio.h>
#include <string.h>

#include "cli/qconf/change.h"
#include "cli/qconf/editor.h"
#include "cli/qconf/listing.h"
#include "libdrover/configure.h"
#include "model/quota_rule.h"

#define TEMPLATE_RULE "to slots=0"

enum {
    KEY_WIDTH = 12
};

/* A text of sets, on its way into the configuration. */
struct loading {
    const struct command *command;
    const struct document *document;
    struct texts names; /* of the sets that it replaces; with none, of all */
    const char *shown;  /* from an editor: the text as it was shown there */
};

/* The lines between a pair of braces. */
struct block {
    const char *place;
    struct document lines; /* borrowed */
};

static void add_line(struct buffer *text, const char *key, const char *value)
{
    buffer_add_text(text, "   ");
    document_add_line(text, key, KEY_WIDTH, value);
}

static void format_set(struct buffer *text, const struct config_object *set)
{
    const char *description = config_get(set, "description");
    char *quoted = xformat(value_is_none(description) ? "%s" : "\"%s\"", description);
    struct texts rules = { 0 };
    quota_rules_split(config_get(set, QUOTA_RULES), &rules);
    buffer_add_text(text, "{\n");
    add_line(text, "name", set->name);
    add_line(text, "description", quoted);
    add_line(text, "enabled", config_get(set, "enabled"));
    ARRAY_EACH(rule, &rules)
        add_line(text, QUOTA_RULES, *rule);
    buffer_add_text(text, "}\n");
    texts_clear(&rules);
    free(quoted);
}

static bool is_chosen(const struct texts *names, const char *name)
{
    return names->count == 0 || texts_contain(names, name);
}

static int require_all(const struct config *config, const struct texts *names,
                       struct drover_error *err)
{
    ARRAY_EACH(name, names)
        if (!config_require(config, &quota_set_kind, *name, err))
            return -1;
    return 0;
}

/* The caller frees the text. */
static char *format_sets(const struct config *config, const struct texts *names)
{
    struct buffer text = { 0 };
    struct config_objects sets = config_all(config, &quota_set_kind);
    ARRAY_EACH(set, &sets)
        if (is_chosen(names, set->name))
            format_set(&text, set);
    return buffer_take_text(&text);
}

static void print_json(const struct config *config, const struct texts *names)
{
    struct printer printer = { .json = true, .is_list = names->count != 1 };
    struct config_objects sets = config_all(config, &quota_set_kind);
    ARRAY_EACH(set, &sets) {
        struct settings listing = listing_create(set, true);
        if (is_chosen(names, set->name))
            printer_add(&printer, set, &listing);
        settings_clear(&listing);
    }
    printer_end(&printer);
}

static int print_text(const struct config *config, const struct texts *names,
                      struct drover_error *err)
{
    char *text = format_sets(config, names);
    int status = *text ? 0 : NOT_FOUND(err, "No resource quota set found");
    fputs(text, stdout);
    free(text);
    return status;
}

static struct texts names_from(const struct command *command, size_t first)
{
    struct texts names = { 0 };
    struct drover_error none_named;
    command_names(command, first, &names, &none_named);
    return names;
}

int qconf_show_quotas(const struct command *command, struct drover_error *err)
{
    struct config config;
    if (client_get_config(command->client, &config, err) < 0)
        return -1;
    struct texts names = names_from(command, 0);
    int status = require_all(&config, &names, err);
    if (status == 0 && command->json)
        print_json(&config, &names);
    else if (status == 0)
        status = print_text(&config, &names, err);
    texts_clear(&names);
    record_clear(&config_schema, &config);
    return status;
}

static int set_unquoted(struct config_object *set, const struct line *line,
                        struct drover_error *err)
{
    size_t length = strlen(line->value);
    bool is_quoted = length > 1 && *line->value == '"' && line->value[length - 1] == '"';
    char *value = is_quoted ? xmemdup(line->value + 1, length - 2) : xstrdup(line->value);
    int status = config_set(set, line->key, NULL, *value ? value : CONFIG_NONE, err);
    free(value);
    return status;
}

static int take_line(struct config_object *set, const struct block *block, const struct line *line,
                     struct buffer *rules, struct drover_error *err)
{
    if (strcasecmp(line->key, QUOTA_RULES) == 0) {
        buffer_printf(rules, "%s" QUOTA_RULE_SEPARATOR, line->value);
        return quota_rule_check(line->value, err);
    }
    const struct line *first = document_find(&block->lines, line->key);
    if (first != line)
        return INVALID(err, "%s is given at %s already", line->key, first->place);
    return strcasecmp(line->key, "name") == 0 ? 0 : set_unquoted(set, line, err);
}

static int fill_set(struct edit *edit, struct config_object *set, const struct block *block,
                    struct drover_error *err)
{
    struct buffer rules = { 0 };
    int status = 0;
    for (size_t i = 0; status == 0 && i < block->lines.count; i++)
        if (take_line(set, block, &block->lines.items[i], &rules, err) < 0)
            status = FAIL_IN(err, "%s", block->lines.items[i].place);
    if (status == 0 && config_set(set, QUOTA_RULES, NULL, buffer_text(&rules), err) < 0)
        status = FAIL_IN(err, "%s", block->place);
    buffer_clear(&rules);
    if (status < 0 || document_find(&block->lines, "enabled"))
        return status;
    texts_adopt(&edit->remarks,
                xformat("\"%s\" is not in force: it has no line \"enabled TRUE\"", set->name));
    return config_set(set, "enabled", NULL, "FALSE", err);
}

static int load_set(struct edit *edit, const struct loading *loading, const struct block *block,
                    struct drover_error *err)
{
    const struct line *name = document_find(&block->lines, "name");
    if (!name)
        return INVALID(err, "%s: this set has no line \"name NAME\"", block->place);
    if (!is_chosen(&loading->names, name->value))
        return loading->shown ? INVALID(err, "%s: a set cannot be renamed here", name->place) : 0;
    struct config_object *set = config_add(edit->config, &quota_set_kind, name->value, err);
    if (!set)
        return FAIL_IN(err, "%s", name->place);
    edit_note_place(edit, set, "", block->place);
    edit_report(edit, counterpart(&edit->before, set) ? VERB_MODIFY : VERB_ADD, set->name,
                quota_set_kind.noun);
    return fill_set(edit, set, block, err);
}

static bool is_brace(const struct line *line, const char *brace)
{
    return text_equal(line->key, brace) && !*line->value;
}

static int load_sets(struct edit *edit, const struct loading *loading, struct drover_error *err)
{
    struct block block = { 0 };
    ARRAY_EACH(line, loading->document) {
        if (is_brace(line, "{") == (block.place != NULL))
            return INVALID(err, "%s: each set stands between a line \"{\" and a line \"}\"",
                           line->place);
        if (!block.place) {
            block = (struct block){ line->place, { .items = line + 1 } };
        } else if (is_brace(line, "}")) {
            if (load_set(edit, loading, &block, err) < 0)
                return -1;
            block.place = NULL;
        } else {
            block.lines.count++;
        }
    }
    if (block.place)
        return INVALID(err, "%s: this set has no line \"}\" at its end", block.place);
    if (loading->document->count == 0)
        return INVALID(err, "%s holds no resource quota set; qconf -drqs deletes them",
                       loading->document->path);
    return 0;
}

static int replace_sets(struct edit *edit, const struct loading *loading, struct drover_error *err)
{
    if (require_all(edit->config, &loading->names, err) < 0)
        return -1;
    struct config_objects old = config_all(&edit->before, &quota_set_kind);
    ARRAY_EACH(set, &old)
        if (is_chosen(&loading->names, set->name))
            config_remove(edit->config, config_find(edit->config, &quota_set_kind, set->name));
    if (load_sets(edit, loading, err) < 0)
        return -1;
    ARRAY_EACH(name, &loading->names)
        if (!config_find(edit->config, &quota_set_kind, *name))
            return INVALID(err, "%s has no set named \"%s\"", loading->document->path, *name);
    ARRAY_EACH(set, &old)
        if (!counterpart(edit->config, set))
            edit_report(edit, VERB_DELETE, set->name, quota_set_kind.noun);
    return 0;
}

static int load(struct edit *edit, const void *context, struct drover_error *err)
{
    const struct loading *loading = context;
    if (loading->command->option->verb == VERB_ADD)
        return load_sets(edit, loading, err);
    char *present = format_sets(edit->config, &loading->names);
    bool has_changed = loading->shown && !text_equal(present, loading->shown);
    free(present);
    return has_changed ? draft_refuse_conflict(err) : replace_sets(edit, loading, err);
}

int qconf_load_quotas(const struct command *command, struct drover_error *err)
{
    struct document document = { 0 };
    struct loading loading = { command, &document, .names = names_from(command, 1) };
    int status = document_read(&document, command->words.items[0], err);
    if (status == 0)
        status = edit_run(command, load, &loading, err);
    texts_clear(&loading.names);
    document_clear(&document);
    return status;
}

static int save(const struct command *command, const struct document *document, const void *context,
                struct drover_error *err)
{
    struct loading loading = { command, document, .shown = context };
    if (command->option->verb == VERB_MODIFY)
        loading.names = names_from(command, 0);
    int status = edit_run(command, load, &loading, err);
    texts_clear(&loading.names);
    return status;
}

/* `config` is only a copy, to which new sets are added for the sake of their text. */
static int add_templates(struct config *config, struct texts *names, struct drover_error *err)
{
    if (names->count == 0)
        texts_add(names, TEMPLATE_NAME);
    ARRAY_EACH(name, names) {
        struct config_object *set = config_add(config, &quota_set_kind, *name, err);
        if (!set || config_set(set, "enabled", NULL, "FALSE", err) < 0 ||
            config_set(set, QUOTA_RULES, NULL, TEMPLATE_RULE, err) < 0)
            return -1;
    }
    return 0;
}

int qconf_edit_quotas(const struct command *command, struct drover_error *err)
{
    struct config config;
    if (edit_check_manager(command, err) < 0 ||
        client_get_config(command->client, &config, err) < 0)
        return -1;
    bool adds = command->option->verb == VERB_ADD;
    struct texts names = names_from(command, 0);
    int status = adds ? add_templates(&config, &names, err) : require_all(&config, &names, err);
    char *text = format_sets(&config, &names);
    if (status == 0)
        status = draft_edit(command, &(struct draft){ "quotas", text, adds, save, text }, err);
    free(text);
    texts_clear(&names);
    record_clear(&config_schema, &config);
    return status;
}
