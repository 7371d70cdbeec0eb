#include "shepherd/streams.h"

#include <fcntl.h>
#include <inttypes.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/paths.h"
#include "model/lsf_words.h"

#define OUTPUT_MODE 0666

const char *streams_directory(const struct start *start)
{
    return text_or(start->job.spec.directory, text_or(start->login.home, "/"));
}

/* The length of "$NAME" or "${NAME}" if `text` starts with either, or else 0. */
static size_t reference_length(const char *text, const char *name)
{
    size_t length = strlen(name);
    if (text[0] == '$' && text_starts_with(text + 1, name))
        return length + 1;
    if (text_starts_with(text, "${") && text_starts_with(text + 2, name) && text[length + 2] == '}')
        return length + sizeof "${}" - 1;
    return 0;
}

char *streams_pbs_id(const struct start *start)
{
    const struct job_spec *spec = &start->job.spec;
    if (job_is_array(spec))
        return xformat("%" PRId64 "[%" PRId64 "]", start->job.id, lsf_job_index(spec, start->task));
    return xformat("%" PRId64, start->job.id);
}

/* Returns the length of the reference that `path` starts with, or 0. */
static size_t expand_for_pbs(const struct start *start, const char *path, struct buffer *expanded)
{
    struct label index = label_format("%" PRId64, lsf_job_index(&start->job.spec, start->task));
    char *id = streams_pbs_id(start);
    const char *const variables[][2] = {
        { "PBS_JOBID", id },
        { "PBS_JOBNAME", start->job.spec.name },
        { "PBS_ARRAYID", index.text },
        { "PBS_ARRAY_INDEX", index.text },
    };
    size_t used = 0;
    for (size_t i = 0; !used && i < LENGTH_OF(variables); i++)
        if ((used = reference_length(path, variables[i][0])))
            buffer_add_text(expanded, variables[i][1]);
    free(id);
    return used;
}

static char *expand(const struct start *start, const char *path)
{
    struct label job = label_format("%" PRId64, start->job.id);
    struct label task = job_is_array(&start->job.spec) ? label_format("%" PRId64, start->task)
                                                       : label_format("undefined");
    const char *const variables[][2] = {
        { "JOB_ID", job.text },        { "JOB_NAME", start->job.spec.name },
        { "TASK_ID", task.text },      { "SGE_TASK_ID", task.text },
        { "USER", start->login.name }, { "HOSTNAME", start_grant(start)->host },
        { "HOME", start->login.home },
    };
    struct buffer expanded = { 0 };
    if (path[0] == '~' && (!path[1] || path[1] == '/')) {
        buffer_add_text(&expanded, start->login.home);
        path++;
    }
    while (*path) {
        size_t used = 0;
        for (size_t i = 0; *path == '$' && !used && i < LENGTH_OF(variables); i++)
            if ((used = reference_length(path, variables[i][0])))
                buffer_add_text(&expanded, variables[i][1]);
        if (!used && *path == '$' && start->job.spec.dialect.kind == DIALECT_PBS)
            used = expand_for_pbs(start, path, &expanded);
        if (!used)
            buffer_add_char(&expanded, *path);
        path += used ? used : 1;
    }
    return buffer_take_text(&expanded);
}

static bool names_directory(const char *path)
{
    struct stat status;
    return path[strlen(path) - 1] == '/' || (stat(path, &status) == 0 && S_ISDIR(status.st_mode));
}

char *streams_resolve(const struct start *start, const char *path)
{
    char *expanded = expand(start, path);
    char *resolved = path_join(streams_directory(start), expanded);
    free(expanded);
    return resolved;
}

/* LSF takes a path as it stands, but for %J and %I. The caller frees the result. */
static char *choose_path(const struct start *start, const char *list, const char *fallback)
{
    const struct job_spec *spec = &start->job.spec;
    if (spec->dialect.kind == DIALECT_LSF)
        return lsf_expand_path(text_or(list, fallback), start->job.id,
                               lsf_job_index(spec, start->task));
    char *chosen = job_path_for_host(list, start_grant(start)->host);
    char *expanded = expand(start, text_or(chosen, fallback));
    free(chosen);
    return expanded;
}

/* The name of an output file for which only the directory is given. The caller frees it. */
static char *default_name(const struct start *start, int stream)
{
    const struct job_spec *spec = &start->job.spec;
    int64_t index = lsf_job_index(spec, start->task);
    struct label id = job_task_label(start->job.id, job_is_array(spec), index);
    if (spec->dialect.kind == DIALECT_LSF)
        return xformat("%s.%s", id.text, stream == STDOUT_FILENO ? "out" : "err");
    return xformat("%s.%c%s", spec->name, stream == STDOUT_FILENO ? 'o' : 'e', id.text);
}

char *streams_path(const struct start *start, int stream)
{
    const struct job_spec *spec = &start->job.spec;
    if (stream == STDERR_FILENO && spec->merge_stderr)
        stream = STDOUT_FILENO;
    const char *const lists[] = { spec->stdin_path, spec->stdout_path, spec->stderr_path };
    char *chosen = choose_path(start, lists[stream], stream == STDIN_FILENO ? "/dev/null" : "");
    char *path = path_join(streams_directory(start), chosen);
    free(chosen);
    if (stream == STDIN_FILENO || !names_directory(path))
        return path;

    char *name = default_name(start, stream);
    char *inside = path_join(path, name);
    free(name);
    free(path);
    return inside;
}

int streams_open_output(const char *path, bool may_wait)
{
    int flags = O_WRONLY | O_CREAT | O_APPEND | O_NOCTTY;
    int fd = open(path, flags | (may_wait ? 0 : O_NONBLOCK), OUTPUT_MODE);
    if (fd >= 0 && !may_wait)
        fcntl(fd, F_SETFL, O_APPEND);
    return fd;
}
