#include "model/access.h"

#include <string.h>

struct member {
    char *name;
    ARRAY_OF(const char *) sets;
    const char *department;
};

struct access access_create(const struct config_object *object)
{
    struct access access = { 0 };
    bool is_project = config_kind_of(object) == &project_kind;
    config_get_names(object, is_project ? "acl" : "user_lists", &access.users);
    config_get_names(object, is_project ? "xacl" : "xuser_lists", &access.barred_users);
    config_get_names(object, "projects", &access.projects);
    config_get_names(object, "xprojects", &access.barred_projects);
    return access;
}

void access_clear(struct access *access)
{
    texts_clear(&access->users);
    texts_clear(&access->barred_users);
    texts_clear(&access->projects);
    texts_clear(&access->barred_projects);
}

static bool overlap(const struct texts *a, const struct texts *b)
{
    ARRAY_EACH(name, a)
        if (texts_contain(b, *name))
            return true;
    return false;
}

bool access_admits_user(const struct access *access, const struct texts *user_sets)
{
    return (access->users.count == 0 || overlap(&access->users, user_sets)) &&
           !overlap(&access->barred_users, user_sets);
}

bool access_admits_project(const struct access *access, const char *project)
{
    if (!project)
        return access->projects.count == 0;
    return (access->projects.count == 0 || texts_contain(&access->projects, project)) &&
           !texts_contain(&access->barred_projects, project);
}

static void enrol(struct membership *membership, const char *name, const struct config_object *set,
                  bool is_department)
{
    struct member *member = map_get_text(&membership->sets, name);
    if (!member) {
        member = xalloc(sizeof *member);
        member->name = xstrdup(name);
        map_put_text(&membership->sets, member->name, member);
    }
    *ARRAY_PUSH(&member->sets) = set->name;
    if (is_department)
        member->department = set->name;
}

struct membership membership_create(const struct config *config)
{
    struct membership membership = { 0 };
    struct config_objects sets = config_all(config, &user_set_kind);
    ARRAY_EACH(set, &sets) {
        bool is_department = strstr(config_get(set, "type"), "DEPT");
        struct texts names = { 0 };
        config_get_names(set, "entries", &names);
        ARRAY_EACH(name, &names)
            enrol(&membership, *name, set, is_department);
        texts_clear(&names);
    }
    return membership;
}

void membership_clear(struct membership *membership)
{
    size_t position = 0;
    for (struct member *member; (member = map_next(&membership->sets, &position)); free(member)) {
        free(member->name);
        ARRAY_CLEAR(&member->sets);
    }
    map_clear(&membership->sets);
}

static const struct member *find_group(const struct membership *membership, const char *group)
{
    if (!group || membership->sets.count == 0)
        return NULL;
    char *key = xformat("@%s", group);
    const struct member *member = map_get_text(&membership->sets, key);
    free(key);
    return member;
}

static void add_sets(const struct member *member, struct texts *sets)
{
    for (size_t i = 0; member && i < member->sets.count; i++)
        if (!texts_contain(sets, member->sets.items[i]))
            texts_add(sets, member->sets.items[i]);
}

void membership_sets(const struct membership *membership, const struct owner *owner,
                     struct texts *sets)
{
    add_sets(map_get_text(&membership->sets, owner->name), sets);
    add_sets(find_group(membership, owner->group), sets);
}

const char *membership_department(const struct membership *membership, const struct owner *owner)
{
    const struct member *member = map_get_text(&membership->sets, owner->name);
    if (!member || !member->department)
        member = find_group(membership, owner->group);
    return member ? member->department : NULL;
}
