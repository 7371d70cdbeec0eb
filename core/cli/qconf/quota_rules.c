#include "cli/qconf/quota_rules.h"

#include <string.h>

#include "model/quota_rule.h"

static int change_limit(struct settings *limits, enum verb verb, const struct setting *given,
                        struct drover_error *err)
{
    const struct setting *found = NULL;
    ARRAY_EACH(limit, limits)
        if (strcasecmp(limit->name, given->name) == 0)
            found = limit;
    if (verb == VERB_DELETE && !found)
        return INVALID(err, "the rule does not limit %s", given->name);
    if (verb == VERB_ADD && found)
        return INVALID(err, "the rule limits %s already; change that with -mattr", given->name);
    if (verb == VERB_DELETE)
        settings_remove(limits, found->name);
    else
        settings_put(limits, found ? found->name : given->name, text_or(given->value, ""));
    return 0;
}

static int change_limits(struct quota_rules *rules, const char *which, enum verb verb,
                         const char *value, struct drover_error *err)
{
    struct quota_rule *rule = NULL;
    for (size_t i = 0; i < rules->count; i++)
        if (text_equal(which, rules->items[i].name) ||
            text_equal(which, label_format("%zu", i + 1).text))
            rule = &rules->items[i];
    if (!rule)
        return INVALID(err, "the set has no rule \"%s\"; give a name, or a number from 1", which);
    if (verb == VERB_REPLACE)
        settings_clear(&rule->limits);
    struct settings given = { 0 };
    value_pairs(value, &given);
    int status = 0;
    for (size_t i = 0; status == 0 && i < given.count; i++)
        status = change_limit(&rule->limits, verb, &given.items[i], err);
    settings_clear(&given);
    return status;
}

static int remove_rule(struct quota_rules *rules, const struct quota_rule *unwanted,
                       struct drover_error *err)
{
    char *wanted = quota_rule_format(unwanted);
    struct quota_rule *found = NULL;
    ARRAY_EACH(rule, rules) {
        char *text = quota_rule_format(rule);
        found = text_equal(text, wanted) ? rule : found;
        free(text);
    }
    int status = found ? 0 : INVALID(err, "the set has no rule \"%s\"", wanted);
    if (found) {
        quota_rule_clear(found);
        ARRAY_REMOVE(rules, found);
    }
    free(wanted);
    return status;
}

static int change_whole(struct quota_rules *rules, enum verb verb, const char *value,
                        struct drover_error *err)
{
    if (verb == VERB_MODIFY && rules->count > 1)
        return INVALID(err, "name one rule as SET/RULE, or replace them all with -rattr");
    if (verb == VERB_MODIFY || verb == VERB_REPLACE)
        quota_rules_clear(rules);
    if (verb != VERB_DELETE)
        return quota_rules_parse(rules, value, err);
    struct quota_rules unwanted = { 0 };
    int status = quota_rules_parse(&unwanted, value, err);
    for (size_t i = 0; status == 0 && i < unwanted.count; i++)
        status = remove_rule(rules, &unwanted.items[i], err);
    quota_rules_clear(&unwanted);
    return status;
}

int qconf_change_quota_rules(struct config_object *set, const char *which, enum verb verb,
                             const char *value, struct drover_error *err)
{
    struct quota_rules rules = { 0 };
    int status = quota_rules_parse(&rules, config_get(set, QUOTA_RULES), err);
    if (status == 0)
        status = which ? change_limits(&rules, which, verb, value, err)
                       : change_whole(&rules, verb, value, err);
    char *text = quota_rules_format(&rules);
    if (status == 0)
        status = config_set(set, QUOTA_RULES, NULL, text, err);
    free(text);
    quota_rules_clear(&rules);
    return status;
}
