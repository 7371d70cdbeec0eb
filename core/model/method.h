/* Methods: what a queue or parallel environment runs, or which signals it sends, around a job. */
#ifndef DROVER_MODEL_METHOD_H
#define DROVER_MODEL_METHOD_H

#include "base/error.h"
#include "base/text.h"

enum {
    METHOD_MAX_LENGTH = 4096,
    METHOD_MAX_SIGNALS = 8
};

/* What a command's words may name, as $job_id or ${job_id}. */
enum method_variable {
    VARIABLE_HOST,
    VARIABLE_JOB_OWNER,
    VARIABLE_JOB_ID,
    VARIABLE_JOB_NAME,
    VARIABLE_JA_TASK_ID,
    VARIABLE_QUEUE,
    VARIABLE_PROCESSORS,
    VARIABLE_PE,
    VARIABLE_PE_SLOTS,
    VARIABLE_PE_HOSTFILE,
    VARIABLE_SGE_ROOT,
    VARIABLE_SGE_CELL,
    VARIABLE_STDIN_PATH,
    VARIABLE_STDOUT_PATH,
    VARIABLE_STDERR_PATH,
    VARIABLE_MERGE_STDERR,
    VARIABLE_CKPT_DIR,
    VARIABLE_CKPT_SIGNAL,
    VARIABLE_JOB_PID, /* last, because only the methods that act on a running job have it */
    METHOD_VARIABLE_COUNT
};

/* Either a command or signals. */
struct method {
    char *user;         /* of USER@, or NULL */
    struct texts words; /* the program and its arguments */
    struct integers signals;
};

/*
 * Reads `[USER@]/PATH ARGUMENT...` or a list of signals. Words are split and unquoted before
 * `values` replace their variables, so a value never becomes syntax. `values` is NULL, to only
 * learn what sort of method it is, or has one entry for each variable, where NULL is empty.
 * The caller clears the method, even after a failure.
 */
int method_parse(const char *text, const char *const *values, struct method *method,
                 struct drover_error *err);
void method_clear(struct method *method);

/* The signal that a word such as SIGTSTP, tstp or 20 stands for, or 0. */
int64_t method_signal_number(const char *word);

/* The `check` of each kind of method. */
int method_check_command(const char *value, struct drover_error *err);
int method_check_for_host(const char *value, struct drover_error *err);
int method_check_starter(const char *value, struct drover_error *err);
int method_check_control(const char *value, struct drover_error *err);
int method_check_termination(const char *value, struct drover_error *err);
int method_check_checkpointing(const char *value, struct drover_error *err);
int method_check_warning(const char *value, struct drover_error *err);
/* The `check` of a time after which a method is overruled, and which therefore has to come. */
int method_check_time(const char *value, struct drover_error *err);

#endif
