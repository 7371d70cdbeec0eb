#include "master/admission.h"

static int check_user(const struct cluster *cluster, const struct owner *owner,
                      struct drover_error *err)
{
    const struct config_object *global = cluster->global;
    if ((double)owner->uid < config_get_number(global, "min_uid") ||
        (double)owner->gid < config_get_number(global, "min_gid"))
        return DENIED(err, "the user or group id of %s is below the cluster's min_uid or min_gid",
                      owner->name);
    if (text_equal(config_get(global, "enforce_user"), "true") &&
        !config_find(&cluster->config, &user_kind, owner->name))
        return DENIED(err, "%s is not one of the cluster's users; ask a manager for qconf -auser",
                      owner->name);
    return 0;
}

static int settle_project(const struct cluster *cluster, struct job_record *job,
                          struct drover_error *err)
{
    const struct config_object *user = config_find(&cluster->config, &user_kind, job->owner.name);
    const char *usual = user ? config_get(user, "default_project")
                             : config_get(cluster->global, "auto_user_default_project");
    if (!job->spec.project && !value_is_none(usual))
        job->spec.project = xstrdup(usual);
    if (!job->spec.project && config_get_number(cluster->global, "enforce_project") != 0)
        return INVALID(err, "every job here needs a project; add -P with one from qconf -sprjl");
    return 0;
}

/* `name` is NULL if the job names no object of the kind. */
static int check_lists(const struct cluster *cluster, const struct object_kind *kind,
                       const char *name, const struct job_record *job, struct drover_error *err)
{
    if (!name)
        return 0;
    const struct config_object *object = config_require(&cluster->config, kind, name, err);
    if (!object) {
        err->code = DROVER_ERROR_INVALID;
        return -1;
    }
    struct access access = access_create(object);
    struct texts sets = { 0 };
    membership_sets(&cluster->membership, &job->owner, &sets);
    int status = 0;
    if (!access_admits_user(&access, &sets))
        status =
            kind->is_single
                ? DENIED(err, "the cluster's access lists keep %s out", job->owner.name)
                : DENIED(err, "%s has no access to %s \"%s\"", job->owner.name, kind->noun, name);
    else if (!access_admits_project(&access, job->spec.project))
        status = DENIED(err, "the cluster takes no jobs of project \"%s\"; see qconf -sconf",
                        text_or(job->spec.project, CONFIG_NONE));
    texts_clear(&sets);
    access_clear(&access);
    return status;
}

/* The name to check; NULL if the job had it before and the object has been removed since. */
static const char *unless_removed(const struct cluster *cluster, const struct object_kind *kind,
                                  const char *name, const char *old_name)
{
    bool is_removed =
        name && text_equal(name, old_name) && !config_find(&cluster->config, kind, name);
    return is_removed ? NULL : name;
}

int admission_check(const struct cluster *cluster, struct job_record *job,
                    const struct job_record *old, struct drover_error *err)
{
    if (check_user(cluster, &job->owner, err) < 0 || settle_project(cluster, job, err) < 0)
        return -1;
    const char *project =
        unless_removed(cluster, &project_kind, job->spec.project, old->spec.project);
    const char *class =
        unless_removed(cluster, &job_class_kind, job->spec.job_class, old->spec.job_class);
    if (check_lists(cluster, &project_kind, project, job, err) < 0 ||
        check_lists(cluster, &job_class_kind, class, job, err) < 0 ||
        check_lists(cluster, &global_kind, CONFIG_GLOBAL, job, err) < 0)
        return -1;
    text_replace(&job->department, membership_department(&cluster->membership, &job->owner));
    return 0;
}
