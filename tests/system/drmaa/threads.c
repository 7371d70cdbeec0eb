/* Many threads in one session, and a child that inherits it. */
#include <pthread.h>
#include <stdatomic.h>
#include <sys/wait.h>
#include <unistd.h>

#include "support.h"

#define HOLD DRMAA_JS_STATE, DRMAA_SUBMISSION_STATE_HOLD

enum {
    THREADS = 40,
    TASKS = 100
};

static atomic_int tickets;
static atomic_int times_reaped[TASKS + 1];
static pthread_t threads[THREADS];

static void start_threads(void *(*work)(void *), void *argument)
{
    for (int i = 0; i < THREADS; i++)
        CHECK(pthread_create(&threads[i], NULL, work, argument) == 0);
}

static void join_threads(void)
{
    for (int i = 0; i < THREADS; i++)
        CHECK(pthread_join(threads[i], NULL) == 0);
}

static void *submit_and_wait(void *unused)
{
    struct text script = format("exit %d", tickets++);
    SAME(ending_of(run(template_for(script.is, NULL)).is).is, script.is);
    return unused;
}

static void *reap_any(void *unused)
{
    struct text id;
    int code;
    while (!(code = drmaa_wait(DRMAA_JOB_IDS_SESSION_ANY, id.is, sizeof id.is, NULL, PATIENCE, NULL,
                               SAID)))
        times_reaped[strtol(id.is + strcspn(id.is, ".") + 1, NULL, 10)]++;
    GIVES(INVALID_JOB, code);
    return unused;
}

static void *wait_in_vain(void *id)
{
    GIVES(NO_ACTIVE_SESSION, drmaa_wait(id, NULL, 0, NULL, DRMAA_TIMEOUT_WAIT_FOREVER, NULL, SAID));
    return NULL;
}

static void check_fork(void)
{
    struct text id = run(template_for("exit 5", LIST(HOLD)));
    pid_t child = fork();
    if (child == 0) {
        OK(drmaa_control(id.is, DRMAA_CONTROL_RELEASE, SAID));
        SAME(ending_of(id.is).is, "exit 5");
        OK(drmaa_exit(SAID));
        _exit(EXIT_SUCCESS);
    }
    int status = -1;
    CHECK(waitpid(child, &status, 0) == child && status == 0);
    SAME(ending_of(id.is).is, "exit 5");
}

static void check_exit_amid_waits(void)
{
    struct text id = run(template_for("true", LIST(HOLD)));
    start_threads(wait_in_vain, id.is);
    CHECK(state_of(id.is) == DRMAA_PS_USER_ON_HOLD);
    OK(drmaa_exit(SAID));
    join_threads();
    OK(drmaa_init(NULL, SAID));
    OK(drmaa_control(id.is, DRMAA_CONTROL_TERMINATE, SAID));
}

void try_threads(void)
{
    check_fork();
    start_threads(submit_and_wait, NULL);
    join_threads();

    run_bulk(
        template_for("true", LIST(HOLD, DRMAA_OUTPUT_PATH, ":/dev/null", DRMAA_JOIN_FILES, "y")), 1,
        TASKS, 1);
    start_threads(reap_any, NULL);
    OK(drmaa_control(DRMAA_JOB_IDS_SESSION_ALL, DRMAA_CONTROL_RELEASE, SAID));
    join_threads();
    for (int task = 1; task <= TASKS; task++)
        CHECK(times_reaped[task] == 1);
    check_exit_amid_waits();
}
