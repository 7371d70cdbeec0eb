/*
 * Expressions over resources and load values, in LSF's selection grammar: what qsub -select, a
 * queue's select and the load formula are written in. As in LSF, memory counts in MiB.
 */
#ifndef DROVER_MODEL_FORMULA_H
#define DROVER_MODEL_FORMULA_H

#include "model/expression.h"
#include "model/resource.h"

enum {
    FORMULA_MAX_LENGTH = 8192,
    FORMULA_MAX_REGEXES = 16
};

enum operand_kind {
    OPERAND_NUMBER,
    OPERAND_TEXT,
    OPERAND_RESOURCE,
    OPERAND_DEFINED, /* whether the resource has a value */
    OPERAND_ANY,     /* in "type == any" */
    OPERAND_LOCAL,   /* in "type == local": the resource's value where the job came from */
};

struct operand {
    enum operand_kind kind;
    const struct resource *resource;
    struct value value;
    struct regex *regex; /* of the text after =~ */
};

struct formula {
    struct expression expression;
    ARRAY_OF(struct operand) operands;
};

/* Where a formula gets its values. */
struct formula_source {
    /* Fills in a value, whose text it lends. Returns false if there is none. */
    bool (*get)(void *context, const struct resource *resource, bool local, struct value *value);
    void *context;
};

/* The resources outlive the formula. NULL on failure. */
struct formula *formula_create(const struct resources *resources, const char *text,
                               struct drover_error *err);
/* Accepts NULL. */
void formula_destroy(struct formula *formula);

/* Says what is wrong with a formula, if anything is. */
int formula_check(const struct resources *resources, const char *text, struct drover_error *err);
/* The same for a job's selection or order, which may name no licence: no host has a value of one.
 */
int formula_check_request(const struct resources *resources, const char *text,
                          struct drover_error *err);

/*
 * True is anything but 0. NaN stands for unknown: whatever depends on a missing value is so, even
 * its opposite. An absent BOOL is 0.
 */
double formula_evaluate(const struct formula *formula, const struct formula_source *source);

/*
 * For a formula that is not true: the first of its && terms that is not, and the values that went
 * into that. The caller frees both.
 */
void formula_explain(const struct formula *formula, const struct formula_source *source,
                     char **term, char **values);

#endif
