/*
 * The one parser of infix expressions. It knows the operators, which bind as in LSF, and leaves the
 * operands to a grammar: resources in formula.c, conditions on jobs in dependencies.
 */
#ifndef DROVER_MODEL_EXPRESSION_H
#define DROVER_MODEL_EXPRESSION_H

#include "base/array.h"
#include "base/error.h"

enum {
    EXPRESSION_MAX_DEPTH = 32 /* of parentheses and unary operators */
};

enum operation {
    OP_OPERAND,
    OP_NOT,
    OP_NEGATE,
    OP_MULTIPLY,
    OP_DIVIDE,
    OP_ADD,
    OP_SUBTRACT,
    OP_LESS,
    OP_AT_MOST,
    OP_GREATER,
    OP_AT_LEAST,
    OP_EQUAL,
    OP_UNEQUAL,
    OP_MATCHES,
    OP_DIFFERS,
    OP_AND,
    OP_OR,
};

struct term {
    enum operation operation;
    size_t left;  /* a term's index; for OP_OPERAND, how many operands came before this one */
    size_t right; /* the same as `left` unless the operation takes two */
    size_t start; /* where it stands in the text */
    size_t end;
};

/* Every term follows those that it is made of, so one loop evaluates them. The last is the whole.
 */
struct expression {
    char *text;
    ARRAY_OF(struct term) terms;
};

struct grammar {
    size_t max_length;
    bool is_logical; /* it has only !, && and || */
    /* Reads the operand at `*next`, keeps it, and moves `*next` past it. */
    int (*take_operand)(void *context, const char **next, struct drover_error *err);
};

/* The caller clears the expression, even after a failure. */
int expression_parse(struct expression *expression, const char *text, const struct grammar *grammar,
                     void *context, struct drover_error *err);
void expression_clear(struct expression *expression);

/* A term as it was written. The caller frees the result. */
char *expression_quote(const struct expression *expression, size_t term) NEVER_NULL;

#endif
