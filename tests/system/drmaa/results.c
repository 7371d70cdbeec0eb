/* What jobs are given, and what is told of their ends. */
#include "support.h"

static double usage_of(const char *id, const char *name)
{
    drmaa_attr_values_t *usage;
    struct text item;
    double amount = -1;
    OK(drmaa_wait(id, NULL, 0, NULL, DRMAA_TIMEOUT_WAIT_FOREVER, &usage, SAID));
    while (drmaa_get_next_attr_value(usage, item.is, sizeof item.is) == DRMAA_ERRNO_SUCCESS)
        if (strstr(item.is, format("%s=", name).is) == item.is)
            amount = strtod(item.is + strlen(name) + 1, NULL);
    drmaa_release_attr_values(usage);
    return amount;
}

static void check_one_job(void)
{
    SHELL("echo input >in");
    drmaa_job_template_t *job = template_for(
        "", LIST(DRMAA_JOB_NAME, "single", DRMAA_INPUT_PATH, (":" DRMAA_PLACEHOLDER_WD "/in"),
                 DRMAA_OUTPUT_PATH, "elsewhere:17:28,a.out", DRMAA_ERROR_PATH, "single.err"));
    const char *script = "cat; printf '[%s]' \"$@\" \"$ODD\" $JOB_NAME; echo error >&2";
    OK(drmaa_set_vector_attribute(job, DRMAA_V_ARGV, LIST("-c", script, "sh", "a  b", "", "$HOME"),
                                  SAID));
    OK(drmaa_set_vector_attribute(job, DRMAA_V_ENV, LIST("ODD=x=1,'y\",\nz"), SAID));
    struct text id = run(job);
    CHECK(usage_of(id.is, "ru_maxrss") > 0);
    SAME(contents("17:28,a.out").is, "input\n[a  b][][$HOME][x=1,'y\",\nz][single]");
    SAME(contents("single.err").is, "error\n");
    GIVES(INVALID_JOB, drmaa_wait(id.is, NULL, 0, NULL, PATIENCE, NULL, SAID));
    GIVES(INVALID_JOB, drmaa_job_ps(id.is, &(int){ 0 }, SAID));
}

static void check_array(void)
{
    SHELL("mkdir task.2 task.5 task.8");
    drmaa_job_template_t *job = template_for(
        "echo $SGE_TASK_ID; exit $SGE_TASK_ID",
        LIST(DRMAA_OUTPUT_PATH, (":" DRMAA_PLACEHOLDER_INCR "0.out"), DRMAA_JOIN_FILES, "y"));
    struct text here;
    OK(drmaa_get_attribute(job, DRMAA_WD, here.is, sizeof here.is, SAID));
    OK(drmaa_set_attribute(job, DRMAA_WD, format("%s/task.%s", here.is, DRMAA_PLACEHOLDER_INCR).is,
                           SAID));
    struct text array = run_bulk(job, 2, 9, 3);
    OK(drmaa_synchronize(LIST(DRMAA_JOB_IDS_SESSION_ALL), PATIENCE, 0, SAID));
    SAME(contents("task.5/50.out").is, "5\n");
    SAME(ending_of(format("%s.8", array.is).is).is, "exit 8");
    OK(drmaa_synchronize(LIST(format("%s.2", array.is).is), DRMAA_TIMEOUT_NO_WAIT, 1, SAID));
    struct text last;
    OK(drmaa_wait(DRMAA_JOB_IDS_SESSION_ANY, last.is, sizeof last.is, NULL, 0, NULL, SAID));
    SAME(last.is, format("%s.5", array.is).is);
    GIVES(INVALID_JOB, drmaa_wait(DRMAA_JOB_IDS_SESSION_ANY, NULL, 0, NULL, PATIENCE, NULL, SAID));
}

static void check_endings(void)
{
    static const struct {
        const char *script;
        const char *attribute[3];
        int state;
        const char *ending;
    } rows[] = {
        { "exit 3", { NULL }, DRMAA_PS_DONE, "exit 3" },
        { "exit 100", { NULL }, DRMAA_PS_DONE, "exit 100" },
        { "kill -USR1 $$", { NULL }, DRMAA_PS_DONE, "SIGUSR1" },
        { "sleep 300", { DRMAA_WCT_HLIMIT, "0:1" }, DRMAA_PS_DONE, "SIGKILL" },
        { "true", { DRMAA_WD, "/absent" }, DRMAA_PS_FAILED, "aborted" },
        { "true", { DRMAA_INPUT_PATH, ":absent" }, DRMAA_PS_FAILED, "aborted" },
        { "true", { DRMAA_REMOTE_COMMAND, "/absent" }, DRMAA_PS_FAILED, "aborted" },
    };
    for (size_t i = 0; i < sizeof rows / sizeof *rows; i++) {
        struct text id = run(template_for(rows[i].script, (const char **)rows[i].attribute));
        await_state(id.is, rows[i].state);
        SAME(ending_of(id.is).is, rows[i].ending);
    }
    SHELL("test -z \"$(qstat)\"");
}

void try_results(void)
{
    check_one_job();
    check_array();
    check_endings();
}
