/*
 * The C binding of DRMAA 1.0, the Open Grid Forum's interface to batch schedulers. Link with
 * -ldrmaa. Names, numbers and signatures are those of Grid Engine's libdrmaa.so.1.0.
 *
 * Any thread may call any function. Those that return int give a DRMAA_ERRNO_ code, and on failure
 * put a sentence in `diagnosis`, which may be NULL. Text is cut to fit a buffer, and always ends
 * with NUL. Lists of strings end with NULL. The library ends the process if memory runs out.
 */
#ifndef DROVER_DRMAA_H
#define DROVER_DRMAA_H

#include <string.h> /* programs written for Grid Engine's header count on it */

#ifdef __cplusplus
extern "C" {
#endif

/* Sizes that suit buffers. */
#define DRMAA_ATTR_BUFFER 1024
#define DRMAA_CONTACT_BUFFER 1024
#define DRMAA_DRM_SYSTEM_BUFFER 1024
#define DRMAA_DRMAA_IMPLEMENTATION_BUFFER 1024
#define DRMAA_ERROR_STRING_BUFFER 1024
#define DRMAA_JOBNAME_BUFFER 1024
#define DRMAA_SIGNAL_BUFFER 32

/* Other timeouts are seconds. */
#define DRMAA_TIMEOUT_NO_WAIT 0
#define DRMAA_TIMEOUT_WAIT_FOREVER (-1)

/* In place of a job's id. */
#define DRMAA_JOB_IDS_SESSION_ALL "DRMAA_JOB_IDS_SESSION_ALL"
#define DRMAA_JOB_IDS_SESSION_ANY "DRMAA_JOB_IDS_SESSION_ANY"

/* Attributes with one value. */
#define DRMAA_BLOCK_EMAIL "drmaa_block_email"
#define DRMAA_ERROR_PATH "drmaa_error_path"
#define DRMAA_INPUT_PATH "drmaa_input_path"
#define DRMAA_JOB_CATEGORY "drmaa_job_category"
#define DRMAA_JOB_NAME "drmaa_job_name"
#define DRMAA_JOIN_FILES "drmaa_join_files"
#define DRMAA_JS_STATE "drmaa_js_state"
#define DRMAA_NATIVE_SPECIFICATION "drmaa_native_specification"
#define DRMAA_OUTPUT_PATH "drmaa_output_path"
#define DRMAA_REMOTE_COMMAND "drmaa_remote_command"
#define DRMAA_START_TIME "drmaa_start_time"
#define DRMAA_SUBMIT_AS_EUID "drmaa_submit_as_euid"
#define DRMAA_WCT_HLIMIT "drmaa_wct_hlimit"
#define DRMAA_WCT_SLIMIT "drmaa_wct_slimit"
#define DRMAA_WD "drmaa_wd"

/* Attributes with a list of values. */
#define DRMAA_V_ARGV "drmaa_v_argv"
#define DRMAA_V_EMAIL "drmaa_v_email"
#define DRMAA_V_ENV "drmaa_v_env"

/* Attributes that the standard leaves optional, and that are refused. */
#define DRMAA_DEADLINE_TIME "drmaa_deadline_time"
#define DRMAA_DURATION_HLIMIT "drmaa_duration_hlimit"
#define DRMAA_DURATION_SLIMIT "drmaa_duration_slimit"
#define DRMAA_TRANSFER_FILES "drmaa_transfer_files"

/* The values of DRMAA_JS_STATE. */
#define DRMAA_SUBMISSION_STATE_ACTIVE "drmaa_active"
#define DRMAA_SUBMISSION_STATE_HOLD "drmaa_hold"

/* In paths: the home directory and the working directory, at the start; the task's number. */
#define DRMAA_PLACEHOLDER_HD "$drmaa_hd_ph$"
#define DRMAA_PLACEHOLDER_WD "$drmaa_wd_ph$"
#define DRMAA_PLACEHOLDER_INCR "$drmaa_incr_ph$"

enum {
    DRMAA_ERRNO_SUCCESS = 0,
    DRMAA_ERRNO_INTERNAL_ERROR = 1,
    DRMAA_ERRNO_DRM_COMMUNICATION_FAILURE = 2,
    DRMAA_ERRNO_AUTH_FAILURE = 3,
    DRMAA_ERRNO_INVALID_ARGUMENT = 4,
    DRMAA_ERRNO_NO_ACTIVE_SESSION = 5,
    DRMAA_ERRNO_NO_MEMORY = 6,
    DRMAA_ERRNO_INVALID_CONTACT_STRING = 7,
    DRMAA_ERRNO_DEFAULT_CONTACT_STRING_ERROR = 8,
    DRMAA_ERRNO_NO_DEFAULT_CONTACT_STRING_SELECTED = 9,
    DRMAA_ERRNO_DRMS_INIT_FAILED = 10,
    DRMAA_ERRNO_ALREADY_ACTIVE_SESSION = 11,
    DRMAA_ERRNO_DRMS_EXIT_ERROR = 12,
    DRMAA_ERRNO_INVALID_ATTRIBUTE_FORMAT = 13,
    DRMAA_ERRNO_INVALID_ATTRIBUTE_VALUE = 14,
    DRMAA_ERRNO_CONFLICTING_ATTRIBUTE_VALUES = 15,
    DRMAA_ERRNO_TRY_LATER = 16,
    DRMAA_ERRNO_DENIED_BY_DRM = 17,
    DRMAA_ERRNO_INVALID_JOB = 18,
    DRMAA_ERRNO_RESUME_INCONSISTENT_STATE = 19,
    DRMAA_ERRNO_SUSPEND_INCONSISTENT_STATE = 20,
    DRMAA_ERRNO_HOLD_INCONSISTENT_STATE = 21,
    DRMAA_ERRNO_RELEASE_INCONSISTENT_STATE = 22,
    DRMAA_ERRNO_EXIT_TIMEOUT = 23,
    DRMAA_ERRNO_NO_RUSAGE = 24,
    DRMAA_ERRNO_NO_MORE_ELEMENTS = 25,
    DRMAA_NO_ERRNO = 26
};

/* What drmaa_job_ps gives. */
enum {
    DRMAA_PS_UNDETERMINED = 0x00,
    DRMAA_PS_QUEUED_ACTIVE = 0x10,
    DRMAA_PS_SYSTEM_ON_HOLD = 0x11,
    DRMAA_PS_USER_ON_HOLD = 0x12,
    DRMAA_PS_USER_SYSTEM_ON_HOLD = 0x13,
    DRMAA_PS_RUNNING = 0x20,
    DRMAA_PS_SYSTEM_SUSPENDED = 0x21,
    DRMAA_PS_USER_SUSPENDED = 0x22,
    DRMAA_PS_USER_SYSTEM_SUSPENDED = 0x23,
    DRMAA_PS_DONE = 0x30,
    DRMAA_PS_FAILED = 0x40
};

/* What drmaa_control takes. */
enum {
    DRMAA_CONTROL_SUSPEND = 0,
    DRMAA_CONTROL_RESUME = 1,
    DRMAA_CONTROL_HOLD = 2,
    DRMAA_CONTROL_RELEASE = 3,
    DRMAA_CONTROL_TERMINATE = 4
};

typedef struct drmaa_job_template_s drmaa_job_template_t;
typedef struct drmaa_attr_names_s drmaa_attr_names_t;
typedef struct drmaa_attr_values_s drmaa_attr_values_t;
typedef struct drmaa_job_ids_s drmaa_job_ids_t;

/* Begins the process's one session: a new one, or the one that `contact` names if not empty. */
int drmaa_init(const char *contact, char *diagnosis, size_t diagnosis_size);
/* Ends it, and with it other threads' waits. Its jobs go on. */
int drmaa_exit(char *diagnosis, size_t diagnosis_size);
/* What drmaa_init needs to take this session up again; empty if there is none. */
int drmaa_get_contact(char *contact, size_t contact_size, char *diagnosis, size_t diagnosis_size);

/* These need no session. The version is the standard's. */
int drmaa_version(unsigned int *major, unsigned int *minor, char *diagnosis, size_t diagnosis_size);
int drmaa_get_DRM_system(char *name, size_t name_size, char *diagnosis, size_t diagnosis_size);
int drmaa_get_DRMAA_implementation(char *name, size_t name_size, char *diagnosis,
                                   size_t diagnosis_size);
/* What a code means; NULL if it is none. */
const char *drmaa_strerror(int code);

/* A template describes jobs to come. The caller deletes it. */
int drmaa_allocate_job_template(drmaa_job_template_t **job_template, char *diagnosis,
                                size_t diagnosis_size);
int drmaa_delete_job_template(drmaa_job_template_t *job_template, char *diagnosis,
                              size_t diagnosis_size);
/* Each copies its value. */
int drmaa_set_attribute(drmaa_job_template_t *job_template, const char *name, const char *value,
                        char *diagnosis, size_t diagnosis_size);
int drmaa_set_vector_attribute(drmaa_job_template_t *job_template, const char *name,
                               const char *values[], char *diagnosis, size_t diagnosis_size);
/* One that has not been set gives DRMAA_ERRNO_INVALID_ATTRIBUTE_VALUE. */
int drmaa_get_attribute(drmaa_job_template_t *job_template, const char *name, char *value,
                        size_t value_size, char *diagnosis, size_t diagnosis_size);
int drmaa_get_vector_attribute(drmaa_job_template_t *job_template, const char *name,
                               drmaa_attr_values_t **values, char *diagnosis,
                               size_t diagnosis_size);
/* The attributes that can be set. */
int drmaa_get_attribute_names(drmaa_attr_names_t **names, char *diagnosis, size_t diagnosis_size);
int drmaa_get_vector_attribute_names(drmaa_attr_names_t **names, char *diagnosis,
                                     size_t diagnosis_size);

/* Submits a job. Success means that it is on disk. */
int drmaa_run_job(char *job_id, size_t job_id_size, const drmaa_job_template_t *job_template,
                  char *diagnosis, size_t diagnosis_size);
/* Submits an array, and lists its tasks as JOB.TASK. */
int drmaa_run_bulk_jobs(drmaa_job_ids_t **job_ids, const drmaa_job_template_t *job_template,
                        unsigned first, unsigned last, int step, char *diagnosis,
                        size_t diagnosis_size);

/* Acts on any job or task, or on DRMAA_JOB_IDS_SESSION_ALL. */
int drmaa_control(const char *job_id, int action, char *diagnosis, size_t diagnosis_size);
/* The state of any job that is in the cluster, or of one of the session that is not reaped. */
int drmaa_job_ps(const char *job_id, int *state, char *diagnosis, size_t diagnosis_size);

/* Waits for jobs of the session, or DRMAA_JOB_IDS_SESSION_ALL; with `dispose`, reaps them. */
int drmaa_synchronize(const char *job_ids[], signed long timeout, int dispose, char *diagnosis,
                      size_t diagnosis_size);
/*
 * Waits for a job of the session, or DRMAA_JOB_IDS_SESSION_ANY, and reaps it, so that only one call
 * gets it. `usage` is a list of NAME=NUMBER. Each of the results may be NULL.
 */
int drmaa_wait(const char *job_id, char *ended_id, size_t ended_id_size, int *status,
               signed long timeout, drmaa_attr_values_t **usage, char *diagnosis,
               size_t diagnosis_size);

/* These read the status of drmaa_wait. A job is aborted if it never ran. */
int drmaa_wifexited(int *exited, int status, char *diagnosis, size_t diagnosis_size);
int drmaa_wexitstatus(int *exit_status, int status, char *diagnosis, size_t diagnosis_size);
int drmaa_wifsignaled(int *signaled, int status, char *diagnosis, size_t diagnosis_size);
int drmaa_wtermsig(char *name, size_t name_size, int status, char *diagnosis,
                   size_t diagnosis_size);
int drmaa_wcoredump(int *dumped, int status, char *diagnosis, size_t diagnosis_size);
int drmaa_wifaborted(int *aborted, int status, char *diagnosis, size_t diagnosis_size);

/* Each gives a list's next item, or DRMAA_ERRNO_NO_MORE_ELEMENTS. */
int drmaa_get_next_attr_name(drmaa_attr_names_t *names, char *name, size_t name_size);
int drmaa_get_next_attr_value(drmaa_attr_values_t *values, char *value, size_t value_size);
int drmaa_get_next_job_id(drmaa_job_ids_t *job_ids, char *job_id, size_t job_id_size);
/* Each gives the length of the whole list. */
int drmaa_get_num_attr_names(drmaa_attr_names_t *names, int *count);
int drmaa_get_num_attr_values(drmaa_attr_values_t *values, int *count);
int drmaa_get_num_job_ids(drmaa_job_ids_t *job_ids, int *count);
/* The caller releases every list. These accept NULL. */
void drmaa_release_attr_names(drmaa_attr_names_t *names);
void drmaa_release_attr_values(drmaa_attr_values_t *values);
void drmaa_release_job_ids(drmaa_job_ids_t *job_ids);

#ifdef __cplusplus
}
#endif

#endif
