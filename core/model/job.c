#include "model/job.h"

#include <ctype.h>
#include <inttypes.h>
#include <string.h>
#include <strings.h>

#include "model/checkpoint.h"
#include "model/outlet.h"

#define FORBIDDEN_IN_NAMES " /:@\\*?"
#define ALLOWED_IN_ADDRESSES "._%+-=@"

const char *const answer_names[] = { "default", "yes", "no", NULL };

#define RECORD struct job_spec
SCHEMA(job_spec, FIELD(1, name), FIELD(2, command), FIELD(3, arguments), FIELD(4, binary),
       FIELD(5, no_shell), FIELD(6, interactive), FIELD(7, immediate), FIELD(8, shell),
       FIELD(9, directory), FIELD(10, submit_directory), FIELD(11, submit_host),
       FIELD(12, stdin_path), FIELD(13, stdout_path), FIELD(14, stderr_path),
       FIELD(15, merge_stderr), FIELD(16, notify), CHOICE(17, rerun, answer_names),
       FIELD(18, account), FIELD(19, project), FIELD(20, priority), FIELD(21, share),
       MOMENT(22, not_before), NESTED(23, tasks, task_range_schema), FIELD(24, max_running),
       NESTED(25, request, request_schema), FIELD(26, hold_jobs), FIELD(27, hold_tasks),
       LIST(28, context, setting_schema), FIELD(29, mail_when), FIELD(30, mail_to),
       FIELD(31, depend), FIELD(32, pre_command), FIELD(33, post_command), FIELD(34, job_class),
       FIELD(35, reservation), MOMENT(36, deadline), FIELD(37, override_tickets),
       FIELD(38, stage_in), FIELD(39, stage_out), FIELD(60, checkpoint_when),
       FIELD(61, checkpoint_seconds), FIELD(62, failed_in), HIDDEN(90, dialect, dialect_schema));
#undef RECORD

#define RECORD struct owner
SCHEMA(owner, FIELD(1, name), FIELD(2, group), FIELD(3, uid), FIELD(4, gid));
#undef RECORD

#define RECORD struct job_set
SCHEMA(job_set, FIELD(1, ids));
#undef RECORD

#define RECORD struct job_record
SCHEMA(job_record, FIELD(1, id), FIELD(2, version), NESTED(3, owner, owner_schema),
       MOMENT(4, submit_time), NESTED(5, spec, job_spec_schema), FIELD(6, predecessors),
       FIELD(7, array_predecessors), FIELD(8, department), LIST(9, depend_jobs, job_set_schema),
       INTERNAL(10, origin), INTERNAL(80, drmaa_session));
#undef RECORD

bool job_is_array(const struct job_spec *spec)
{
    return spec->tasks.first != 0;
}

struct task_range job_tasks(const struct job_spec *spec)
{
    return job_is_array(spec) ? spec->tasks : task_range_single(1);
}

struct label job_task_label(int64_t job, bool array, int64_t task)
{
    if (array)
        return label_format("%" PRId64 ".%" PRId64, job, task);
    return label_format("%" PRId64, job);
}

/* Names end up in file names, in listings that scripts split, and in the accounting file. */
static int check_name_characters(const char *name, struct drover_error *err)
{
    if (!*name || strlen(name) > JOB_MAX_NAME)
        return INVALID(err, "a job name must have 1 to %d characters", JOB_MAX_NAME);
    if (text_has_control(name))
        return INVALID(err, "job name \"%s\" holds a control character; remove it", name);
    const char *bad = strpbrk(name, FORBIDDEN_IN_NAMES);
    if (bad)
        return INVALID(err, "job name \"%s\" may not hold \"%c\"; use \"_\" instead", name, *bad);
    return 0;
}

int job_check_name(const char *name, struct drover_error *err)
{
    if (isdigit((unsigned char)*name))
        return INVALID(err, "job name \"%s\" may not start with a digit; put a letter first", name);
    return check_name_characters(name, err);
}

char *job_default_name(const char *command)
{
    const char *slash = strrchr(command, '/');
    const char *base = slash ? slash + 1 : command;
    char *name = *base ? xmemdup(base, strnlen(base, JOB_MAX_NAME)) : xformat("job");
    for (char *c = name; *c; c++)
        if (iscntrl((unsigned char)*c) || strchr(FORBIDDEN_IN_NAMES, *c))
            *c = '_';
    return name;
}

/* A mailer would take "-x" for an option, "|x" for a command and "/x" or "+x" for a file. */
int job_check_recipient(const char *address, struct drover_error *err)
{
    bool valid =
        (isalnum((unsigned char)*address) || *address == '_') && strlen(address) <= JOB_MAX_NAME;
    for (const char *c = address; valid && *c; c++)
        valid = isalnum((unsigned char)*c) || strchr(ALLOWED_IN_ADDRESSES, *c);
    return valid ? 0 : INVALID(err, "\"%.80s\" is not a mail address; write USER[@HOST]", address);
}

static int check_mail(const struct job_spec *spec, struct drover_error *err)
{
    if (spec->mail_when && spec->mail_when[strspn(spec->mail_when, JOB_MAIL_OCCASIONS)])
        return INVALID(err, "\"%s\" names no occasion for mail", spec->mail_when);
    if (spec->mail_to.count > JOB_MAX_RECIPIENTS)
        return INVALID(err, "a job may have at most %d mail addresses", JOB_MAX_RECIPIENTS);
    ARRAY_EACH(address, &spec->mail_to) {
        /* Templates leave "-M <your_email>" in scripts that ask for no mail. */
        bool is_harmless =
            !spec->mail_when && !text_has_control(*address) && strlen(*address) <= JOB_MAX_NAME;
        if (!is_harmless && job_check_recipient(*address, err) < 0)
            return -1;
    }
    return 0;
}

