#include "drmaa/translation.h"

#include <inttypes.h>
#include <pwd.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/paths.h"
#include "drmaa/category.h"
#include "drmaa/template.h"
#include "drmaa/times.h"
#include "libdrover/compose.h"

/* A program with its arguments as they are, and refused if it could never run. */
#define PRESETS "-b y -shell n -w e"
#define PASSWORD_ENTRY_SIZE (64 * KIB)

struct translation {
    const drmaa_job_template_t *job_template;
    struct task_range tasks;
};

/* What follows a prefix and any slashes after it; NULL if the path does not start so. */
static const char *after_prefix(const char *path, const char *prefix)
{
    if (!text_starts_with(path, prefix))
        return NULL;
    path += strlen(prefix);
    return path + strspn(path, "/");
}

/* The job's home, which $HOME need not be. The caller frees it. */
static char *own_home(void)
{
    char *space = xalloc(PASSWORD_ENTRY_SIZE);
    struct passwd entry;
    struct passwd *found = NULL;
    getpwuid_r(geteuid(), &entry, space, PASSWORD_ENTRY_SIZE, &found);
    char *home = xstrdup(found ? found->pw_dir : text_or(getenv("HOME"), "/"));
    free(space);
    return home;
}

static int check_placeholders(const struct translation *translation, const char *name,
                              const char *rest, struct drover_error *err)
{
    if (strstr(rest, DRMAA_PLACEHOLDER_HD) || strstr(rest, DRMAA_PLACEHOLDER_WD))
        return INVALID(err,
                       "%s: " DRMAA_PLACEHOLDER_HD
                       " may only start a path, and " DRMAA_PLACEHOLDER_WD " only that of a stream",
                       name);
    if (strstr(rest, DRMAA_PLACEHOLDER_INCR) && !translation->tasks.first)
        return INVALID(err, "%s: " DRMAA_PLACEHOLDER_INCR " is only for drmaa_run_bulk_jobs", name);
    return 0;
}

/* The master puts in the task's number. */
static int set_directory(const struct translation *translation, struct job_spec *spec,
                         struct drover_error *err)
{
    const char *path = template_value(translation->job_template, DRMAA_WD);
    if (!path)
        return 0;
    path = text_or(after_prefix(path, DRMAA_PLACEHOLDER_HD), path);
    if (check_placeholders(translation, DRMAA_WD, path, err) < 0)
        return -1;
    char *home = path[0] == '/' ? NULL : own_home();
    char *directory = *path ? path_join(text_or(home, "/"), path) : xstrdup(home);
    text_replace(&spec->directory, directory);
    free(directory);
    free(home);
    return 0;
}

/* From "[HOST]:PATH". Nothing is transferred, so the file is on the job's host whatever it says. */
static int set_stream(const struct translation *translation, const char *name, char **place,
                      struct drover_error *err)
{
    const char *path = template_value(translation->job_template, name);
    if (!path)
        return 0;
    size_t host_length = strcspn(path, ":/$");
    if (path[host_length] == ':')
        path += host_length + 1;
    const char *at_home = after_prefix(path, DRMAA_PLACEHOLDER_HD);
    const char *at_work = after_prefix(path, DRMAA_PLACEHOLDER_WD);
    const char *rest = at_home ? at_home : text_or(at_work, path);
    if (check_placeholders(translation, name, rest, err) < 0)
        return -1;
    /* With "./" before it, no part of a relative path can be taken for a host. */
    const char *start = !at_work && *rest && strchr("/$~", *rest) ? "" : "./";
    char *numbered = text_substitute(rest, DRMAA_PLACEHOLDER_INCR, "${TASK_ID}");
    free(*place);
    *place = xformat("%s%s", at_home ? "$HOME/" : start, numbered);
    free(numbered);
    return 0;
}

static int set_limit(const char *value, const char *resource, struct request *request,
                     struct drover_error *err)
{
    int64_t seconds;
    if (!value)
        return 0;
    if (times_parse_limit(value, &seconds, err) < 0)
        return -1;
    settings_remove(&request->hard, resource);
    settings_put(&request->hard, resource, label_format("%" PRId64, seconds).text);
    return 0;
}

static int set_times(const drmaa_job_template_t *job_template, struct job_spec *spec,
                     struct drover_error *err)
{
    const char *start = template_value(job_template, DRMAA_START_TIME);
    if (start && times_parse_moment(start, clock_now(), &spec->not_before, err) < 0)
        return -1;
    if (set_limit(template_value(job_template, DRMAA_WCT_HLIMIT), "h_rt", &spec->request, err) < 0)
        return -1;
    return set_limit(template_value(job_template, DRMAA_WCT_SLIMIT), "s_rt", &spec->request, err);
}

