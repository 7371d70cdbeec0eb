#include "model/quota_rule.h"

#include <ctype.h>
#include <string.h>

#include "base/spelling.h"
#include "model/config_value.h"
#include "model/pattern.h"

#define BLANKS " \t"
#define WORD_NAME "name"
#define WORD_TO "to"
#define LACKS_LIMITS "it does not end with \"to\" and limits, as \"users {*} to slots=10\" does"
#define IN_NAMES "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-."

const char *const scope_words[SCOPE_COUNT] = { "users", "projects", "pes", "queues", "hosts" };

/* Drops the blanks that people put inside a list, so that each list is one word. */
static char *close_up(const char *text)
{
    struct buffer closed = { 0 };
    for (text += strspn(text, BLANKS); *text;) {
        size_t blanks = strspn(text, BLANKS);
        if (blanks == 0)
            buffer_add_char(&closed, *text++);
        else if (!strchr(",={!", text[-1]) && !strchr(",=}", text[blanks]))
            buffer_add_char(&closed, ' ');
        text += blanks;
    }
    return buffer_take_text(&closed);
}

static int check_item(enum scope scope, const char *item, struct drover_error *err)
{
    const char *name = item + (*item == '!');
    if (strpbrk(name, "{}"))
        return INVALID(err, "braces go round the whole list, as in {a,b}");
    if (*name == '@' && scope != SCOPE_USERS && scope != SCOPE_HOSTS)
        return INVALID(err, "\"%s\": only users and hosts have groups", item);
    if (scope == SCOPE_QUEUES && strchr(name, '@'))
        return INVALID(err, "\"%s\": name the host with \"hosts\"", item);
    return pattern_check(name + (*name == '@'), err);
}

static int parse_filter(struct quota_filter *filter, enum scope scope, char *list,
                        struct drover_error *err)
{
    if (filter->items.count)
        return INVALID(err, "it is given twice; join the lists with a comma");
    char *last = list + strlen(list) - 1;
    filter->is_each = *list == '{' && *last == '}';
    if (filter->is_each)
        *last = '\0';
    texts_split(&filter->items, list + filter->is_each, ",");
    ARRAY_EACH(item, &filter->items)
        if (check_item(scope, *item, err) < 0)
            return -1;
    return filter->items.count ? 0 : INVALID(err, "the list is empty; * stands for all");
}

static int parse_name(struct quota_rule *rule, const char *name, struct drover_error *err)
{
    if (rule->name)
        return INVALID(err, "the rule has two names");
    if (!isalpha((unsigned char)*name) || name[strspn(name, IN_NAMES)])
        return INVALID(err, "\"%s\" cannot name a rule; use a letter, then letters, digits and _-.",
                       name);
    rule->name = xstrdup(name);
    return 0;
}

/* `value` is NULL at the end of the rule. */
static int parse_clause(struct quota_rule *rule, const char *word, char *value,
                        struct drover_error *err)
{
    if (value && strcasecmp(word, WORD_NAME) == 0)
        return parse_name(rule, value, err);
    struct spelling spelling = { .typed = word };
    for (enum scope scope = 0; scope < SCOPE_COUNT; scope++) {
        if (value && strcasecmp(word, scope_words[scope]) == 0)
            return parse_filter(&rule->filters[scope], scope, value, err) < 0
                       ? FAIL_IN(err, "%s", scope_words[scope])
                       : 0;
        spelling_consider(&spelling, scope_words[scope]);
    }
    if (!value)
        return INVALID(err, LACKS_LIMITS);
    return INVALID(err, "\"%s\" is not name, users, projects, pes, queues, hosts or to%s", word,
                   spelling_hint(&spelling).text);
}

static int parse_limits(struct quota_rule *rule, const char *list, struct drover_error *err)
{
    value_pairs(list, &rule->limits);
    ARRAY_EACH(limit, &rule->limits)
        if (!*limit->name || !limit->value || !*limit->value)
            return INVALID(err, "the limit \"%s\" is not RESOURCE=VALUE", limit->name);
    return rule->limits.count ? 0 : INVALID(err, LACKS_LIMITS);
}