/* A shell gets the whole command line as one argument. */
static int check_arguments(const struct job_spec *spec, struct drover_error *err)
{
    bool joined = spec->binary && !spec->no_shell;
    size_t length = strlen(text_or(spec->command, ""));
    for (size_t i = 0; length < JOB_MAX_ARGUMENT && i < spec->arguments.count; i++)
        length = (joined ? length + 1 : 0) + strlen(spec->arguments.items[i]);
    if (length < JOB_MAX_ARGUMENT)
        return 0;
    return INVALID(err, "%s is over Linux's limit of 128K; pass the data in a file",
                   joined ? "the command line" : "an argument");
}

static int check_hook(const char *option, const char *command, struct drover_error *err)
{
    if (command && strlen(command) > JOB_MAX_HOOK)
        return INVALID(err, "the command of %s may have at most %d characters; move it to a script",
                       option, JOB_MAX_HOOK);
    return 0;
}

static int check_numbers(const struct job_spec *spec, struct drover_error *err)
{
    if (spec->priority < JOB_MIN_PRIORITY || spec->priority > JOB_MAX_PRIORITY)
        return INVALID(err, "the priority must be from %d to %d", JOB_MIN_PRIORITY,
                       JOB_MAX_PRIORITY);
    if (spec->share < 0 || spec->max_running < 0 || spec->max_running > TASK_MAX)
        return INVALID(err, "the job share or task concurrency is out of range");
    if (spec->share > JOB_MAX_SHARE || spec->override_tickets < 0 ||
        spec->override_tickets > JOB_MAX_SHARE)
        return INVALID(err, "-js and -ot must be from 0 to %d", JOB_MAX_SHARE);
    if (spec->deadline < 0)
        return INVALID(err, "the deadline must be after 1970");
    if (job_is_array(spec) && !task_range_is_valid(&spec->tasks))
        return INVALID(err, "the task range is not valid");
    if (spec->hold_jobs.count + spec->hold_tasks.count > JOB_MAX_LIST)
        return INVALID(err, "a job may wait for at most %d others", JOB_MAX_LIST);
    if (spec->context.count > JOB_MAX_CONTEXT)
        return INVALID(err, "a job may have at most %d context variables", JOB_MAX_CONTEXT);
    return 0;
}

int job_check_spec(const struct job_spec *spec, struct drover_error *err)
{
    if (check_name_characters(text_or(spec->name, ""), err) < 0 || check_numbers(spec, err) < 0 ||
        check_arguments(spec, err) < 0 || checkpoint_check_job(spec, err) < 0 ||
        staging_check(spec, err) < 0)
        return -1;
    if (check_hook("-pre", spec->pre_command, err) < 0 ||
        check_hook("-post", spec->post_command, err) < 0)
        return -1;
    if (dialect_check(&spec->dialect, &spec->tasks, err) < 0)
        return -1;
    if (!spec->command && !spec->interactive)
        return INVALID(err, "the job has no command");
    if (!spec->command && !spec->binary)
        return INVALID(err, "the interactive job's script has no name");
    if (spec->interactive && job_is_array(spec))
        return INVALID(err, "an interactive job cannot be an array; leave out -t");
    if (spec->directory && spec->directory[0] != '/')
        return INVALID(err, "the working directory \"%s\" is not absolute", spec->directory);
    if (spec->account && (strchr(spec->account, ':') || text_has_control(spec->account)))
        return INVALID(err, "account \"%s\" may not hold a colon or a control character",
                       spec->account);
    if (spec->account && strlen(spec->account) > JOB_MAX_NAME)
        return INVALID(err, "an account may have at most %d characters", JOB_MAX_NAME);
    if (spec->max_running && !job_is_array(spec))
        return INVALID(err, "-tc is only for array jobs; add -t, or leave it out");
    if (spec->hold_tasks.count && !job_is_array(spec))
        return INVALID(err, "-hold_jid_ad is only for array jobs; add -t, or use -hold_jid");
    return check_mail(spec, err);
}

/*
 * The length of the host name that starts an entry, or -1. A colon may also be part of a file's
 * name ("run_17:28.log"), so a prefix counts only if it is empty, is this host's name, or comes
 * before an absolute path.
 */
static int host_prefix_length(const char *entry, const char *host)
{
    size_t length = strcspn(entry, ":/$");
    if (entry[length] != ':')
        return -1;
    bool is_this_host = strlen(host) == length && strncasecmp(entry, host, length) == 0;
    return length == 0 || is_this_host || entry[length + 1] == '/' ? (int)length : -1;
}

char *job_path_for_host(const char *list, const char *host)
{
    if (!list || !strchr(list, ':'))
        return xstrdup(list);
    struct texts entries = { 0 };
    texts_split(&entries, list, ",");
    const char *general = NULL;
    const char *specific = NULL;
    bool names_hosts = false;
    ARRAY_EACH(entry, &entries) {
        int length = host_prefix_length(*entry, host);
        names_hosts = names_hosts || length >= 0;
        if (length <= 0)
            general = *entry + length + 1;
        else if (strncasecmp(*entry, host, (size_t)length) == 0 && !host[length])
            specific = *entry + length + 1;
    }
    char *path = xstrdup(names_hosts ? text_or(specific, general) : list);
    texts_clear(&entries);
    return path;
}
