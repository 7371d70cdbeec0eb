/* Reading a formula and checking its types. formula_value.c evaluates it. */
#include "model/formula.h"

#include <ctype.h>
#include <string.h>

#include "model/regex.h"

#define BLANKS " \t\r\n"
#define ENDS_BARE_TEXT BLANKS "()&|<>=!'\""
#define DEFINED "defined"
#define SELECT_SECTION "select["

/* LSF's names for what has another name here. A site's own resource of that name comes first. */
static const char *const lsf_names[][2] = {
    { "hname", "hostname" },    { "type", "arch" },        { "model", "cpu_model" },
    { "ncpus", "num_proc" },    { "cpuf", "cpu_speed" },   { "maxmem", "mem_total" },
    { "maxswp", "swap_total" }, { "maxtmp", "tmp_total" }, { "swap", "swp" },
    { "idle", "it" },           { "login", "ls" },
};

struct reader {
    struct formula *formula;
    const struct resources *resources;
    bool after_text; /* the last operand was a name for some text, so a bare word is its value */
};

static const struct resource *find(const struct reader *reader, const char *name)
{
    const struct resource *resource = resources_find(reader->resources, name);
    for (size_t i = 0; !resource && i < LENGTH_OF(lsf_names); i++)
        if (strcasecmp(name, lsf_names[i][0]) == 0)
            resource = resources_find_exact(reader->resources, lsf_names[i][1]);
    return resource;
}

static size_t word_length(const char *text, const char *others)
{
    size_t length = 0;
    while (text[length] &&
           (isalnum((unsigned char)text[length]) || strchr(others, text[length]) != NULL))
        length++;
    return length;
}

/* A hyphen is a minus, unless it belongs to a resource's name. The caller frees the result. */
static char *take_name(const struct reader *reader, const char **next)
{
    char *name = xmemdup(*next, word_length(*next, "_.-"));
    for (char *hyphen; !find(reader, name) && (hyphen = strrchr(name, '-'));)
        *hyphen = '\0';
    *next += strlen(name);
    return name;
}

static int take_quoted(struct operand *operand, const char **next, struct drover_error *err)
{
    const char *end = strchr(*next + 1, **next);
    if (!end)
        return INVALID(err, "the quote before \"%.20s\" is not closed", *next + 1);
    operand->kind = OPERAND_TEXT;
    operand->value.text = xmemdup(*next + 1, (size_t)(end - *next - 1));
    *next = end + 1;
    return 0;
}

static void take_bare_text(struct operand *operand, const char **next)
{
    const struct resource *compared = operand[-1].resource;
    size_t length = strcspn(*next, ENDS_BARE_TEXT);
    char *word = xmemdup(*next, length);
    *next += length;
    *operand = (struct operand){ .kind = OPERAND_TEXT, .value.text = word };
    if (!compared ||
        (!text_equal(compared->name, "arch") && !text_equal(compared->name, "cpu_model")))
        return;
    operand->resource = compared;
    if (strcasecmp(word, "any") == 0)
        operand->kind = OPERAND_ANY;
    else if (strcasecmp(word, "local") == 0)
        operand->kind = OPERAND_LOCAL;
    else if (strcasecmp(word, "X86_64") == 0 && text_equal(compared->name, "arch"))
        text_replace(&operand->value.text, "lx-amd64");
}

static int take_number(struct operand *operand, const char **next, struct drover_error *err)
{
    size_t length = word_length(*next, ".:");
    char *word = xmemdup(*next, length);
    double *number = &operand->value.number;
    *next += length;
    int status = 0;
    if (strchr(word, ':'))
        status = parse_duration(word, number, err);
    else if (!isalpha((unsigned char)word[length - 1]))
        status = parse_real(word, number, err);
    else if ((status = parse_memory(word, number, err)) == 0)
        *number /= MIB;
    free(word);
    return status;
}

/* Of LSF's built-in names, these two say only that a host takes jobs. */
static int take_other_name(struct reader *reader, struct operand *operand, const char *name,
                           struct drover_error *err)
{
    if (strcasecmp(name, "status") == 0) {
        *operand = (struct operand){ .kind = OPERAND_TEXT, .value.text = xstrdup("ok") };
        reader->after_text = true;
    } else if (strcasecmp(name, "server") == 0 || strcasecmp(name, "true") == 0) {
        operand->value.number = 1;
    } else if (strcasecmp(name, "false") != 0) {
        return resources_refuse_unknown(reader->resources, name, err);
    }
    return 0;
}