static int set_name(const char *name, struct job_spec *spec, struct drover_error *err)
{
    if (!name)
        return 0;
    if (job_check_name(name, err) < 0)
        return FAIL_IN(err, DRMAA_JOB_NAME);
    text_replace(&spec->name, name);
    return 0;
}

static void set_mail(const drmaa_job_template_t *job_template, struct job_spec *spec)
{
    const struct texts *addresses = template_values(job_template, DRMAA_V_EMAIL);
    if (addresses->count)
        texts_clear(&spec->mail_to);
    ARRAY_EACH(address, addresses)
        texts_split(&spec->mail_to, *address, ", \t");
    if (text_equal(template_value(job_template, DRMAA_BLOCK_EMAIL), "1"))
        text_replace(&spec->mail_when, NULL);
}

static void set_switches(const drmaa_job_template_t *job_template, struct submission *submission)
{
    const char *state = template_value(job_template, DRMAA_JS_STATE);
    if (state)
        submission->holds = text_equal(state, DRMAA_SUBMISSION_STATE_HOLD) ? TASK_HOLD_USER : 0;
    const char *joins = template_value(job_template, DRMAA_JOIN_FILES);
    if (joins)
        submission->spec.merge_stderr = text_equal(joins, "y");
}

static int check_options(const struct translation *translation, const struct submission *submission,
                         struct drover_error *err)
{
    if (job_is_array(&submission->spec) && !translation->tasks.first)
        return INVALID(err, "option \"-t\" is refused here; call drmaa_run_bulk_jobs");
    if (submission->verification == VERIFY_ONLY_IDLE || submission->verification == VERIFY_ONLY_NOW)
        return INVALID(err, "\"-w v\" and \"-w p\" make no job, and are refused here; use -w e");
    return 0;
}

static int apply_attributes(void *context, struct job_options *options, struct drover_error *err)
{
    const struct translation *translation = context;
    const drmaa_job_template_t *job_template = translation->job_template;
    struct job_spec *spec = &options->submission.spec;
    if (check_options(translation, &options->submission, err) < 0 ||
        set_name(template_value(job_template, DRMAA_JOB_NAME), spec, err) < 0 ||
        set_directory(translation, spec, err) < 0 || set_times(job_template, spec, err) < 0 ||
        set_stream(translation, DRMAA_INPUT_PATH, &spec->stdin_path, err) < 0 ||
        set_stream(translation, DRMAA_OUTPUT_PATH, &spec->stdout_path, err) < 0 ||
        set_stream(translation, DRMAA_ERROR_PATH, &spec->stderr_path, err) < 0)
        return -1;
    spec->tasks = translation->tasks;
    set_mail(job_template, spec);
    set_switches(job_template, &options->submission);
    ARRAY_EACH(variable, template_values(job_template, DRMAA_V_ENV))
        texts_add(&options->variables, *variable);
    return 0;
}

/* The kernel tells the master the effective user, and that is whose job it is. */
static int check_user(const drmaa_job_template_t *job_template, struct drover_error *err)
{
    bool is_same = getuid() == geteuid() && getgid() == getegid();
    if (is_same || text_equal(template_value(job_template, DRMAA_SUBMIT_AS_EUID), "y"))
        return 0;
    return DENIED(err, "the job would belong to the effective user and group, which are not the "
                       "real ones; set " DRMAA_SUBMIT_AS_EUID " to \"y\" if that is meant");
}

int translate_template(const char *root, const drmaa_job_template_t *job_template,
                       struct task_range tasks, struct job_options *options,
                       struct drover_error *err)
{
    struct translation translation = { job_template, tasks };
    struct library_job job = { .presets = PRESETS,
                               .command = template_value(job_template, DRMAA_REMOTE_COMMAND),
                               .arguments = template_values(job_template, DRMAA_V_ARGV),
                               .amend = apply_attributes,
                               .context = &translation };
    if (!job.command || text_equal(job.command, "-"))
        return INVALID(err, "the template names no command; set " DRMAA_REMOTE_COMMAND);
    const char *category = template_value(job_template, DRMAA_JOB_CATEGORY);
    const char *native = template_value(job_template, DRMAA_NATIVE_SPECIFICATION);
    int status = check_user(job_template, err);
    if (status == 0 && category)
        status = category_add_options(root, category, &job.layers, err);
    if (native)
        settings_put(&job.layers, DRMAA_NATIVE_SPECIFICATION, native);
    if (status == 0)
        status = compose_library_job(root, &job, options, err);
    settings_clear(&job.layers);
    return status;
}
