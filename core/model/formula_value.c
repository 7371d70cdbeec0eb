/* Evaluating a formula, and saying why it is not true. */
#include "model/formula.h"

#include <fnmatch.h>
#include <math.h>
#include <string.h>

#include "model/regex.h"

enum {
    TERMS_ON_STACK = 64
};

/* Text has the number 0, so that NaN marks all that is unknown. */
static struct value operand_value(const struct operand *operand,
                                  const struct formula_source *source)
{
    const struct resource *resource = operand->resource;
    if (operand->kind == OPERAND_NUMBER || operand->kind == OPERAND_TEXT)
        return operand->value;
    if (operand->kind == OPERAND_ANY)
        return (struct value){ .text = "*" };
    struct value value = { 0 };
    bool found = source->get(source->context, resource, operand->kind == OPERAND_LOCAL, &value);
    if (operand->kind == OPERAND_DEFINED)
        return (struct value){ .number = found };
    if (!found)
        return (struct value){ .number = resource->type == RESOURCE_BOOL ? 0 : NAN };
    if (resource->type == RESOURCE_MEMORY)
        value.number /= MIB;
    return value;
}

static bool is_true(double number)
{
    return number < 0 || number > 0;
}

static double connect(enum operation operation, double left, double right)
{
    if (operation == OP_AND && (left == 0 || right == 0))
        return 0;
    if (operation == OP_OR && (is_true(left) || is_true(right)))
        return 1;
    return isnan(left) || isnan(right) ? NAN : (double)(operation == OP_AND);
}

static double calculate(enum operation operation, double left, double right)
{
    switch (operation) {
    case OP_NOT:
        return left == 0;
    case OP_NEGATE:
        return -left;
    case OP_MULTIPLY:
        return left * right;
    case OP_DIVIDE:
        return right == 0 ? NAN : left / right;
    case OP_ADD:
        return left + right;
    case OP_SUBTRACT:
        return left - right;
    case OP_LESS:
        return left < right;
    case OP_AT_MOST:
        return left <= right;
    case OP_GREATER:
        return left > right;
    case OP_AT_LEAST:
        return left >= right;
    case OP_EQUAL:
        return left == right;
    default:
        return left != right;
    }
}

/* Text is ordered as versions are, so that "9.4" comes before "12". */
static double compare_text(const struct formula *formula, const struct term *term, const char *left,
                           const char *right)
{
    const struct term *terms = formula->expression.terms.items;
    const struct resource *resource = formula->operands.items[terms[term->left].left].resource;
    const struct regex *regex = formula->operands.items[terms[term->right].left].regex;
    if (regex) {
        int found = regex_search(regex, left);
        return found < 0 ? NAN : (double)(found == (term->operation == OP_MATCHES));
    }
    if (term->operation != OP_EQUAL && term->operation != OP_UNEQUAL)
        return calculate(term->operation, strverscmp(left, right), 0);
    int flags = resource && resource_ignores_case(resource) ? FNM_CASEFOLD : 0;
    /* Wildcards are dear on long text, so they apply to no text of the formula's own. */
    bool same = strcmp(left, right) == 0 || (resource && fnmatch(right, left, flags) == 0);
    return same == (term->operation == OP_EQUAL);
}

static double combine(const struct formula *formula, const struct term *term,
                      const struct value *left, const struct value *right)
{
    if (term->operation == OP_AND || term->operation == OP_OR)
        return connect(term->operation, left->number, right->number);
    if (isnan(left->number) || isnan(right->number))
        return NAN;
    if (left->text && right->text)
        return compare_text(formula, term, left->text, right->text);
    return calculate(term->operation, left->number, right->number);
}

/* Fills in a value for every term, and returns the last. */
static double evaluate(const struct formula *formula, const struct formula_source *source,
                       struct value *values)
{
    struct value value = { 0 };
    for (size_t i = 0; i < formula->expression.terms.count; i++) {
        const struct term *term = &formula->expression.terms.items[i];
        if (term->operation == OP_OPERAND)
            value = operand_value(&formula->operands.items[term->left], source);
        else
            value = (struct value){ .number = combine(formula, term, &values[term->left],
                                                      &values[term->right]) };
        values[i] = value;
    }
    return value.number;
}

double formula_evaluate(const struct formula *formula, const struct formula_source *source)
{
    size_t count = formula->expression.terms.count;
    struct value few[TERMS_ON_STACK];
    struct value *values = count > TERMS_ON_STACK ? xalloc(count * sizeof *values) : few;
    double result = evaluate(formula, source, values);
    if (values != few)
        free(values);
    return result;
}

static char *describe_value(const struct resource *resource, const struct formula_source *source)
{
    struct value value = { 0 };
    if (!source->get(source->context, resource, false, &value))
        return xformat("no %s", resource->name);
    char *shown = resource_format(resource, &value);
    char *description = xformat("%s=%s", resource->name, shown);
    free(shown);
    return description;
}

static char *describe_values(const struct formula *formula, const struct term *within,
                             const struct formula_source *source)
{
    struct texts all = { 0 };
    ARRAY_EACH(term, &formula->expression.terms) {
        if (term->operation != OP_OPERAND || term->start < within->start || term->end > within->end)
            continue;
        const struct resource *resource = formula->operands.items[term->left].resource;
        char *description = resource ? describe_value(resource, source) : NULL;
        if (description && !texts_contain(&all, description))
            texts_add(&all, description);
        free(description);
    }
    char *joined = texts_join(&all, ", ");
    texts_clear(&all);
    return joined;
}

void formula_explain(const struct formula *formula, const struct formula_source *source,
                     char **term, char **values)
{
    const struct term *terms = formula->expression.terms.items;
    size_t index = formula->expression.terms.count - 1;
    struct value *results = xalloc((index + 1) * sizeof *results);
    evaluate(formula, source, results);
    while (terms[index].operation == OP_AND)
        index = is_true(results[terms[index].left].number) ? terms[index].right : terms[index].left;
    free(results);
    *term = expression_quote(&formula->expression, index);
    *values = describe_values(formula, &terms[index], source);
}
