#include "base/config_text.h"

#include <ctype.h>
#include <string.h>
#include <sys/param.h>

#include "base/units.h"

#define DIGITS "0123456789"
#define LETTERS "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ"
#define IN_NAMES LETTERS DIGITS "_-"
#define IN_BARE_VALUES IN_NAMES ".+:@"
#define BLANKS " \t\r\f\n"
#define OPENERS "{(["
#define CLOSERS "})]"
#define ENDS_VALUE BLANKS CLOSERS ",;"
#define NO_BREAK_SPACE "\xc2\xa0"
#define QUOTING_HINT "put a value with spaces or signs in \"double quotes\", and a list in [ ]"

enum {
    MAX_DEPTH = 16,
    MAX_MEMBERS = 1000, /* libconfig's time for a group grows with the square of this */
    LONGEST_QUOTATION = 40
};

enum expectation {
    EXPECT_NAME,
    EXPECT_EQUALS,
    EXPECT_VALUE,
    EXPECT_SEPARATOR
};

/* A piece of the text. */
struct token {
    const char *start;
    int length;
    int line;
};

/* A bracket that is open, or the file itself. */
struct level {
    char opener;
    int line;
    bool has_items;
    ARRAY_OF(struct token) names;
};

struct scanner {
    const char *next;
    int line;
    enum expectation expects;
    struct token name; /* the last one */
    int string_line;   /* where the last value stands, if it is a string; or 0 */
    struct level levels[MAX_DEPTH + 1];
    int depth;
    struct buffer *out;
    int out_line;
    struct drover_error *err;
};

static bool is_one_of(char c, const char *set)
{
    return c && strchr(set, c);
}

static struct level *innermost(struct scanner *scanner)
{
    return &scanner->levels[scanner->depth];
}

static bool in_group(struct scanner *scanner)
{
    return innermost(scanner)->opener == '{';
}

/* The length of the characters that start within the first `size` bytes of a longer text. */
static size_t whole_characters(const char *text, size_t size)
{
    size_t length = 0;
    while (length < size)
        length += MAX(1, text_utf8_length(text + length));
    return length;
}

/* What stands at a place, for a message. */
static struct label quotation(const char *place)
{
    size_t length = *place == '"' ? 1 + strcspn(place + 1, "\"\n") : strcspn(place, ENDS_VALUE);
    length += *place == '"' && place[length] == '"';
    if (length > LONGEST_QUOTATION)
        length = whole_characters(place, LONGEST_QUOTATION);
    if (!*place)
        return label_format("the end of the file");
    return label_format(*place == '"' ? "%.*s" : "\"%.*s\"", length ? (int)length : 1, place);
}

static bool starts_comment(const char *place)
{
    return *place == '#' || text_starts_with(place, "//") || text_starts_with(place, "/*");
}

static void advance_to(struct scanner *scanner, const char *place)
{
    for (; scanner->next < place; scanner->next++)
        scanner->line += *scanner->next == '\n';
}

/* One that is left open would otherwise swallow all up to the end of the next. */
static int skip_block_comment(struct scanner *scanner)
{
    const char *end = scanner->next + strlen("/*");
    for (; !text_starts_with(end, "*/"); end++)
        if (!*end || (is_one_of(*end, BLANKS) && text_starts_with(end + 1, "/*")))
            return INVALID(scanner->err, "this comment is not closed before %s; end it with */",
                           *end ? "the next one opens" : "the file ends");
    advance_to(scanner, end + strlen("*/"));
    return 0;
}

static int skip_blanks_and_comments(struct scanner *scanner)
{
    for (;;) {
        advance_to(scanner, scanner->next + strspn(scanner->next, BLANKS));
        if (text_starts_with(scanner->next, NO_BREAK_SPACE)) {
            scanner->next += strlen(NO_BREAK_SPACE);
        } else if (text_starts_with(scanner->next, "/*")) {
            if (skip_block_comment(scanner) < 0)
                return -1;
        } else if (starts_comment(scanner->next)) {
            scanner->next += strcspn(scanner->next, "\n");
        } else {
            return 0;
        }
    }
}

/*
 * Only names and values move the output to their line. libconfig gives a string the line of what
 * follows it, so punctuation has to stay behind.
 */
static void catch_up(struct scanner *scanner)
{
    for (; scanner->out_line < scanner->line; scanner->out_line++)
        buffer_add_char(scanner->out, '\n');
}

/* A comma is written only once another item comes, because one after the last is an error in 1.5.
 */
static void begin_value(struct scanner *scanner)
{
    if (!in_group(scanner) && innermost(scanner)->has_items)
        buffer_add_char(scanner->out, ',');
    innermost(scanner)->has_items = true;
    scanner->string_line = 0;
    catch_up(scanner);
}

