#include "cli/lsf/requirements.h"

#include <ctype.h>
#include <math.h>
#include <string.h>
#include <strings.h>

#include "cli/lsf/rusage.h"
#include "model/formula.h"

#define BLANKS " \t\r\n"
#define LETTERS "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ"
#define NUMERALS "0123456789."

typedef int section_read(struct requirements *requirements, const struct lsf_site *site,
                         const char *text, struct drover_error *err);

int lsf_parse_size(const char *text, int64_t unit, double *bytes, struct drover_error *err)
{
    size_t length = strspn(text, NUMERALS);
    const char *suffix = text + length + strspn(text + length, " ");
    char *number = xmemdup(text, length);
    int64_t factor = *suffix ? binary_unit(suffix) : unit;
    int status = parse_real(number, bytes, err);
    free(number);
    if (status < 0 || !factor)
        return INVALID(err, "\"%s\" is not a size; write one such as 4000 or 4GB", text);
    *bytes *= (double)factor;
    return 0;
}

const struct resource *lsf_find_resource(const struct lsf_site *site, const char *name)
{
    struct drover_error ignored;
    char *test = xformat("defined(%s)", name);
    struct formula *formula = formula_create(&site->catalog.resources, test, &ignored);
    const struct resource *resource =
        formula && formula->operands.count == 1 ? formula->operands.items[0].resource : NULL;
    formula_destroy(formula);
    free(test);
    return resource;
}

/* A number that is compared with memory counts in the site's unit, and in a formula in MiB. */
static void add_token(const struct lsf_site *site, const char *token, bool *follows_memory,
                      struct buffer *formula)
{
    double bytes;
    struct drover_error ignored;
    bool is_size =
        *follows_memory && lsf_parse_size(token, site->params.usage_unit, &bytes, &ignored) == 0;
    if (is_size)
        buffer_printf(formula, bytes == floor(bytes / MIB) * MIB ? "%.0f" : "%f", bytes / MIB);
    else
        buffer_add_text(formula, token);
    const struct resource *resource =
        isalpha((unsigned char)*token) ? lsf_find_resource(site, token) : NULL;
    *follows_memory = resource && resource->type == RESOURCE_MEMORY;
}

/* The length of the quoted text that starts here, with its quotes; or 0. */
static size_t quoted_length(const char *text)
{
    const char *close = *text == '\'' || *text == '"' ? strchr(text + 1, *text) : NULL;
    return close ? (size_t)(close - text + 1) : 0;
}

static int read_select(struct requirements *requirements, const struct lsf_site *site,
                       const char *text, struct drover_error *err)
{
    struct buffer formula = { 0 };
    bool follows_memory = false;
    for (const char *next = text + strspn(text, BLANKS); *next;) {
        size_t length = quoted_length(next) + strspn(next, LETTERS NUMERALS "_");
        if (length == 0) {
            follows_memory = follows_memory && strchr(BLANKS "<>=!", *next);
            buffer_add_char(&formula, *next++);
            continue;
        }
        char *token = xmemdup(next, length);
        add_token(site, token, &follows_memory, &formula);
        free(token);
        next += length;
    }
    while (formula.size && strchr(BLANKS, formula.data[formula.size - 1]))
        formula.data[--formula.size] = '\0';
    int status =
        formula.size ? formula_check_request(&site->catalog.resources, formula.data, err) : 0;
    if (formula.size && !texts_contain(&requirements->select, formula.data))
        texts_add(&requirements->select, formula.data);
    buffer_clear(&formula);
    return status;
}

static int add_key(struct requirements *requirements, const struct lsf_site *site, const char *key,
                   struct drover_error *err)
{
    key += *key == '!'; /* it asks to sort for each job, which is always done */
    bool is_reversed = *key == '-';
    const struct resource *resource = lsf_find_resource(site, key + is_reversed);
    if (!resource)
        return resources_refuse_unknown(&site->catalog.resources, key + is_reversed, err);
    if (resource_is_textual(resource))
        return INVALID(err, "hosts cannot be ordered by \"%s\", which is text", resource->name);
    bool more_is_better =
        resource->relation != RELATION_AT_LEAST && resource->relation != RELATION_ABOVE;
    texts_adopt(&requirements->order,
                xformat("%s%s", more_is_better != is_reversed ? "-" : "", resource->name));
    return 0;
}

static int read_order(struct requirements *requirements, const struct lsf_site *site,
                      const char *text, struct drover_error *err)
{
    struct texts keys = { 0 };
    texts_split(&keys, text, ":" BLANKS);
    texts_clear(&requirements->order);
    int status = 0;
    for (size_t i = 0; status == 0 && i < keys.count; i++)
        status = add_key(requirements, site, keys.items[i], err);
    texts_clear(&keys);
    return status;
}

int requirements_split(const char *text, struct settings *pairs, struct drover_error *err)
{
    struct texts words = { 0 };
    texts_split(&words, text, BLANKS);
    char *packed = texts_join(&words, "");
    texts_clear(&words);
    texts_split(&words, packed, ":,");
    free(packed);
    int status = 0;
    ARRAY_EACH(word, &words) {
        char *equals = strchr(*word, '=');
        if (!equals || strchr(equals + 1, '=')) {
            status = INVALID(err, "\"%s\" is not NAME=VALUE; put \":\" between two", *word);
            break;
        }
        *equals = '\0';
        settings_put(pairs, *word, equals + 1);
    }
    texts_clear(&words);
    return status;
}

