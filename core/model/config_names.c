/* Finding kinds and attributes by name, and the names that objects may have. */
#include <ctype.h>
#include <string.h>

#include "base/caseless.h"
#include "base/spelling.h"
#include "model/config_kinds.h"
#include "model/shares.h"

#define ALLOWED_IN_NAMES "_.-+"

enum {
    LONGEST_NAME = 255
};

const struct object_kind *config_find_kind(const char *name)
{
    for (const struct object_kind *const *kind = config_kinds; *kind; kind++)
        if (*(*kind)->name == *name && strcmp((*kind)->name, name) == 0)
            return *kind;
    return NULL;
}

const struct attribute *kind_find_attribute(const struct object_kind *kind, const char *name,
                                            struct drover_error *err)
{
    for (size_t i = 0; i < kind->attribute_count; i++)
        if (caseless_equal(kind->attributes[i].name, name))
            return &kind->attributes[i];
    if (!err)
        return NULL;
    struct spelling spelling = { .typed = name };
    for (size_t i = 0; i < kind->attribute_count; i++)
        spelling_consider(&spelling, kind->attributes[i].name);
    error_set(err, DROVER_ERROR_INVALID, "a %s has no attribute \"%s\"%s", kind->noun, name,
              spelling_hint(&spelling).text);
    return NULL;
}

int kind_check_name(const struct object_kind *kind, const char *name, struct drover_error *err)
{
    if (kind == &share_node_kind)
        return share_path_check(name, err);
    bool is_group = kind == &host_group_kind;
    if (is_group && *name != '@')
        return INVALID(err, "the name of host group \"%s\" must start with \"@\"", name);
    if (kind->is_single && strcmp(name, CONFIG_GLOBAL) != 0)
        return INVALID(err, "there is only one %s", kind->noun);
    const char *rest = name + is_group;
    bool valid = (isalnum((unsigned char)*rest) || *rest == '_') && strlen(name) <= LONGEST_NAME &&
                 strcasecmp(name, CONFIG_NONE) != 0;
    for (; valid && *rest; rest++)
        valid = isalnum((unsigned char)*rest) || strchr(ALLOWED_IN_NAMES, *rest) ||
                (*rest == '@' && kind == &user_kind);
    if (!valid)
        return INVALID(err,
                       "\"%s\" cannot name a %s; use up to %d letters, digits and "
                       "\"" ALLOWED_IN_NAMES "\", and start with a letter or digit",
                       name, kind->noun, LONGEST_NAME);
    return 0;
}
