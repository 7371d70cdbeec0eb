#include "cli/xml.h"

#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>

#include "base/text.h"
#include "base/units.h"

enum {
    INDENT = 2
};

static int depth;
static char quote = '"';

static const char *entity_for(char c)
{
    switch (c) {
    case '<':
        return "&lt;";
    case '>':
        return "&gt;";
    case '&':
        return "&amp;";
    case '"':
        return "&quot;";
    case '\'':
        return "&apos;";
    case '\t':
        return "&#9;";
    case '\n':
        return "&#10;";
    default:
        return NULL;
    }
}

char *xml_escape(const char *text)
{
    struct buffer marked_up = { 0 };
    for (; *text; text++) {
        /* U+FFFE and U+FFFF are valid UTF-8, but no XML characters. */
        if (text_starts_with(text, "\xef\xbf\xbe") || text_starts_with(text, "\xef\xbf\xbf"))
            buffer_add_text(&marked_up, "\\xef");
        else if (entity_for(*text))
            buffer_add_text(&marked_up, entity_for(*text));
        else
            buffer_add_char(&marked_up, *text);
    }
    struct buffer printable = { 0 };
    text_add_printable(&printable, buffer_text(&marked_up));
    buffer_clear(&marked_up);
    return buffer_take_text(&printable);
}

static void print_escaped(const char *text)
{
    char *escaped = xml_escape(text);
    fputs(escaped, stdout);
    free(escaped);
}

static void print_start_tag(const char *name, va_list attributes)
{
    printf("%*s<%s", depth * INDENT, "", name);
    for (const char *attribute; (attribute = va_arg(attributes, const char *));) {
        printf(" %s=%c", attribute, quote);
        print_escaped(va_arg(attributes, const char *));
        putchar(quote);
    }
    putchar('>');
}

void xml_use_apostrophes(void)
{
    quote = '\'';
}

void xml_begin(const char *root)
{
    puts("<?xml version='1.0'?>");
    xml_open(root, NULL);
}

void xml_open(const char *name, ...)
{
    va_list attributes;
    va_start(attributes, name);
    print_start_tag(name, attributes);
    va_end(attributes);
    putchar('\n');
    depth++;
}

void xml_close(const char *name)
{
    printf("%*s</%s>\n", --depth * INDENT, "", name);
}

void xml_leaf(const char *name, const char *text, ...)
{
    va_list attributes;
    va_start(attributes, text);
    print_start_tag(name, attributes);
    va_end(attributes);
    print_escaped(text);
    printf("</%s>\n", name);
}

void xml_text(const char *name, const char *text)
{
    if (text)
        xml_leaf(name, text, NULL);
}

void xml_number(const char *name, int64_t number)
{
    xml_leaf(name, label_format("%" PRId64, number).text, NULL);
}
