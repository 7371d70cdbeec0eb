/* The sources of a job's options, and which of them wins. */
#include "support.h"

#define HOLD DRMAA_JS_STATE, DRMAA_SUBMISSION_STATE_HOLD

/* Submits a job, and gives the lines of qstat -j that match a pattern, with single spaces. */
static struct text details(drmaa_job_template_t *job, const char *pattern)
{
    struct text id = run(job);
    SHELL(format("qstat -j %s | grep -E '%s' | sort | xargs >details", id.is, pattern).is);
    OK(drmaa_control(id.is, DRMAA_CONTROL_TERMINATE, SAID));
    return contents("details");
}

static struct text name_with(const char **attributes)
{
    return details(template_for("true", attributes), "^job_name");
}

static void check_precedence(void)
{
    SHELL("echo '-N default' >.sge_request");
    SHELL("printf '# ours\\r\\n!fixed -N site\\r\\nopen -N site\\r\\n' "
          ">$SGE_ROOT/default/common/qtask");
    SHELL("printf 'fixed -N mine\\nopen -N mine\\n' >$HOME/.qtask");
    SHELL("printf 'jcname short\\noptions -N class\\n' >class && qconf -Ajc class >/dev/null 2>&1");
    SAME(name_with(LIST(HOLD)).is, "job_name: default\n");
    SAME(name_with(LIST(HOLD, DRMAA_JOB_CATEGORY, "fixed")).is, "job_name: site\n");
    SAME(name_with(LIST(HOLD, DRMAA_JOB_CATEGORY, "open")).is, "job_name: mine\n");
    SAME(name_with(LIST(HOLD, DRMAA_JOB_CATEGORY, "short")).is, "job_name: class\n");
    SAME(name_with(
             LIST(HOLD, DRMAA_JOB_CATEGORY, "fixed", DRMAA_NATIVE_SPECIFICATION, " -N 'native'"))
             .is,
         "job_name: native\n");
    SAME(name_with(LIST(DRMAA_JOB_NAME, "own", DRMAA_NATIVE_SPECIFICATION, "-h -N native")).is,
         "job_name: own\n");
    SHELL("echo '-w n' >.sge_request");
    SAME(name_with(LIST(DRMAA_NATIVE_SPECIFICATION, "-pe smp 100000")).is, "job_name: sh\n");
    SHELL("rm .sge_request");
}

static void check_mail(void)
{
    const char *native = "-m e -M nobody";
    drmaa_job_template_t *job =
        template_for("true", LIST(HOLD, DRMAA_NATIVE_SPECIFICATION, native));
    OK(drmaa_set_vector_attribute(job, DRMAA_V_EMAIL, LIST("ann@example.org", "bob"), SAID));
    SAME(details(job, "^mail").is, "mail_list: ann@example.org,bob mail_options: e\n");
    job = template_for("true",
                       LIST(HOLD, DRMAA_NATIVE_SPECIFICATION, native, DRMAA_BLOCK_EMAIL, "1"));
    SAME(details(job, "^mail_options: *e").is, "\n");
}

static void check_scripts(void)
{
    SHELL("mkdir scripts && printf '#$ -N inner -o lost -v A=a\\necho $JOB_NAME $A $B $2\\n' "
          ">scripts/job.sh");
    drmaa_job_template_t *job =
        template_for("word", LIST(DRMAA_REMOTE_COMMAND, "job.sh", DRMAA_NATIVE_SPECIFICATION,
                                  "-b n -v B=\"b,c\"", DRMAA_OUTPUT_PATH, ":found"));
    OK(drmaa_set_attribute(job, DRMAA_WD, format("%s/scripts", getenv("PWD")).is, SAID));
    SAME(ending_of(run(job).is).is, "exit 0");
    SAME(contents("scripts/found").is, "inner a b,c word\n");
    job = template_for(
        "; exit 4", LIST(DRMAA_REMOTE_COMMAND, "true", DRMAA_NATIVE_SPECIFICATION, "-shell yes"));
    SAME(ending_of(run(job).is).is, "exit 4");
}

static void check_home(void)
{
    drmaa_job_template_t *job = template_for(
        "[ \"$PWD\" = \"$HOME\" ]",
        LIST(DRMAA_WD, DRMAA_PLACEHOLDER_HD, DRMAA_OUTPUT_PATH, ":/dev/null", DRMAA_JOIN_FILES, "y",
             DRMAA_INPUT_PATH, (":" DRMAA_PLACEHOLDER_HD "/../../../../../../dev/null")));
    SAME(ending_of(run(job).is).is, "exit 0");
}

void try_options(void)
{
    check_precedence();
    check_mail();
    check_scripts();
    check_home();
}
