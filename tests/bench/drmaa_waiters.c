/*
 * drmaa_waiters processes|threads COUNT: that many waiters, each for a held job of its own, and
 * with `processes` each in a session of its own. Exits once all have seen their jobs end.
 */
#include <drmaa.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

static _Thread_local char said[DRMAA_ERROR_STRING_BUFFER];
#define SAID said, sizeof said

static void must(int code)
{
    if (code) {
        fprintf(stderr, "drmaa_waiters: %s\n", said);
        _exit(EXIT_FAILURE);
    }
}

static void *submit_and_wait(void *unused)
{
    drmaa_job_template_t *job;
    char id[DRMAA_JOBNAME_BUFFER];
    must(drmaa_allocate_job_template(&job, SAID));
    must(drmaa_set_attribute(job, DRMAA_REMOTE_COMMAND, "true", SAID));
    must(drmaa_set_attribute(job, DRMAA_NATIVE_SPECIFICATION, "-h -N waiter", SAID));
    must(drmaa_run_job(id, sizeof id, job, SAID));
    must(drmaa_delete_job_template(job, SAID));
    must(drmaa_wait(id, NULL, 0, NULL, DRMAA_TIMEOUT_WAIT_FOREVER, NULL, SAID));
    return unused;
}

static int wait_in_processes(long count)
{
    for (long i = 0; i < count; i++) {
        pid_t child = fork();
        if (child < 0)
            return EXIT_FAILURE;
        if (child == 0) {
            must(drmaa_init(NULL, SAID));
            submit_and_wait(NULL);
            _exit(EXIT_SUCCESS);
        }
    }
    int failures = 0;
    for (int status; wait(&status) > 0;)
        failures += status != 0;
    return failures ? EXIT_FAILURE : EXIT_SUCCESS;
}

static int wait_in_threads(long count)
{
    pthread_t *threads = calloc((size_t)count, sizeof *threads);
    must(!threads);
    must(drmaa_init(NULL, SAID));
    for (long i = 0; i < count; i++)
        must(pthread_create(&threads[i], NULL, submit_and_wait, NULL));
    for (long i = 0; i < count; i++)
        pthread_join(threads[i], NULL);
    free(threads);
    return EXIT_SUCCESS;
}

int main(int argc, char **argv)
{
    long count = argc == 3 ? strtol(argv[2], NULL, 10) : 0;
    if (count < 1)
        return EXIT_FAILURE;
    return strcmp(argv[1], "threads") == 0 ? wait_in_threads(count) : wait_in_processes(count);
}
