#include "libdrover/variables.h"

#include <ctype.h>
#include <string.h>

#include "libdrover/parameters.h"
#include "model/environment.h"

/* Grid Engine's shell library passes names to eval, so "a;b" would be run as a command. */
static char *show_variable_name(const char *entry)
{
    struct buffer shown = { 0 };
    for (; *entry != '='; entry++) {
        unsigned char c = (unsigned char)*entry;
        if ((isascii(c) && isalnum(c)) || c == '_')
            buffer_add_char(&shown, *entry);
        else
            buffer_printf(&shown, "_%02X", c);
    }
    if (shown.size == 0)
        buffer_add_char(&shown, '_');
    return buffer_take_text(&shown);
}

static struct setting show_variable(const char *entry)
{
    return (struct setting){ show_variable_name(entry),
                             parameter_escape(entry + strcspn(entry, "=") + 1) };
}

void variables_show(const struct submission *submission, struct settings *shown)
{
    struct texts environment = { 0 };
    environment_unpack(&environment, &submission->environment);
    ARRAY_EACH(entry, &environment)
        *ARRAY_PUSH(shown) = show_variable(*entry);
    texts_clear(&environment);
}

/* Appends what `changes` make of one variable. Notes its name in `met` if they mention it. */
static void change_variable(const char *entry, const struct settings *changes, struct texts *met,
                            struct texts *environment)
{
    struct setting shown = show_variable(entry);
    const struct setting *wanted = settings_find(changes, shown.name);
    if (wanted)
        texts_add(met, shown.name);
    if (!wanted || text_equal(wanted->value, shown.value))
        texts_add(environment, entry);
    else if (wanted->value)
        texts_adopt(environment,
                    xformat("%.*s=%s", (int)strcspn(entry, "="), entry, wanted->value));
    record_clear(&setting_schema, &shown);
}

int variables_change(struct submission *submission, const struct settings *changes,
                     struct drover_error *err)
{
    ARRAY_EACH(item, changes)
        if (strchr(item->name, '='))
            return INVALID(err, "\"%s\" is no name for a variable", item->name);
    struct texts before = { 0 };
    struct texts after = { 0 };
    struct texts met = { 0 };
    environment_unpack(&before, &submission->environment);
    ARRAY_EACH(entry, &before)
        change_variable(*entry, changes, &met, &after);
    ARRAY_EACH(item, changes)
        if (item->value && !texts_contain(&met, item->name))
            texts_adopt(&after, environment_entry(item->name, item->value));
    bytes_clear(&submission->environment);
    submission->environment = environment_pack(&after);
    texts_clear(&met);
    texts_clear(&after);
    texts_clear(&before);
    return 0;
}