static int note_name(struct scanner *scanner, struct token name)
{
    struct level *level = innermost(scanner);
    ARRAY_EACH(other, &level->names)
        if (other->length == name.length &&
            strncasecmp(other->start, name.start, (size_t)name.length) == 0)
            return INVALID(scanner->err, "\"%.*s\" is given twice: here, and on line %d",
                           name.length, name.start, other->line);
    if (level->names.count == MAX_MEMBERS)
        return INVALID(scanner->err, "a group holds more than %d settings", MAX_MEMBERS);
    *ARRAY_PUSH(&level->names) = name;
    scanner->name = name;
    return 0;
}

static int refuse_name(struct scanner *scanner)
{
    const char *start = scanner->next;
    if (text_starts_with(start, "@include"))
        return INVALID(scanner->err, "@include is not supported; put the files in one directory, "
                                     "and name that");
    const char *rest = start + strspn(start, IN_NAMES ".@\"");
    if (rest > start && is_one_of(rest[strspn(rest, " \t")], "=:"))
        return INVALID(scanner->err,
                       "%s cannot name a setting; that is one word without quotes or dots, and an "
                       "object's name is a value, as in { name = \"all.q\"; }",
                       quotation(start).text);
    return INVALID(scanner->err, "expected a setting's name, but found %s; " QUOTING_HINT,
                   quotation(start).text);
}

static int take_name(struct scanner *scanner)
{
    const char *start = scanner->next;
    size_t length = strspn(start, IN_NAMES);
    if (!is_one_of(*start, LETTERS) || is_one_of(start[length], ".@"))
        return refuse_name(scanner);
    if (note_name(scanner, (struct token){ start, (int)length, scanner->line }) < 0)
        return -1;
    catch_up(scanner);
    buffer_add(scanner->out, start, length);
    scanner->next += length;
    scanner->expects = EXPECT_EQUALS;
    return 0;
}

static int take_equals(struct scanner *scanner)
{
    if (!is_one_of(*scanner->next, "=:")) {
        scanner->line = scanner->name.line;
        return INVALID(scanner->err, "expected \"=\" after \"%.*s\", but found %s; " QUOTING_HINT,
                       scanner->name.length, scanner->name.start, quotation(scanner->next).text);
    }
    buffer_add_char(scanner->out, *scanner->next++);
    scanner->expects = EXPECT_VALUE;
    return 0;
}

static int take_string(struct scanner *scanner)
{
    const char *end = scanner->next + 1;
    for (; *end != '"'; end++) {
        if (strncasecmp(end, "\\x00", strlen("\\x00")) == 0)
            return INVALID(scanner->err, "a value cannot hold \\x00");
        if (*end == '\\' && is_one_of(end[1], "\\\""))
            end++;
        if (!*end || *end == '\n')
            return INVALID(scanner->err, "a quote is not closed on this line; to go on in the "
                                         "next, close it and open another there");
    }
    buffer_add(scanner->out, scanner->next, (size_t)(end + 1 - scanner->next));
    scanner->next = end + 1;
    scanner->string_line = scanner->line;
    scanner->expects = EXPECT_SEPARATOR;
    return 0;
}

/* In "http://host" and "issue#4" the comment is surely not meant as one. */
static bool ends_bare_value(const char *start, const char *end)
{
    if (!*end || is_one_of(*end, ENDS_VALUE) || text_starts_with(end, NO_BREAK_SPACE))
        return true;
    bool truth;
    struct drover_error ignored;
    struct label word = label_format("%.*s", (int)(end - start), start);
    return starts_comment(end) &&
           (isdigit((unsigned char)*start) || parse_boolean(word.text, &truth, &ignored) == 0);
}

/* libconfig marks a long integer with L or LL. */
static size_t length_without_mark(const char *start, size_t length)
{
    size_t digits = strspn(start, "+-" DIGITS);
    return digits && digits + strspn(start + digits, "L") == length ? digits : length;
}

static int refuse_lack_of_value(struct scanner *scanner)
{
    scanner->line = scanner->name.line;
    return INVALID(scanner->err, "\"%.*s\" has no value", scanner->name.length,
                   scanner->name.start);
}

static int take_bare_value(struct scanner *scanner)
{
    const char *start = scanner->next;
    size_t length = strspn(start, IN_BARE_VALUES);
    bool is_assigned_to = start[length + strspn(start + length, " \t")] == '=';
    if (is_assigned_to && in_group(scanner) && scanner->line > scanner->name.line)
        return refuse_lack_of_value(scanner);
    if (!length && (!*start || is_one_of(*start, ENDS_VALUE)))
        return INVALID(scanner->err, "a value is missing before %s", quotation(start).text);
    if (!length || !ends_bare_value(start, start + length))
        return INVALID(scanner->err, "%s needs plain \"double quotes\" around it",
                       quotation(start).text);
    buffer_printf(scanner->out, "\"%.*s\"", (int)length_without_mark(start, length), start);
    scanner->next += length;
    scanner->expects = EXPECT_SEPARATOR;
    return 0;
}