int quota_rule_parse(struct quota_rule *rule, const char *text, struct drover_error *err)
{
    if (strlen(text) > QUOTA_MAX_RULE_SIZE)
        return INVALID(err, "it is longer than %d bytes; use a user set or a host group",
                       QUOTA_MAX_RULE_SIZE);
    if (strstr(text, QUOTA_RULE_SEPARATOR))
        return INVALID(err, "a rule cannot hold \"" QUOTA_RULE_SEPARATOR "\"; give each by itself");
    char *closed = close_up(text);
    char *rest = closed;
    int status = 0;
    for (char *word; status == 0 && (word = strsep(&rest, " ")) && strcasecmp(word, WORD_TO) != 0;)
        status = parse_clause(rule, word, strsep(&rest, " "), err);
    if (status == 0)
        status = parse_limits(rule, text_or(rest, ""), err);
    free(closed);
    return status;
}

void quota_rule_clear(struct quota_rule *rule)
{
    text_replace(&rule->name, NULL);
    for (enum scope scope = 0; scope < SCOPE_COUNT; scope++)
        texts_clear(&rule->filters[scope].items);
    settings_clear(&rule->limits);
}

int quota_rule_check(const char *text, struct drover_error *err)
{
    struct quota_rule rule = { 0 };
    int status = quota_rule_parse(&rule, text, err);
    quota_rule_clear(&rule);
    return status;
}

char *quota_rule_format(const struct quota_rule *rule)
{
    struct buffer text = { 0 };
    if (rule->name)
        buffer_printf(&text, WORD_NAME " %s ", rule->name);
    for (enum scope scope = 0; scope < SCOPE_COUNT; scope++) {
        const struct quota_filter *filter = &rule->filters[scope];
        char *list = texts_join(&filter->items, ",");
        if (filter->items.count)
            buffer_printf(&text, filter->is_each ? "%s {%s} " : "%s %s ", scope_words[scope], list);
        free(list);
    }
    buffer_add_text(&text, WORD_TO);
    ARRAY_EACH(limit, &rule->limits)
        buffer_printf(&text, "%c%s=%s", limit == rule->limits.items ? ' ' : ',', limit->name,
                      limit->value);
    return buffer_take_text(&text);
}

static int add_rule(struct quota_rules *rules, const char *text, struct drover_error *err)
{
    if (rules->count == QUOTA_MAX_RULES)
        return INVALID(err, "a set has at most %d rules; one in braces can stand for many",
                       QUOTA_MAX_RULES);
    struct quota_rule *rule = ARRAY_PUSH(rules);
    if (quota_rule_parse(rule, text, err) < 0)
        return FAIL_IN(err, "rule %zu", rules->count);
    for (const struct quota_rule *other = rules->items; rule->name && other < rule; other++)
        if (text_equal(other->name, rule->name))
            return INVALID(err, "two rules are named \"%s\"", rule->name);
    return 0;
}

void quota_rules_split(const char *text, struct texts *rules)
{
    struct texts pieces = { 0 };
    texts_split(&pieces, value_is_none(text) ? "" : text, QUOTA_RULE_SEPARATOR);
    ARRAY_EACH(piece, &pieces) {
        const char *rule = *piece + strspn(*piece, BLANKS);
        if (*rule)
            texts_add(rules, rule);
    }
    texts_clear(&pieces);
}

int quota_rules_parse(struct quota_rules *rules, const char *text, struct drover_error *err)
{
    struct texts pieces = { 0 };
    quota_rules_split(text, &pieces);
    int status = 0;
    for (size_t i = 0; status == 0 && i < pieces.count; i++)
        status = add_rule(rules, pieces.items[i], err);
    texts_clear(&pieces);
    return status;
}

void quota_rules_clear(struct quota_rules *rules)
{
    ARRAY_EACH(rule, rules)
        quota_rule_clear(rule);
    ARRAY_CLEAR(rules);
}

char *quota_rules_format(const struct quota_rules *rules)
{
    struct texts pieces = { 0 };
    ARRAY_EACH(rule, rules)
        texts_adopt(&pieces, quota_rule_format(rule));
    char *text =
        pieces.count ? texts_join(&pieces, QUOTA_RULE_SEPARATOR " ") : xformat(CONFIG_NONE);
    texts_clear(&pieces);
    return text;
}

int quota_rules_normalise(char **text, struct drover_error *err)
{
    struct quota_rules rules = { 0 };
    int status = quota_rules_parse(&rules, *text, err);
    if (status == 0) {
        free(*text);
        *text = quota_rules_format(&rules);
    }
    quota_rules_clear(&rules);
    return status;
}
