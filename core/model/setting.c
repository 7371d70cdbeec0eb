#include "model/setting.h"

#include <string.h>

#define RECORD struct setting
SCHEMA(setting, REQUIRED(1, name), FIELD(2, value));
#undef RECORD

struct setting *settings_find(const struct settings *settings, const char *name)
{
    ARRAY_EACH(setting, settings)
        if (strcmp(setting->name, name) == 0)
            return setting;
    return NULL;
}

const char *settings_get(const struct settings *settings, const char *name)
{
    const struct setting *setting = settings_find(settings, name);
    return setting ? setting->value : NULL;
}

void settings_put(struct settings *settings, const char *name, const char *value)
{
    struct setting *setting = settings_find(settings, name);
    if (!setting) {
        setting = ARRAY_PUSH(settings);
        setting->name = xstrdup(name);
    }
    text_replace(&setting->value, value);
}

void settings_remove(struct settings *settings, const char *name)
{
    struct setting *setting = settings_find(settings, name);
    if (!setting)
        return;
    record_clear(&setting_schema, setting);
    ARRAY_REMOVE(settings, setting);
}

char *settings_format(const struct settings *settings)
{
    struct buffer text = { 0 };
    ARRAY_EACH(setting, settings) {
        buffer_printf(&text, "%s%s", setting == settings->items ? "" : ",", setting->name);
        if (setting->value)
            buffer_printf(&text, "=%s", setting->value);
    }
    return buffer_take_text(&text);
}

void settings_clear(struct settings *settings)
{
    records_clear(&setting_schema, settings);
}