static int take_defined(struct reader *reader, struct operand *operand, const char **next,
                        struct drover_error *err)
{
    *next += 1 + strspn(*next + 1, BLANKS);
    char *name = take_name(reader, next);
    *next += strspn(*next, BLANKS);
    *operand = (struct operand){ .kind = OPERAND_DEFINED, .resource = find(reader, name) };
    int status = 0;
    if (**next != ')' || !*name)
        status = INVALID(err, DEFINED "() takes the name of one resource");
    else if (!operand->resource)
        status = resources_refuse_unknown(reader->resources, name, err);
    else
        ++*next;
    free(name);
    return status;
}

static int take_named(struct reader *reader, struct operand *operand, const char **next,
                      struct drover_error *err)
{
    *next += **next == '$'; /* as Grid Engine's load formulas may have it */
    char *name = take_name(reader, next);
    const char *after = *next + strspn(*next, BLANKS);
    int status = 0;
    if (!*name) {
        status = INVALID(err, "\"%.20s\" is not a name, a number or text in plain quotes", *next);
    } else if (*after == '(' && strcasecmp(name, DEFINED) == 0) {
        *next = after;
        status = take_defined(reader, operand, next, err);
    } else if ((operand->resource = find(reader, name))) {
        operand->kind = OPERAND_RESOURCE;
        reader->after_text = resource_is_textual(operand->resource);
    } else {
        status = take_other_name(reader, operand, name, err);
    }
    free(name);
    return status;
}

/* Whether what stands before `here` compares, and so is not && or ||. */
static bool follows_comparison(const struct reader *reader, const char *here)
{
    const struct expression *expression = &reader->formula->expression;
    const char *gap = expression->text + expression->terms.items[expression->terms.count - 1].end;
    return gap + strcspn(gap, "&|") >= here;
}

static int take_operand(void *context, const char **next, struct drover_error *err)
{
    struct reader *reader = context;
    bool is_value = reader->after_text && follows_comparison(reader, *next);
    struct operand *operand = ARRAY_PUSH(&reader->formula->operands);
    reader->after_text = false;
    if (**next == '\'' || **next == '"')
        return take_quoted(operand, next, err);
    if (is_value && (unsigned char)**next <= '~') {
        take_bare_text(operand, next);
        return 0;
    }
    if (isdigit((unsigned char)**next) || **next == '.')
        return take_number(operand, next, err);
    return take_named(reader, operand, next, err);
}

static struct operand *operand_of(const struct formula *formula, size_t index)
{
    const struct term *term = &formula->expression.terms.items[index];
    return term->operation == OP_OPERAND ? &formula->operands.items[term->left] : NULL;
}

static bool is_text(const struct formula *formula, size_t index)
{
    const struct operand *operand = operand_of(formula, index);
    if (operand && operand->kind == OPERAND_RESOURCE)
        return resource_is_textual(operand->resource);
    return operand && operand->value.text;
}

static int refuse_term(const struct formula *formula, size_t index, const char *fault,
                       struct drover_error *err)
{
    char *term = expression_quote(&formula->expression, index);
    error_set(err, DROVER_ERROR_INVALID, "\"%s\" %s", term, fault);
    free(term);
    return -1;
}

static int check_number(const struct formula *formula, size_t index, struct drover_error *err)
{
    if (is_text(formula, index))
        return refuse_term(formula, index, "is text; compare it with == or =~", err);
    return 0;
}

