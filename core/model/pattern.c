#include "model/pattern.h"

#include <fnmatch.h>
#include <string.h>

enum {
    WORD_MAX_LENGTH = 1024
};

/* Patterns are short, so each is evaluated as it is parsed. */
struct parser {
    const char *next;
    const char *text;
    int flags;
    int depth;
    const char *fault;
};

static bool parse_alternatives(struct parser *parser);

static bool take(struct parser *parser, char c)
{
    parser->next += strspn(parser->next, " ");
    if (parser->fault || *parser->next != c)
        return false;
    parser->next++;
    return true;
}

static bool fault(struct parser *parser, const char *what)
{
    if (!parser->fault)
        parser->fault = what;
    return false;
}

static bool parse_word(struct parser *parser)
{
    size_t length = strcspn(parser->next, "|&()");
    const char *start = parser->next;
    parser->next += length;
    while (length > 0 && start[length - 1] == ' ')
        length--;
    if (length == 0)
        return fault(parser, "a name is missing");
    if (length >= WORD_MAX_LENGTH)
        return fault(parser, "a name is too long");
    char word[WORD_MAX_LENGTH];
    memcpy(word, start, length);
    word[length] = '\0';
    return fnmatch(word, parser->text, parser->flags) == 0;
}

_Static_assert(PATTERN_MAX_DEPTH == 32, "the message below names it");

static bool parse_group(struct parser *parser)
{
    if (++parser->depth > PATTERN_MAX_DEPTH)
        return fault(parser, "parentheses are nested more than 32 deep");
    bool matched = parse_alternatives(parser);
    parser->depth--;
    return take(parser, ')') ? matched : fault(parser, "a \")\" is missing");
}

static bool parse_factor(struct parser *parser)
{
    bool negated = false;
    while (take(parser, '!'))
        negated = !negated;
    bool matched = take(parser, '(') ? parse_group(parser) : parse_word(parser);
    return matched != negated;
}

static bool parse_conjunction(struct parser *parser)
{
    bool matched = parse_factor(parser);
    while (take(parser, '&'))
        matched = parse_factor(parser) && matched;
    return matched;
}

static bool parse_alternatives(struct parser *parser)
{
    bool matched = parse_conjunction(parser);
    while (take(parser, '|'))
        matched = parse_conjunction(parser) || matched;
    return matched;
}

static bool evaluate(struct parser *parser)
{
    bool matched = parse_alternatives(parser);
    if (*parser->next)
        fault(parser, "a parenthesis is out of place");
    return matched && !parser->fault;
}

int pattern_check(const char *pattern, struct drover_error *err)
{
    if (strlen(pattern) > PATTERN_MAX_LENGTH)
        return INVALID(err, "a pattern is longer than the limit of %d bytes", PATTERN_MAX_LENGTH);
    struct parser parser = { .next = pattern, .text = "" };
    evaluate(&parser);
    return parser.fault ? INVALID(err, "%s in \"%s\"", parser.fault, pattern) : 0;
}

bool pattern_is_plain(const char *pattern)
{
    return !strpbrk(pattern, "*?[\\!|&() ");
}

bool pattern_matches(const char *pattern, const char *text, enum letter_case letter_case)
{
    struct parser parser = { .next = pattern,
                             .text = text,
                             .flags = letter_case == IGNORE_CASE ? FNM_CASEFOLD : 0 };
    return evaluate(&parser);
}

bool patterns_match(const struct texts *patterns, const char *text)
{
    ARRAY_EACH(pattern, patterns)
        if (strcmp(*pattern, text) == 0 || pattern_matches(*pattern, text, MATCH_CASE))
            return true;
    return false;
}

bool pattern_matches_instance(const char *pattern, const char *queue, const char *host)
{
    const char *at = strchr(pattern, '@');
    if (!at)
        return pattern_matches(pattern, queue, MATCH_CASE);
    char *queue_pattern = xmemdup(pattern, (size_t)(at - pattern));
    bool matched = (at == pattern || pattern_matches(queue_pattern, queue, MATCH_CASE)) &&
                   pattern_matches(at + 1, host, IGNORE_CASE);
    free(queue_pattern);
    return matched;
}
