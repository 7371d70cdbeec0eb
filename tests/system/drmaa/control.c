/* States, and acting on jobs. */
#include "support.h"

#define HOLD DRMAA_JS_STATE, DRMAA_SUBMISSION_STATE_HOLD

enum {
    MANY_TASKS = 5000000
};

static void check_one_job(void)
{
    struct text id = run(template_for("sleep 300", LIST(HOLD)));
    CHECK(state_of(id.is) == DRMAA_PS_USER_ON_HOLD);
    GIVES(EXIT_TIMEOUT, drmaa_wait(id.is, NULL, 0, NULL, DRMAA_TIMEOUT_NO_WAIT, NULL, SAID));
    GIVES(EXIT_TIMEOUT, drmaa_synchronize(LIST(id.is), 1, 1, SAID));
    GIVES(SUSPEND_INCONSISTENT_STATE, drmaa_control(id.is, DRMAA_CONTROL_SUSPEND, SAID));
    SHELL(format("qhold -h s %s >/dev/null", id.is).is);
    CHECK(state_of(id.is) == DRMAA_PS_USER_SYSTEM_ON_HOLD);
    OK(drmaa_control(id.is, DRMAA_CONTROL_RELEASE, SAID));
    CHECK(state_of(id.is) == DRMAA_PS_SYSTEM_ON_HOLD);
    SHELL(format("{ qalter -N altered %s && qmod -d all.q && qrls -h s %s; } >/dev/null", id.is,
                 id.is)
              .is);
    CHECK(state_of(id.is) == DRMAA_PS_QUEUED_ACTIVE);
    SHELL("qmod -e all.q >/dev/null");
    await_state(id.is, DRMAA_PS_RUNNING);
    GIVES(RESUME_INCONSISTENT_STATE, drmaa_control(id.is, DRMAA_CONTROL_RESUME, SAID));
    OK(drmaa_control(id.is, DRMAA_CONTROL_SUSPEND, SAID));
    CHECK(state_of(id.is) == DRMAA_PS_USER_SUSPENDED);
    SHELL("qmod -sq all.q >/dev/null");
    CHECK(state_of(id.is) == DRMAA_PS_USER_SYSTEM_SUSPENDED);
    OK(drmaa_control(id.is, DRMAA_CONTROL_RESUME, SAID));
    CHECK(state_of(id.is) == DRMAA_PS_SYSTEM_SUSPENDED);
    SHELL("qmod -usq all.q >/dev/null");
    OK(drmaa_control(id.is, DRMAA_CONTROL_TERMINATE, SAID));
    struct text ending = ending_of(id.is);
    CHECK(strcmp(ending.is, "SIGKILL") == 0 || strcmp(ending.is, "aborted") == 0);
}

/* A job from qsub can be watched and changed, but is no part of the session. */
static void check_whole_session(void)
{
    SHELL("qsub -terse -h -b y true | tr -d '\\n' >stranger");
    struct text stranger = contents("stranger");
    struct text later =
        run(template_for("true", LIST(DRMAA_START_TIME, "2099/12/31 23:59 +01:00")));
    struct text array = run_bulk(template_for("true", LIST(HOLD)), 1, MANY_TASKS, 1);
    CHECK(state_of(later.is) == DRMAA_PS_SYSTEM_ON_HOLD);
    struct text task = format("%s.7", array.is);
    OK(drmaa_control(task.is, DRMAA_CONTROL_RELEASE, SAID));
    SAME(ending_of(task.is).is, "exit 0");
    CHECK(state_of(format("%s.8", array.is).is) == DRMAA_PS_USER_ON_HOLD);

    OK(drmaa_control(DRMAA_JOB_IDS_SESSION_ALL, DRMAA_CONTROL_TERMINATE, SAID));
    SAME(ending_of(later.is).is, "aborted");
    SAME(ending_of(format("%s.%d", array.is, MANY_TASKS).is).is, "aborted");
    OK(drmaa_synchronize(LIST(DRMAA_JOB_IDS_SESSION_ALL), PATIENCE, 1, SAID));
    GIVES(INVALID_JOB, drmaa_wait(DRMAA_JOB_IDS_SESSION_ANY, NULL, 0, NULL, PATIENCE, NULL, SAID));
    OK(drmaa_control(DRMAA_JOB_IDS_SESSION_ALL, DRMAA_CONTROL_TERMINATE, SAID));

    CHECK(state_of(stranger.is) == DRMAA_PS_USER_ON_HOLD);
    GIVES(INVALID_JOB, drmaa_wait(stranger.is, NULL, 0, NULL, PATIENCE, NULL, SAID));
    GIVES(INVALID_JOB, drmaa_synchronize(LIST(stranger.is), PATIENCE, 0, SAID));
    OK(drmaa_control(stranger.is, DRMAA_CONTROL_TERMINATE, SAID));
}

void try_control(void)
{
    check_one_job();
    check_whole_session();
}
