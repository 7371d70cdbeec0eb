#include "libdrover/parameters.h"

#include <inttypes.h>
#include <string.h>
#include <time.h>

#include "base/clock.h"
#include "libdrover/binding_parameters.h"
#include "libdrover/parameter_table.h"

static void add_escaped(struct buffer *out, const char *text, const char *separators)
{
    for (; *text; text++) {
        if (*text == '\n')
            buffer_add_text(out, "\\n");
        else if (*text == '\r')
            buffer_add_text(out, "\\r");
        else if (*text == '\t')
            buffer_add_text(out, "\\t");
        else if ((unsigned char)*text < ' ' || strchr(separators, *text))
            buffer_printf(out, "\\x%02x", (unsigned char)*text);
        else
            buffer_add_char(out, *text);
    }
}

char *parameter_escape(const char *text)
{
    struct buffer shown = { 0 };
    add_escaped(&shown, text, "");
    return buffer_take_text(&shown);
}

static char *show_item(const char *name, const char *value)
{
    struct buffer shown = { 0 };
    add_escaped(&shown, name, ",=");
    if (value) {
        buffer_add_char(&shown, '=');
        add_escaped(&shown, value, ",");
    }
    return buffer_take_text(&shown);
}

void parameter_show_items(enum parameter_type type, const void *list, struct texts *shown)
{
    if (type == AS_PAIRS) {
        ARRAY_EACH(item, (const struct settings *)list)
            texts_adopt(shown, show_item(item->name, item->value));
    } else {
        ARRAY_EACH(item, (const struct texts *)list)
            texts_adopt(shown, show_item(*item, NULL));
    }
}

static char *show_list(enum parameter_type type, const void *list)
{
    struct texts items = { 0 };
    parameter_show_items(type, list, &items);
    char *shown = items.count ? texts_join(&items, ",") : NULL;
    texts_clear(&items);
    return shown;
}

static char *show_formulas(const struct texts *formulas)
{
    if (formulas->count <= 1)
        return formulas->count ? parameter_escape(formulas->items[0]) : NULL;
    struct buffer shown = { 0 };
    ARRAY_EACH(formula, formulas) {
        buffer_add_text(&shown, shown.size ? " && (" : "(");
        add_escaped(&shown, *formula, "");
        buffer_add_char(&shown, ')');
    }
    return buffer_take_text(&shown);
}

static char *show_date(int64_t moment)
{
    struct label date = { "" };
    time_t seconds = moment / MS_PER_SECOND;
    struct tm local;
    if (moment && localtime_r(&seconds, &local))
        strftime(date.text, sizeof date.text, "%Y%m%d%H%M.%S", &local);
    return *date.text ? xstrdup(date.text) : NULL;
}

static char *show_number(enum parameter_type type, int64_t number)
{
    if (number == 0)
        return NULL;
    if (type == AS_DATE)
        return show_date(number);
    if (type == AS_ANSWER)
        return xstrdup(number == ANSWER_YES ? "y" : "n");
    if (type == AS_HOLD)
        return number & TASK_HOLD_USER ? xstrdup("u") : NULL;
    if (type == AS_VERIFICATION)
        return (size_t)number < LENGTH_OF(verification_letters)
                   ? xstrdup(verification_letters[number])
                   : NULL;
    return xformat("%" PRId64, number);
}

/* NULL if it is not set. */
static char *show(const struct submission *submission, const struct parameter *parameter)
{
    const void *place = (const char *)submission + parameter->offset;
    switch (parameter->type) {
    case AS_TEXT:
    case AS_NAME:
    case AS_COMMAND:
    case AS_OCCASIONS:
        return *(char *const *)place ? parameter_escape(*(char *const *)place) : NULL;
    case AS_FLAG:
        return *(const bool *)place ? xstrdup("y") : NULL;
    case AS_OPPOSITE:
        return *(const bool *)place ? xstrdup("n") : NULL;
    case AS_NAMES:
    case AS_PAIRS:
        return show_list(parameter->type, place);
    case AS_FORMULAS:
        return show_formulas(place);
    default:
        return show_number(parameter->type, *(const int64_t *)place);
    }
}

void parameters_show(const struct submission *submission, struct settings *shown)
{
    const struct texts *arguments = &submission->spec.arguments;
    settings_put(shown, ARGUMENT_COUNT, label_format("%zu", arguments->count).text);
    for (size_t i = 0; i < parameter_count; i++) {
        char *value = show(submission, &parameter_table[i]);
        if (value)
            settings_put(shown, parameter_table[i].name, value);
        free(value);
    }
    binding_parameters_show(&submission->spec.request, shown);
    for (size_t i = 0; i < arguments->count; i++)
        *ARRAY_PUSH(shown) = (struct setting){ xformat(ARGUMENT_PREFIX "%zu", i),
                                               parameter_escape(arguments->items[i]) };
}
