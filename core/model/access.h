/* Who may use what: user sets, projects, and the lists that admit and bar them. */
#ifndef DROVER_MODEL_ACCESS_H
#define DROVER_MODEL_ACCESS_H

#include "base/map.h"
#include "model/config.h"
#include "model/job.h"

/* An object's user_lists, xuser_lists, projects and xprojects. A zeroed one admits all. */
struct access {
    struct texts users;
    struct texts barred_users;
    struct texts projects;
    struct texts barred_projects;
};

/* The user sets of each user and @group. */
struct membership {
    struct map sets; /* of struct member */
};

/* Reads those of the four lists that an object has; a project's acl and xacl count as the first. */
struct access access_create(const struct config_object *object);
void access_clear(struct access *access);

/* Whether it admits a member of these sets, and a job of this project, which may be NULL. */
bool access_admits_user(const struct access *access, const struct texts *user_sets);
bool access_admits_project(const struct access *access, const char *project);

/* It borrows from the configuration. */
struct membership membership_create(const struct config *config);
void membership_clear(struct membership *membership);

/* Appends the names of an owner's sets. The group may be NULL. */
void membership_sets(const struct membership *membership, const struct owner *owner,
                     struct texts *sets);
/* The owner's department, or NULL. */
const char *membership_department(const struct membership *membership, const struct owner *owner);

#endif
