/* A session outlives the master, and its own process. */
#include <pthread.h>

#include "support.h"

#define KILL_MASTER                                              \
    "pid=$(cat $DROVER_ROOT/run/master.pid) && kill -9 $pid && " \
    "while grep -qs '^State:.[^Z]' /proc/$pid/status; do sleep 0.05; done"
#define AWAIT(file) "until [ -e " file " ]; do sleep 0.05; done"
#define GATE ": >began; while [ -e gate.sh ] && [ ! -e go ]; do sleep 0.05; done; : >ended; exit 6"

static void *wait_for_gate(void *id)
{
    SAME(ending_of(id).is, "exit 6");
    return NULL;
}

static void check_crash(void)
{
    struct text id = run(template_for(GATE, NULL));
    pthread_t waiter;
    CHECK(pthread_create(&waiter, NULL, wait_for_gate, id.is) == 0);
    SHELL(AWAIT("began") " && " KILL_MASTER " && : >go && " AWAIT("ended"));
    GIVES(EXIT_TIMEOUT, drmaa_synchronize(LIST(id.is), DRMAA_TIMEOUT_NO_WAIT, 0, SAID));
    SHELL("drover start master");
    CHECK(pthread_join(waiter, NULL) == 0);
    SAME(ending_of(run(template_for("exit 2", NULL)).is).is, "exit 2");
}

static void check_reconnection(void)
{
    struct text contact;
    struct text id = run(template_for("exit 7", LIST(DRMAA_NATIVE_SPECIFICATION, "-h")));
    OK(drmaa_get_contact(contact.is, sizeof contact.is, SAID));
    OK(drmaa_exit(SAID));
    SHELL(format("{ qresub %s && qrls %s && qsub -sync y -hold_jid %s -cwd ok.sh; } >/dev/null",
                 id.is, id.is, id.is)
              .is);

    SHELL("drover stop master");
    setenv("DROVER_WAIT", "0", 1);
    REFUSED(DRM_COMMUNICATION_FAILURE, "qmaster", drmaa_init(contact.is, SAID));
    unsetenv("DROVER_WAIT");
    SHELL("drover start master");

    OK(drmaa_init(format("%s\r\n", contact.is).is, SAID));
    int status;
    OK(drmaa_wait(id.is, NULL, 0, &status, DRMAA_TIMEOUT_NO_WAIT, NULL, SAID));
    SAME(describe(status).is, "exit 7");
    /* What the first process reaped is here again; the copy and the job from qsub are not. */
    int others = 0;
    while (!(status = drmaa_wait(DRMAA_JOB_IDS_SESSION_ANY, NULL, 0, NULL, 0, NULL, SAID)))
        others++;
    GIVES(INVALID_JOB, status);
    CHECK(others == 2);
}

void try_restarts(void)
{
    check_crash();
    check_reconnection();
}
