/* docs/settings.md, from the kinds' tables. */
#include <stdio.h>

#include "cli/config/writer.h"

static const char introduction[] =
    "# Settings\n"
    "\n"
    "Every section and setting of the [configuration files](configuration.md). `qconf` shows the "
    "same\nnames, and Grid Engine has all but those marked with †. `drover config reference` "
    "prints "
    "this page.\n"
    "\n"
    "A time is seconds, `HOURS:MINUTES:SECONDS` or `INFINITY`. A size is bytes, with K, M, G or T "
    "for\n1024s and k, m, g or t for 1000s, or `INFINITY`. `NONE` is an empty list, or no value.\n";

static const char *const type_names[] = {
    [ATTRIBUTE_COUNT] = "count",
    [ATTRIBUTE_REAL] = "number",
    [ATTRIBUTE_BOOLEAN] = "true or false",
    [ATTRIBUTE_TIME] = "time",
    [ATTRIBUTE_MEMORY] = "size",
    [ATTRIBUTE_FORMULA] = "formula",
    [ATTRIBUTE_RULES] = "list of rules",
    [ATTRIBUTE_HOSTS] = "list of hosts and `@GROUP`",
    [ATTRIBUTE_VALUES] = "list of `RESOURCE=VALUE`",
    [ATTRIBUTE_FACTORS] = "list of `RESOURCE=NUMBER`",
    [ATTRIBUTE_PAIRS] = "list of `NAME=VALUE`",
};

static void print_type(const struct attribute *attribute)
{
    if (attribute->words) {
        fputs(attribute_is_list(attribute) ? "some of" : "one of", stdout);
        for (const char *const *word = attribute->words; *word; word++)
            printf(" `%s`", *word);
    } else if (attribute->target) {
        printf("%s of `%s`", attribute->is_single ? "one" : "some", attribute->target->section);
    } else if (attribute->type < LENGTH_OF(type_names) && type_names[attribute->type]) {
        fputs(type_names[attribute->type], stdout);
    } else if (attribute_is_list(attribute)) {
        fputs(attribute->is_single ? "name" : "list of names", stdout);
    } else {
        fputs("text", stdout);
    }
}

static void print_cell(const char *text)
{
    for (; *text; text++) {
        if (*text == '|')
            putchar('\\');
        putchar(*text);
    }
}

static void print_row(const struct attribute *attribute)
{
    printf("| `%s`%s | ", attribute->name, attribute->is_added ? " †" : "");
    print_type(attribute);
    printf(" | `%s` | ", attribute->fallback);
    print_cell(attribute->help);
    puts(" |");
}

static void print_kind(const struct object_kind *kind)
{
    printf("\n## `%s`\n\n%s %s\n", kind->section, kind->help,
           kind->is_single ? "The section is one group." : "The section is a list of them.");
    const char *heading = "\n| Setting | Value | Default | Meaning |\n|---|---|---|---|\n";
    struct buffer kept = { 0 };
    for (size_t i = 0; i < kind->attribute_count; i++) {
        const struct attribute *attribute = &kind->attributes[i];
        if (attribute->help) {
            fputs(heading, stdout);
            heading = "";
            print_row(attribute);
        } else {
            buffer_printf(&kept, "%s`%s`", kept.size ? ", " : "", attribute->name);
        }
    }
    if (kept.size)
        printf("\nKept, with no effect: %s.\n", kept.data);
    buffer_clear(&kept);
}

void config_print_reference(void)
{
    fputs(introduction, stdout);
    for (const struct object_kind *const *kind = config_kinds; *kind; kind++)
        print_kind(*kind);
}