static int take_span(struct requirements *requirements, const struct setting *pair,
                     struct drover_error *err)
{
    bool is_hosts = strcasecmp(pair->name, "hosts") == 0;
    requirements->on_one_host = is_hosts && text_equal(pair->value, "1");
    requirements->slots_per_host = 0;
    if (requirements->on_one_host || (is_hosts && text_equal(pair->value, "-1")))
        return 0;
    if (strcasecmp(pair->name, "ptile") == 0)
        return parse_integer(pair->value, 1, SLOTS_MAX, &requirements->slots_per_host, err);
    return INVALID(err, "Drover cannot honour \"%s=%s\"; use hosts=1 or ptile=N", pair->name,
                   pair->value);
}

static int read_span(struct requirements *requirements, const struct lsf_site *site,
                     const char *text, struct drover_error *err)
{
    (void)site;
    struct settings pairs = { 0 };
    int status = requirements_split(text, &pairs, err);
    for (size_t i = 0; status == 0 && i < pairs.count; i++)
        status = take_span(requirements, &pairs.items[i], err);
    settings_clear(&pairs);
    return status;
}

static int read_affinity(struct requirements *requirements, const struct lsf_site *site,
                         const char *text, struct drover_error *err)
{
    (void)site;
    const char *count = text_starts_with(text, "core(") ? text + strlen("core(") : "";
    char *number = xmemdup(count, strcspn(count, ")"));
    bool is_valid = text_equal(count + strlen(number), ")") &&
                    parse_integer(number, 1, SLOTS_MAX, &requirements->cores_per_task, err) == 0;
    free(number);
    return is_valid ? 0 : INVALID(err, "Drover honours only core(N); for more, use qsub -binding");
}

static int read_section(struct requirements *requirements, const struct lsf_site *site,
                        const char *name, const char *text, struct drover_error *err)
{
    static const struct {
        const char *name;
        section_read *read;
    } sections[] = { { "select", read_select },
                     { "order", read_order },
                     { "rusage", rusage_add },
                     { "span", read_span },
                     { "affinity", read_affinity } };
    for (size_t i = 0; i < LENGTH_OF(sections); i++)
        if (strcasecmp(name, sections[i].name) == 0)
            return sections[i].read(requirements, site, text, err) < 0
                       ? FAIL_IN(err, "%s[%.200s]", name, text)
                       : 0;
    return INVALID(err,
                   "Drover cannot honour the section %s[]; it has select, order, rusage, span "
                   "and affinity",
                   name);
}

/* The length of the name of a section that starts here, or 0. */
static size_t section_name_length(const char *text)
{
    size_t length = strspn(text, LETTERS);
    return text[length + strspn(text + length, BLANKS)] == '[' ? length : 0;
}

/* Where the next section starts, or the end. A pattern such as "hname==gpu[12]" starts none. */
static const char *find_section(const char *text)
{
    const char *next = text;
    for (; *next; next += quoted_length(next) ? quoted_length(next) : 1)
        if ((next == text || strchr(BLANKS, next[-1])) && section_name_length(next))
            break;
    return next;
}

/* The bracket that closes the one at `open`, or NULL. */
static const char *find_close(const char *open)
{
    size_t depth = 0;
    for (const char *next = open; *next; next += quoted_length(next) ? quoted_length(next) : 1) {
        depth += *next == '[';
        if (*next == ']' && --depth == 0)
            return next;
    }
    return NULL;
}

/* Reads the section, or the bare selection, at `*next`, and moves that past it. */
static int take_section(struct requirements *requirements, const struct lsf_site *site,
                        const char **next, struct drover_error *err)
{
    size_t length = section_name_length(*next);
    const char *start = length ? strchr(*next, '[') + 1 : *next;
    const char *end = length ? find_close(start - 1) : find_section(start);
    if (!end)
        return INVALID(err,
                       "the bracket after \"%.*s\" is not closed; quote a string that has "
                       "spaces",
                       (int)length, *next);
    char *name = length ? xmemdup(*next, length) : xformat("select");
    char *text = xmemdup(start, (size_t)(end - start));
    int status = read_section(requirements, site, name, text, err);
    free(name);
    free(text);
    *next = end + (length > 0);
    return status;
}

int requirements_add(struct requirements *requirements, const struct lsf_site *site,
                     const char *text, struct drover_error *err)
{
    if (strlen(text) > FORMULA_MAX_LENGTH)
        return INVALID(err, "a string may have at most %d characters", FORMULA_MAX_LENGTH);
    if (strchr(text, '{') && !strchr(text, '\''))
        return INVALID(err, "Drover cannot honour compound requirements in {}; give one for all "
                            "the slots");
    for (const char *next = text; *(next += strspn(next, BLANKS));)
        if (take_section(requirements, site, &next, err) < 0)
            return -1;
    return 0;
}

void requirements_clear(struct requirements *requirements)
{
    texts_clear(&requirements->select);
    texts_clear(&requirements->order);
    ARRAY_CLEAR(&requirements->reserves);
    settings_clear(&requirements->licenses);
}
