#include "cli/qconf/listing.h"

#include <stdio.h>

#include "cli/qconf/qconf.h"
#include "cli/qconf/text.h"

static bool is_shown(const struct config_object *object, const struct attribute *attribute,
                     const char *value, bool for_json)
{
    const struct object_kind *kind = config_kind_of(object);
    if (kind == &host_config_kind)
        return config_get_own(object, attribute->name, NULL) != NULL;
    return for_json || !attribute->is_added || kind == &job_class_kind ||
           !text_equal(value, config_default(object, attribute));
}

struct settings listing_create(const struct config_object *object, bool for_json)
{
    const struct object_kind *kind = config_kind_of(object);
    struct settings listing = { 0 };
    if (!kind_is_configuration(kind))
        settings_put(&listing, kind->name_key, object->name);
    for (size_t i = 0; i < kind->attribute_count; i++) {
        const struct attribute *attribute = &kind->attributes[i];
        char *value = overrides_join(object, attribute);
        if (is_shown(object, attribute, value, for_json))
            settings_put(&listing, attribute->name, value);
        free(value);
    }
    return listing;
}

void listing_insert(struct settings *listing, const char *previous, const char *key,
                    const char *value)
{
    const struct setting *found = settings_find(listing, previous);
    size_t index = found ? (size_t)(found - listing->items) + 1 : listing->count;
    *ARRAY_INSERT(listing, index) = (struct setting){ xstrdup(key), xstrdup(value) };
}

void listing_format(struct buffer *text, const struct config_object *object,
                    const struct settings *listing)
{
    const struct object_kind *kind = config_kind_of(object);
    if (kind == &global_kind || kind == &host_config_kind)
        buffer_printf(text, "#%s:\n", object->name);
    ARRAY_EACH(line, listing)
        document_add_line(text, line->name, subject_of(kind)->width, line->value);
}

void printer_add(struct printer *printer, const struct config_object *object,
                 const struct settings *listing)
{
    if (printer->json && printer->is_list) {
        json_list_add(&printer->printed, json_from_settings(listing));
    } else if (printer->json) {
        json_print_line(json_from_settings(listing));
    } else {
        struct buffer text = { 0 };
        listing_format(&text, object, listing);
        printf("%s%s", printer->printed.count++ ? "\n" : "", buffer_text(&text));
        buffer_clear(&text);
    }
}

void printer_end(const struct printer *printer)
{
    if (printer->json && printer->is_list)
        json_list_end(&printer->printed);
}
