#include "model/lsf_words.h"

#include <inttypes.h>
#include <string.h>

char *lsf_valid_name(const char *title)
{
    char *flat = xstrdup(title);
    for (char *slash = strchr(flat, '/'); slash; slash = strchr(slash, '/'))
        *slash = '_';
    char *name = job_default_name(flat);
    free(flat);
    return name;
}

const char *lsf_job_name(const struct job_spec *spec)
{
    const char *title = spec->dialect.title;
    char *valid = title ? lsf_valid_name(title) : NULL;
    bool is_current = valid && text_equal(valid, spec->name);
    free(valid);
    return is_current ? title : text_or(spec->name, "");
}

int64_t lsf_job_index(const struct job_spec *spec, int64_t task)
{
    return job_is_array(spec) ? dialect_index(&spec->dialect, task) : 0;
}

char *lsf_job_command(const struct job_spec *spec)
{
    struct buffer line = { 0 };
    buffer_add_text(&line, text_or(spec->command, ""));
    ARRAY_EACH(argument, &spec->arguments)
        buffer_printf(&line, " %s", *argument);
    return buffer_take_text(&line);
}

char *lsf_expand_path(const char *path, int64_t job, int64_t index)
{
    struct buffer expanded = { 0 };
    for (; *path; path++) {
        if (path[0] == '%' && (path[1] == 'J' || path[1] == 'I'))
            buffer_printf(&expanded, "%" PRId64, *++path == 'J' ? job : index);
        else
            buffer_add_char(&expanded, *path);
    }
    return buffer_take_text(&expanded);
}

bool lsf_is_done(const struct step_result *result)
{
    return result->start_time && !result->failed && result->exit_status == 0;
}

static const char *limit_reason(const char *reason)
{
    if (strstr(reason, "_rt limit"))
        return "TERM_RUNLIMIT: job killed after reaching LSF run time limit";
    if (strstr(reason, "_cpu limit"))
        return "TERM_CPULIMIT: job killed after reaching LSF CPU usage limit";
    if (strstr(reason, "_vmem limit"))
        return "TERM_SWAP: job killed after reaching LSF swap usage limit";
    if (strstr(reason, "_fsize limit"))
        return "TERM_UNKNOWN: job exited, reason unknown";
    return "TERM_MEMLIMIT: job killed after reaching LSF memory usage limit";
}

/* Who asked for the end, in a reason such as "killed by ann with qdel"; empty if nobody did. */
static const char *actor_in(const char *reason)
{
    if (text_starts_with(reason, "deleted by "))
        return reason + strlen("deleted by ");
    if (text_starts_with(reason, "killed by ") && strstr(reason, " with qdel"))
        return reason + strlen("killed by ");
    return "";
}

const char *lsf_exit_reason(const struct step_result *result, const char *owner)
{
    const char *reason = text_or(result->reason, "");
    const char *actor = actor_in(reason);
    if (result->failed == FAILURE_LIMIT)
        return limit_reason(reason);
    if (result->failed == FAILURE_DIRECTORY)
        return "TERM_CWD_NOTEXIST: current working directory is not accessible or does not exist "
               "on the execution host";
    if (text_starts_with(actor, owner) && actor[strlen(owner)] == ' ')
        return "TERM_OWNER: job killed by owner";
    if (*actor)
        return "TERM_ADMIN: job killed by root or an administrator";
    if (result->failed == FAILURE_KILLED && strstr(reason, "did not come from the scheduler"))
        return "TERM_EXTERNAL_SIGNAL: job killed by a signal external to LSF";
    return result->failed ? "TERM_UNKNOWN: job exited, reason unknown" : NULL;
}
