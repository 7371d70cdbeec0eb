#include "support.h"

#include <spawn.h>
#include <stdarg.h>
#include <sys/wait.h>
#include <unistd.h>

enum {
    LOOKS_PER_SECOND = 20,
    MICROSECONDS_PER_SECOND = 1000000
};

_Thread_local char said[DRMAA_ERROR_STRING_BUFFER];

void give_up(const char *file, int line, const char *what, const char *got, const char *wanted)
{
    fprintf(stderr, "%s:%d: %s: got \"%s\", wanted \"%s\"; last diagnosis: %s\n", file, line, what,
            got, wanted, said);
    _exit(EXIT_FAILURE);
}

void check_number(int got, int wanted, const char *file, int line, const char *what)
{
    if (got != wanted)
        give_up(file, line, what, format("%d", got).is, format("%d", wanted).is);
}

void check_text(const char *got, const char *wanted, const char *file, int line, const char *what)
{
    if (strcmp(got, wanted) != 0)
        give_up(file, line, what, got, wanted);
}

struct text format(const char *pattern, ...)
{
    struct text text;
    va_list arguments;
    va_start(arguments, pattern);
    vsnprintf(text.is, sizeof text.is, pattern, arguments);
    va_end(arguments);
    return text;
}

struct text contents(const char *path)
{
    struct text text = { "" };
    FILE *file = fopen(path, "r");
    if (file) {
        text.is[fread(text.is, 1, sizeof text.is - 1, file)] = '\0';
        fclose(file);
    }
    return text;
}

int run_shell(const char *command)
{
    char *arguments[] = { "sh", "-c", (char *)command, NULL };
    pid_t pid;
    int status = -1;
    if (posix_spawnp(&pid, "sh", NULL, NULL, arguments, environ) == 0)
        waitpid(pid, &status, 0);
    return status;
}

drmaa_job_template_t *template_for(const char *script, const char **attributes)
{
    drmaa_job_template_t *job;
    struct text here;
    CHECK(getcwd(here.is, sizeof here.is));
    OK(drmaa_allocate_job_template(&job, SAID));
    OK(drmaa_set_attribute(job, DRMAA_REMOTE_COMMAND, "/bin/sh", SAID));
    OK(drmaa_set_vector_attribute(job, DRMAA_V_ARGV, LIST("-c", script), SAID));
    OK(drmaa_set_attribute(job, DRMAA_WD, here.is, SAID));
    for (; attributes && *attributes; attributes += 2)
        OK(drmaa_set_attribute(job, attributes[0], attributes[1], SAID));
    return job;
}

int try_to_run(drmaa_job_template_t *job)
{
    struct text id;
    int code = drmaa_run_job(id.is, sizeof id.is, job, SAID);
    OK(drmaa_delete_job_template(job, NULL, 0));
    return code;
}

struct text run(drmaa_job_template_t *job)
{
    struct text id;
    OK(drmaa_run_job(id.is, sizeof id.is, job, SAID));
    OK(drmaa_delete_job_template(job, SAID));
    return id;
}

struct text run_bulk(drmaa_job_template_t *job, unsigned first, unsigned last, int step)
{
    drmaa_job_ids_t *ids;
    struct text id;
    int count;
    OK(drmaa_run_bulk_jobs(&ids, job, first, last, step, SAID));
    OK(drmaa_get_num_job_ids(ids, &count));
    CHECK(count == (int)(last - first) / step + 1);
    OK(drmaa_get_next_job_id(ids, id.is, sizeof id.is));
    size_t length = strcspn(id.is, ".");
    SAME(id.is + length, format(".%u", first).is);
    id.is[length] = '\0';
    drmaa_release_job_ids(ids);
    OK(drmaa_delete_job_template(job, SAID));
    return id;
}

struct text describe(int status)
{
    int exited;
    int signaled;
    int aborted;
    int number;
    char name[DRMAA_SIGNAL_BUFFER];
    OK(drmaa_wifexited(&exited, status, SAID));
    OK(drmaa_wifsignaled(&signaled, status, SAID));
    OK(drmaa_wifaborted(&aborted, status, SAID));
    OK(drmaa_wexitstatus(&number, status, SAID));
    OK(drmaa_wtermsig(name, sizeof name, status, SAID));
    CHECK(exited + signaled + aborted <= 1);
    CHECK(exited || number != 0);
    if (exited)
        return format("exit %d", number);
    return format("%s", signaled ? name : (aborted ? "aborted" : "lost"));
}

struct text ending_of(const char *id)
{
    struct text ended;
    int status;
    OK(drmaa_wait(id, ended.is, sizeof ended.is, &status, PATIENCE, NULL, SAID));
    SAME(ended.is, id);
    return describe(status);
}

int state_of(const char *id)
{
    int state;
    OK(drmaa_job_ps(id, &state, SAID));
    return state;
}

void await_state(const char *id, int state)
{
    for (int look = 0; state_of(id) != state; look++) {
        if (look > PATIENCE * LOOKS_PER_SECOND)
            give_up(__FILE__, __LINE__, id, format("%#x", state_of(id)).is,
                    format("%#x", state).is);
        usleep(MICROSECONDS_PER_SECOND / LOOKS_PER_SECOND);
    }
}
