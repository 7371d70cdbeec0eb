/* All the complexes as one table: -sc, -mc and -Mc. */
#include <stdio.h>
#include <string.h>

#include "cli/qconf/change.h"
#include "cli/qconf/editor.h"
#include "cli/qconf/listing.h"
#include "libdrover/configure.h"
#include "model/resource.h"

#define HEADING                                                                                 \
    "#name               shortcut   type      relop requestable consumable default  urgency \n" \
    "#--------------------------------------------------------------------------------------\n"
#define FOOTING "# >#< starts a comment but comments are not saved across edits --------\n"

enum {
    NAME_WIDTH = 19
};

/* Those after the name. The type comes before the attributes whose defaults it decides. */
static const struct {
    const char *attribute;
    int width;
} columns[] = { { "shortcut", 10 },   { "type", 9 },    { "relop", 5 },  { "requestable", 11 },
                { "consumable", 10 }, { "default", 8 }, { "urgency", 0 } };

struct table {
    const struct document *document;
    const char *shown; /* the text that an editor was given, or NULL */
};

/* The caller frees it. */
static char *format_table(const struct config *config)
{
    struct buffer text = { 0 };
    buffer_add_text(&text, HEADING);
    struct config_objects complexes = config_all(config, &complex_kind);
    ARRAY_EACH(complex, &complexes) {
        struct buffer row = { 0 };
        for (size_t i = 0; i < LENGTH_OF(columns); i++)
            buffer_printf(&row, "%s%-*s", i ? " " : "", columns[i].width,
                          config_get(complex, columns[i].attribute));
        document_add_line(&text, complex->name, NAME_WIDTH, buffer_text(&row));
        buffer_clear(&row);
    }
    buffer_add_text(&text, FOOTING);
    return buffer_take_text(&text);
}

static void print_json(const struct config *config)
{
    struct printer printer = { .json = true, .is_list = true };
    struct config_objects complexes = config_all(config, &complex_kind);
    ARRAY_EACH(complex, &complexes) {
        struct settings listing = listing_create(complex, true);
        printer_add(&printer, complex, &listing);
        settings_clear(&listing);
    }
    printer_end(&printer);
}

int qconf_show_complexes(const struct command *command, struct drover_error *err)
{
    struct config config;
    if (client_get_config(command->client, &config, err) < 0)
        return -1;
    char *text = format_table(&config);
    if (command->json)
        print_json(&config);
    else
        fputs(text, stdout);
    free(text);
    record_clear(&config_schema, &config);
    return 0;
}

static int add_row(struct edit *edit, const struct line *line, const struct texts *cells,
                   struct drover_error *err)
{
    if (cells->count != LENGTH_OF(columns))
        return INVALID(err,
                       "there are %zu columns, and not the %zu of: name shortcut type relop "
                       "requestable consumable default urgency",
                       cells->count + 1, LENGTH_OF(columns) + 1);
    const struct resource *builtin = resources_find_exact(&builtin_resources, line->key);
    const char *name = builtin ? builtin->name : line->key;
    if (config_find(edit->config, &complex_kind, name))
        return INVALID(err, "complex \"%s\" is listed twice", name);
    struct config_object *complex = config_add(edit->config, &complex_kind, name, err);
    if (!complex)
        return -1;
    edit_note_place(edit, complex, "", line->place);
    for (size_t i = 0; i < cells->count; i++)
        if (edit_set(edit, complex, columns[i].attribute, NULL, cells->items[i], err) < 0)
            return -1;
    return 0;
}

static int add_rows(struct edit *edit, const struct document *document, struct drover_error *err)
{
    ARRAY_EACH(line, document) {
        struct texts cells = { 0 };
        texts_split(&cells, line->value, " \t");
        int status = add_row(edit, line, &cells, err);
        texts_clear(&cells);
        if (status < 0)
            return FAIL_IN(err, "%s", line->place);
    }
    return document->count ? 0 : INVALID(err, "%s lists no complexes", document->path);
}

static void report_changes(struct edit *edit)
{
    const char *list_name = subject_of(&complex_kind)->list_name;
    struct config_objects complexes = config_all(edit->config, &complex_kind);
    ARRAY_EACH(complex, &complexes) {
        const struct config_object *old = counterpart(&edit->before, complex);
        if (!old || !config_object_same(old, complex))
            edit_report(edit, old ? VERB_MODIFY : VERB_ADD, complex->name, list_name);
    }
    complexes = config_all(&edit->before, &complex_kind);
    ARRAY_EACH(old, &complexes)
        if (!counterpart(edit->config, old))
            edit_report(edit, VERB_DELETE, old->name, list_name);
    if (edit->reports.count == 0)
        texts_add(&edit->remarks, "Complex attribute configuration has not been changed");
}

static bool is_as_shown(const struct config *config, const char *shown)
{
    char *text = format_table(config);
    bool same = text_equal(text, shown);
    free(text);
    return same;
}

static int replace_all(struct edit *edit, const void *context, struct drover_error *err)
{
    const struct table *table = context;
    if (table->shown && !is_as_shown(edit->config, table->shown))
        return draft_refuse_conflict(err);
    struct config_objects complexes = config_all(edit->config, &complex_kind);
    while (complexes.count > 0)
        config_remove(edit->config, &complexes.items[--complexes.count]);
    if (add_rows(edit, table->document, err) < 0)
        return -1;
    config_complete(edit->config);
    report_changes(edit);
    return 0;
}

static int save(const struct command *command, const struct document *document, const void *shown,
                struct drover_error *err)
{
    return edit_run(command, replace_all, &(struct table){ document, shown }, err);
}

int qconf_load_complexes(const struct command *command, struct drover_error *err)
{
    return draft_load(command, command->words.items[0], save, NULL, err);
}

int qconf_edit_complexes(const struct command *command, struct drover_error *err)
{
    struct config config;
    if (edit_check_manager(command, err) < 0 ||
        client_get_config(command->client, &config, err) < 0)
        return -1;
    char *text = format_table(&config);
    struct draft draft = { .name = "complexes", .text = text, .save = save, .context = text };
    int status = draft_edit(command, &draft, err);
    free(text);
    record_clear(&config_schema, &config);
    return status;
}
