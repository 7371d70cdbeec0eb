#include "model/expression.h"

#include <string.h>

#include "base/text.h"

#define BLANKS " \t\r\n"

enum binding {
    BINDS_OR,
    BINDS_AND,
    BINDS_EQUALITY,
    BINDS_ORDER,
    BINDS_SUM,
    BINDS_PRODUCT,
    BINDS_UNARY
};

/* A symbol stands before any that it starts with. */
static const struct infix {
    const char *symbol;
    enum operation operation;
    enum binding binding;
} infixes[] = {
    { "||", OP_OR, BINDS_OR },
    { "&&", OP_AND, BINDS_AND },
    { "==", OP_EQUAL, BINDS_EQUALITY },
    { "!=", OP_UNEQUAL, BINDS_EQUALITY },
    { "=~", OP_MATCHES, BINDS_EQUALITY },
    { "!~", OP_DIFFERS, BINDS_EQUALITY },
    { "=", OP_EQUAL, BINDS_EQUALITY },
    { "<=", OP_AT_MOST, BINDS_ORDER },
    { ">=", OP_AT_LEAST, BINDS_ORDER },
    { "<", OP_LESS, BINDS_ORDER },
    { ">", OP_GREATER, BINDS_ORDER },
    { "+", OP_ADD, BINDS_SUM },
    { "-", OP_SUBTRACT, BINDS_SUM },
    { "*", OP_MULTIPLY, BINDS_PRODUCT },
    { "/", OP_DIVIDE, BINDS_PRODUCT },
};

struct parser {
    struct expression *expression;
    const struct grammar *grammar;
    void *context;
    const char *next;
    size_t operands;
    int depth;
    struct drover_error *err;
};

static int parse_infixes(struct parser *parser, enum binding loosest);

static size_t position(const struct parser *parser)
{
    return (size_t)(parser->next - parser->expression->text);
}

static size_t last_term(const struct parser *parser)
{
    return parser->expression->terms.count - 1;
}

static void skip_blanks(struct parser *parser)
{
    parser->next += strspn(parser->next, BLANKS);
}

static int expected(const struct parser *parser, const char *what)
{
    if (!*parser->next)
        return INVALID(parser->err, "%s is missing at the end", what);
    return INVALID(parser->err, "%s is missing at character %zu, before \"%.20s\"", what,
                   position(parser) + 1, parser->next);
}

static void add_term(struct parser *parser, struct term term)
{
    *ARRAY_PUSH(&parser->expression->terms) = term;
}

static int parse_operand(struct parser *parser)
{
    size_t start = position(parser);
    if (!*parser->next || strchr(")&|<>=", *parser->next))
        return expected(parser, "a term");
    if (parser->grammar->take_operand(parser->context, &parser->next, parser->err) < 0)
        return -1;
    size_t number = parser->operands++;
    add_term(parser, (struct term){ OP_OPERAND, number, number, start, position(parser) });
    return 0;
}

static int parse_group(struct parser *parser, size_t start)
{
    if (parse_infixes(parser, BINDS_OR) < 0)
        return -1;
    if (*parser->next != ')')
        return expected(parser, "an operator or \")\"");
    parser->next++;
    struct term *inner = &parser->expression->terms.items[last_term(parser)];
    inner->start = start;
    inner->end = position(parser);
    return 0;
}

static int parse_prefixed(struct parser *parser, enum operation operation, size_t start)
{
    if (parse_infixes(parser, BINDS_UNARY) < 0)
        return -1;
    size_t inner = last_term(parser);
    size_t end = parser->expression->terms.items[inner].end;
    add_term(parser, (struct term){ operation, inner, inner, start, end });
    return 0;
}

static int parse_factor(struct parser *parser)
{
    skip_blanks(parser);
    size_t start = position(parser);
    char first = *parser->next;
    if (first != '(' && first != '!' && (first != '-' || parser->grammar->is_logical))
        return parse_operand(parser);
    if (++parser->depth > EXPRESSION_MAX_DEPTH)
        return INVALID(parser->err, "it is nested more than %d deep", EXPRESSION_MAX_DEPTH);
    parser->next++;
    int status = first == '(' ? parse_group(parser, start)
                              : parse_prefixed(parser, first == '!' ? OP_NOT : OP_NEGATE, start);
    parser->depth--;
    return status;
}

static const struct infix *peek_infix(struct parser *parser)
{
    skip_blanks(parser);
    for (size_t i = 0; i < LENGTH_OF(infixes); i++)
        if (text_starts_with(parser->next, infixes[i].symbol))
            return parser->grammar->is_logical && infixes[i].binding > BINDS_AND ? NULL
                                                                                 : &infixes[i];
    return NULL;
}

static int parse_infixes(struct parser *parser, enum binding loosest)
{
    if (parse_factor(parser) < 0)
        return -1;
    for (const struct infix *infix; (infix = peek_infix(parser)) && infix->binding >= loosest;) {
        size_t left = last_term(parser);
        parser->next += strlen(infix->symbol);
        if (parse_infixes(parser, infix->binding + 1) < 0)
            return -1;
        size_t right = last_term(parser);
        const struct term *terms = parser->expression->terms.items;
        add_term(parser, (struct term){ infix->operation, left, right, terms[left].start,
                                        terms[right].end });
    }
    return 0;
}

int expression_parse(struct expression *expression, const char *text, const struct grammar *grammar,
                     void *context, struct drover_error *err)
{
    *expression = (struct expression){ 0 };
    if (strlen(text) > grammar->max_length)
        return INVALID(err, "it is longer than the limit of %zu bytes", grammar->max_length);
    expression->text = xstrdup(text);
    struct parser parser = { expression, grammar, context, expression->text, .err = err };
    if (parse_infixes(&parser, BINDS_OR) < 0)
        return -1;
    if (*parser.next == ')')
        return INVALID(err, "the \")\" at character %zu closes nothing", position(&parser) + 1);
    return *parser.next ? expected(&parser, "an operator such as && or ||") : 0;
}

void expression_clear(struct expression *expression)
{
    text_replace(&expression->text, NULL);
    ARRAY_CLEAR(&expression->terms);
}

char *expression_quote(const struct expression *expression, size_t term)
{
    const struct term *quoted = &expression->terms.items[term];
    return xmemdup(expression->text + quoted->start, quoted->end - quoted->start);
}
