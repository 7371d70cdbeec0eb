#include "web/privileges.h"

#include <grp.h>
#include <pwd.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <unistd.h>

#include "base/text.h"

#define USUAL_USER "nobody"

enum {
    NICENESS = 5
};

static int become(const char *name, struct drover_error *err)
{
    const struct passwd *user = getpwnam(name);
    if (!user)
        return NOT_FOUND(err, "there is no user \"%s\"; name another with --user", name);
    uid_t uid = user->pw_uid;
    gid_t gid = user->pw_gid;
    if (uid == 0)
        return INVALID(err, "it does not serve as root; name another user with --user");
    if (uid == geteuid())
        return 0;
    if (geteuid() != 0)
        return DENIED(err, "only root can become %s; leave out --user", name);
    if (initgroups(name, gid) < 0 || setresgid(gid, gid, gid) < 0 || setresuid(uid, uid, uid) < 0)
        return FAIL(err, "cannot become %s: %m", name);
    return 0;
}

int privileges_drop(const char *user, struct drover_error *err)
{
    if ((user || geteuid() == 0) && become(text_or(user, USUAL_USER), err) < 0)
        return -1;
    if (prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) < 0)
        return FAIL(err, "cannot renounce new privileges: %m");
    /* It fails only if the process is nicer already. */
    setpriority(PRIO_PROCESS, 0, NICENESS);
    return 0;
}
