#include "shepherd/streams.h"

#include <fcntl.h>
#include <inttypes.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/paths.h"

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

char *streams_path(const struct start *start, int stream)
{
    const struct job_spec *spec = &start->job.spec;
    if (stream == STDERR_FILENO && spec->merge_stderr)
        stream = STDOUT_FILENO;
    const char *const lists[] = { spec->stdin_path, spec->stdout_path, spec->stderr_path };
    char *chosen = job_path_for_host(lists[stream], start_grant(start)->host);
    char *path = streams_resolve(start, text_or(chosen, stream == STDIN_FILENO ? "/dev/null" : ""));
    free(chosen);
    if (stream == STDIN_FILENO || !names_directory(path))
        return path;

    char *name = xformat("%s.%c%s", spec->name, stream == STDOUT_FILENO ? 'o' : 'e',
                         job_task_label(start->job.id, job_is_array(spec), start->task).text);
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