static int take_opener(struct scanner *scanner)
{
    if (scanner->depth == MAX_DEPTH)
        return INVALID(scanner->err, "brackets are nested more than %d deep", MAX_DEPTH);
    scanner->depth++;
    *innermost(scanner) = (struct level){ .opener = *scanner->next++, .line = scanner->line };
    buffer_add_char(scanner->out, in_group(scanner) ? '{' : '(');
    scanner->expects = in_group(scanner) ? EXPECT_NAME : EXPECT_VALUE;
    return 0;
}

static int take_closer(struct scanner *scanner)
{
    struct level *level = innermost(scanner);
    char closer = *scanner->next++;
    if (scanner->depth == 0)
        return INVALID(scanner->err, "this \"%c\" closes nothing", closer);
    char wanted = CLOSERS[strchr(OPENERS, level->opener) - OPENERS];
    if (closer != wanted)
        return INVALID(scanner->err, "found \"%c\", but the \"%c\" on line %d needs a \"%c\" first",
                       closer, level->opener, level->line, wanted);
    buffer_add_char(scanner->out, in_group(scanner) ? '}' : ')');
    ARRAY_CLEAR(&level->names);
    scanner->depth--;
    scanner->string_line = 0;
    scanner->expects = EXPECT_SEPARATOR;
    return 0;
}

static int take_value(struct scanner *scanner)
{
    begin_value(scanner);
    if (is_one_of(*scanner->next, OPENERS))
        return take_opener(scanner);
    return *scanner->next == '"' ? take_string(scanner) : take_bare_value(scanner);
}

/* On one line, "alice" "bob" is far more likely a list than a way to write "alicebob". */
static int continue_string(struct scanner *scanner)
{
    if (scanner->line == scanner->string_line)
        return INVALID(scanner->err,
                       "%s follows another string; write a list as [ \"a\", \"b\" ], and a quote "
                       "inside a string as \\\"",
                       quotation(scanner->next).text);
    return take_string(scanner);
}

/* A setting needs no separator, and its string may come in pieces. A list's items need commas. */
static int take_separator(struct scanner *scanner)
{
    char c = *scanner->next;
    if (in_group(scanner)) {
        if (c == '"' && scanner->string_line)
            return continue_string(scanner);
        buffer_add_char(scanner->out, ';');
        scanner->next += is_one_of(c, ",;");
        scanner->expects = EXPECT_NAME;
        return 0;
    }
    if (c != ',')
        return INVALID(scanner->err,
                       "expected a comma, or the end of the list from line %d, but found %s",
                       innermost(scanner)->line, quotation(scanner->next).text);
    scanner->next++;
    scanner->expects = EXPECT_VALUE;
    return 0;
}

static bool is_inside_setting(struct scanner *scanner)
{
    return scanner->expects == EXPECT_EQUALS ||
           (scanner->expects == EXPECT_VALUE && in_group(scanner));
}

static int take_token(struct scanner *scanner)
{
    if (is_one_of(*scanner->next, CLOSERS) && !is_inside_setting(scanner))
        return take_closer(scanner);
    switch (scanner->expects) {
    case EXPECT_NAME:
        return take_name(scanner);
    case EXPECT_EQUALS:
        return take_equals(scanner);
    case EXPECT_VALUE:
        return take_value(scanner);
    default:
        return take_separator(scanner);
    }
}

static int check_end(struct scanner *scanner)
{
    if (is_inside_setting(scanner))
        return refuse_lack_of_value(scanner);
    if (scanner->depth == 0)
        return 0;
    scanner->line = innermost(scanner)->line;
    return INVALID(scanner->err, "this \"%c\" is never closed", innermost(scanner)->opener);
}

static int scan(struct scanner *scanner)
{
    while (skip_blanks_and_comments(scanner) == 0) {
        if (!*scanner->next)
            return check_end(scanner);
        if (take_token(scanner) < 0)
            break;
    }
    return -1;
}

int config_text_prepare(const char *text, const char *path, struct buffer *out,
                        struct drover_error *err)
{
    struct scanner scanner = {
        .next = text, .line = 1, .levels[0].opener = '{', .out = out, .out_line = 1, .err = err
    };
    int status = scan(&scanner);
    for (int depth = 0; depth <= scanner.depth; depth++)
        ARRAY_CLEAR(&scanner.levels[depth].names);
    return status < 0 ? FAIL_IN(err, "%s:%d", path, scanner.line) : 0;
}
