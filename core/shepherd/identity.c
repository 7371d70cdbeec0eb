#include "shepherd/identity.h"

#include <grp.h>
#include <limits.h>
#include <pwd.h>
#include <signal.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/log.h"

int identity_find(const char *name, struct login *login, struct drover_error *err)
{
    const struct passwd *found = getpwnam(name);
    if (!found)
        return FAIL(err, "user \"%s\" is not known on this host", name);
    if (geteuid() != 0 && found->pw_uid != geteuid())
        return FAIL(err, "a personal cluster cannot become \"%s\"; leave out \"%s@\"", name, name);
    *login = (struct login){ .name = xstrdup(found->pw_name),
                             .uid = found->pw_uid,
                             .gid = found->pw_gid,
                             .home = xstrdup(found->pw_dir),
                             .shell = xstrdup(found->pw_shell) };
    int count = NGROUPS_MAX;
    gid_t *groups = xalloc((size_t)count * sizeof *groups);
    if (getgrouplist(name, (gid_t)login->gid, groups, &count) >= 0)
        for (int i = 0; i < count; i++)
            *ARRAY_PUSH(&login->groups) = groups[i];
    free(groups);
    return 0;
}

int identity_assume(const struct login *login, struct drover_error *err)
{
    if (geteuid() != 0)
        return 0;
    gid_t *groups = xalloc(login->groups.count * sizeof *groups);
    for (size_t i = 0; i < login->groups.count; i++)
        groups[i] = (gid_t)login->groups.items[i];
    int status = 0;
    if (setgroups(login->groups.count, groups) < 0 || setgid((gid_t)login->gid) < 0 ||
        setuid((uid_t)login->uid) < 0)
        status = FAIL(err, "cannot become user %s: %m", text_or(login->name, "of the job"));
    free(groups);
    return status;
}

int identity_give(const struct login *login, int fd)
{
    return geteuid() == 0 ? fchown(fd, (uid_t)login->uid, (gid_t)login->gid) : 0;
}

void identity_run_as(const struct login *login, void (*action)(const void *context),
                     const void *context)
{
    pid_t child = fork();
    if (child < 0) {
        log_warning("cannot fork to tidy up after a job: %m");
        return;
    }
    if (child == 0) {
        struct drover_error err;
        if (identity_assume(login, &err) == 0)
            action(context);
        _exit(EXIT_SUCCESS);
    }
    /* The user can signal the child, and must not be able to hold the slot by stopping it. */
    int status;
    while (waitpid(child, &status, WUNTRACED) == child && WIFSTOPPED(status))
        kill(child, SIGKILL);
}
