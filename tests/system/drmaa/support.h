/* What the scenarios of the DRMAA client share. A check that fails ends the process. */
#ifndef DROVER_TESTS_DRMAA_SUPPORT_H
#define DROVER_TESTS_DRMAA_SUPPORT_H

#include <drmaa.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>

enum {
    PATIENCE = 60, /* seconds */
    TEXT_SIZE = 1024
};

extern _Thread_local char said[DRMAA_ERROR_STRING_BUFFER];

/* The last two arguments of most calls. */
#define SAID said, sizeof said
#define LIST(...) ((const char *[]){ __VA_ARGS__, NULL })
#define CHECK(condition) ((condition) ? (void)0 : give_up(__FILE__, __LINE__, #condition, "", ""))
#define GIVES(code, call) check_number(call, DRMAA_ERRNO_##code, __FILE__, __LINE__, #call)
#define OK(call) GIVES(SUCCESS, call)
#define REFUSED(code, words, call) (GIVES(code, call), CHECK(strstr(said, words)))
#define SAME(got, wanted) check_text(got, wanted, __FILE__, __LINE__, #got)
#define SHELL(command) CHECK(run_shell(command) == 0)

struct text {
    char is[TEXT_SIZE];
};

_Noreturn void give_up(const char *file, int line, const char *what, const char *got,
                       const char *wanted);
void check_number(int got, int wanted, const char *file, int line, const char *what);
void check_text(const char *got, const char *wanted, const char *file, int line, const char *what);
struct text format(const char *pattern, ...) __attribute__((format(printf, 1, 2)));
/* The start of a file; empty if there is none. */
struct text contents(const char *path);
/* The exit status of a command line. */
int run_shell(const char *command);

/* A template that runs a shell script here. `attributes` is names and values in turn, or NULL. */
drmaa_job_template_t *template_for(const char *script, const char **attributes);
/* Each submits a template and deletes it. The first gives the code, the second the job's id. */
int try_to_run(drmaa_job_template_t *job);
struct text run(drmaa_job_template_t *job);
/* Gives the id of the array, without a task. */
struct text run_bulk(drmaa_job_template_t *job, unsigned first, unsigned last, int step);

/* A status in words: "exit 3", "SIGKILL", "aborted" or "lost". */
struct text describe(int status);
/* Reaps a job, and describes its status. */
struct text ending_of(const char *id);
int state_of(const char *id);
/* Waits until a job has the state. */
void await_state(const char *id, int state);

/* The scenarios. Each starts and ends with a session, and runs in a cluster of four slots. */
void try_templates(void), try_results(void), try_options(void), try_control(void),
    try_threads(void), try_restarts(void);

#endif
