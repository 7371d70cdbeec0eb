/*
 * The text of resource quota rules, as in Grid Engine:
 *
 *     [name NAME] [users LIST] [projects LIST] [pes LIST] [queues LIST] [hosts LIST] to LIMITS
 *
 * A set keeps its rules as one value, with QUOTA_RULE_SEPARATOR between them.
 */
#ifndef DROVER_MODEL_QUOTA_RULE_H
#define DROVER_MODEL_QUOTA_RULE_H

#include "base/error.h"
#include "base/text.h"
#include "model/setting.h"

#define QUOTA_RULE_SEPARATOR ";"
#define QUOTA_RULES "limit" /* the attribute */

enum {
    QUOTA_MAX_RULES = 1000,     /* in a set */
    QUOTA_MAX_RULE_SIZE = 16384 /* bytes */
};

/* What a rule can filter by. */
enum scope {
    SCOPE_USERS,
    SCOPE_PROJECTS,
    SCOPE_PES,
    SCOPE_QUEUES,
    SCOPE_HOSTS,
    SCOPE_COUNT
};

extern const char *const scope_words[SCOPE_COUNT];

struct quota_filter {
    struct texts items; /* [!][@]PATTERN; with none, the filter admits everything */
    bool is_each;       /* in braces: whatever it admits has a limit of its own */
};

struct quota_rule {
    char *name; /* or NULL */
    struct quota_filter filters[SCOPE_COUNT];
    struct settings limits;
};

struct quota_rules {
    ARRAY_MEMBERS(struct quota_rule);
};

/* Reads one rule into a zeroed one, which the caller clears even after a failure. */
int quota_rule_parse(struct quota_rule *rule, const char *text, struct drover_error *err);
void quota_rule_clear(struct quota_rule *rule);
/* Says what is wrong with the syntax of one rule, if anything is. */
int quota_rule_check(const char *text, struct drover_error *err);
/* The rule in its one spelling. The caller frees it. */
char *quota_rule_format(const struct quota_rule *rule) NEVER_NULL;

/* The same three for all the rules of a set. NONE stands for none. */
int quota_rules_parse(struct quota_rules *rules, const char *text, struct drover_error *err);
void quota_rules_clear(struct quota_rules *rules);
char *quota_rules_format(const struct quota_rules *rules) NEVER_NULL;

/* Checks the syntax of a set's rules, and respells them. */
int quota_rules_normalise(char **text, struct drover_error *err);
/* Appends each rule of a value that has been respelt. */
void quota_rules_split(const char *text, struct texts *rules);

#endif