static int check_term(const struct formula *formula, size_t index, size_t *regexes,
                      struct drover_error *err)
{
    const struct term *term = &formula->expression.terms.items[index];
    if (term->operation == OP_OPERAND)
        return 0;
    if (term->operation < OP_LESS || term->operation > OP_DIFFERS)
        return check_number(formula, term->left, err) < 0 ? -1
                                                          : check_number(formula, term->right, err);
    if (is_text(formula, term->left) != is_text(formula, term->right))
        return refuse_term(formula, index, "compares text with a number", err);
    if (term->operation < OP_MATCHES)
        return 0;
    struct operand *pattern = operand_of(formula, term->right);
    if (!pattern || !pattern->value.text)
        return refuse_term(formula, index, "needs text, and a regular expression in quotes", err);
    if (operand_of(formula, term->left)->kind != OPERAND_RESOURCE)
        return refuse_term(formula, index, "needs the name of a resource on its left", err);
    if (++*regexes > FORMULA_MAX_REGEXES)
        return INVALID(err, "it has more than %d regular expressions", FORMULA_MAX_REGEXES);
    pattern->regex = regex_create(pattern->value.text, err);
    return pattern->regex ? 0 : -1;
}

static int check_types(const struct formula *formula, struct drover_error *err)
{
    size_t count = formula->expression.terms.count;
    size_t regexes = 0;
    for (size_t i = 0; i < count; i++)
        if (check_term(formula, i, &regexes, err) < 0)
            return -1;
    return check_number(formula, count - 1, err);
}

/* The "]" that ends a section, passing over text in quotes; or NULL. */
static const char *section_end(const char *text)
{
    while (text && *(text += strcspn(text, "]'\"")) && *text != ']') {
        text = strchr(text + 1, *text);
        text = text ? text + 1 : NULL;
    }
    return text && *text ? text : NULL;
}

static bool starts_section(const char *text)
{
    size_t length = word_length(text, "");
    return length && text[length] == '[';
}

/* Turns LSF's "select[a] select[b]" into "(a) && (b)", and copies anything else. */
static int unwrap_sections(const char *text, struct buffer *plain, struct drover_error *err)
{
    for (text += strspn(text, BLANKS); starts_section(text); text += strspn(text, BLANKS)) {
        if (!text_starts_with(text, SELECT_SECTION))
            return INVALID(err, "%.*s[] is no selection; ask for resources with -l and -pe",
                           (int)word_length(text, ""), text);
        text += strlen(SELECT_SECTION);
        const char *end = section_end(text);
        if (!end)
            return INVALID(err, "a \"]\" is missing at the end");
        buffer_printf(plain, "%s(%.*s)", plain->size ? " && " : "", (int)(end - text), text);
        text = end + 1;
    }
    buffer_add_text(plain, text);
    return 0;
}

struct formula *formula_create(const struct resources *resources, const char *text,
                               struct drover_error *err)
{
    static const struct grammar grammar = { FORMULA_MAX_LENGTH, .take_operand = take_operand };
    struct formula *formula = xalloc(sizeof *formula);
    struct reader reader = { .formula = formula, .resources = resources };
    struct buffer plain = { 0 };
    if (unwrap_sections(text, &plain, err) < 0 ||
        expression_parse(&formula->expression, buffer_text(&plain), &grammar, &reader, err) < 0 ||
        check_types(formula, err) < 0) {
        formula_destroy(formula);
        formula = NULL;
    }
    buffer_clear(&plain);
    return formula;
}

void formula_destroy(struct formula *formula)
{
    if (!formula)
        return;
    ARRAY_EACH(operand, &formula->operands) {
        free(operand->value.text);
        regex_destroy(operand->regex);
    }
    ARRAY_CLEAR(&formula->operands);
    expression_clear(&formula->expression);
    free(formula);
}

int formula_check(const struct resources *resources, const char *text, struct drover_error *err)
{
    struct formula *formula = formula_create(resources, text, err);
    int status = formula ? 0 : -1;
    formula_destroy(formula);
    return status;
}

int formula_check_request(const struct resources *resources, const char *text,
                          struct drover_error *err)
{
    struct formula *formula = formula_create(resources, text, err);
    int status = formula ? 0 : -1;
    for (size_t i = 0; status == 0 && i < formula->operands.count; i++) {
        const struct resource *resource = formula->operands.items[i].resource;
        if (resource && resource->is_brokered)
            status = INVALID(err,
                             "licence \"%s\" cannot choose hosts; a job waits for it if it asks "
                             "with -l, or bsub's rusage[]",
                             resource->name);
    }
    formula_destroy(formula);
    return status;
}
