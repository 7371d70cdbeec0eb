/*
 * libdrover: submit, query and control jobs, and follow events. Link with `pkg-config --libs
 * drover`.
 *
 * A client belongs to one thread at a time. Calls block, and wait briefly for a master that is
 * restarting. Those that return int give 0, or -1 after filling in the error. Lists of words end
 * with NULL. The library ends the process if memory runs out.
 */
#ifndef DROVER_CLIENT_H
#define DROVER_CLIENT_H

#include <stdint.h>

#include <drover/error.h>

struct drover_client;
struct drover_record; /* valid during the call that it is passed to */

/* Returns 0 to hear of the next record, and anything else to stop. It may not use the client. */
typedef int drover_visit(const struct drover_record *record, void *context);

/* A client of the cluster at `root`, or of the usual one if that is NULL. It connects when used. */
struct drover_client *drover_client_create(const char *root);
/* Accepts NULL. */
void drover_client_destroy(struct drover_client *client);

/*
 * Submits a job, given as the words that would follow `qsub`, and stores its id. Defaults files
 * and directives apply. Success means that the job is on disk.
 */
int drover_submit(struct drover_client *client, const char *const *words, int64_t *job,
                  struct drover_error *err);

enum drover_action {
    DROVER_DELETE = 1,
    DROVER_HOLD = 2,
    DROVER_RELEASE = 3,
    DROVER_SUSPEND = 4,
    DROVER_RESUME = 5,
};

/* Acts on one task of a job, or on all of them if `task` is 0. */
int drover_control(struct drover_client *client, enum drover_action action, int64_t job,
                   int64_t task, struct drover_error *err);

/* Visits the running tasks and spans of waiting tasks of a job, or of all jobs if `job` is 0. */
int drover_list_tasks(struct drover_client *client, int64_t job, drover_visit *visit, void *context,
                      struct drover_error *err);
/* Visits the accounting records of a job, or of all jobs if `job` is 0. */
int drover_read_history(struct drover_client *client, int64_t job, drover_visit *visit,
                        void *context, struct drover_error *err);
/*
 * Visits the events after number `since`, of a job or of all jobs if `job` is 0, and then each new
 * one until the visitor stops. None is missed or repeated, even if the master restarts.
 */
int drover_follow_events(struct drover_client *client, int64_t job, int64_t since,
                         drover_visit *visit, void *context, struct drover_error *err);

/*
 * A record's field by name, as in docs/json.md; a dot leads into a nested one. Times are
 * milliseconds since 1970. Absent fields give 0 and NULL.
 */
int64_t drover_record_integer(const struct drover_record *record, const char *field);
double drover_record_real(const struct drover_record *record, const char *field);
const char *drover_record_text(const struct drover_record *record, const char *field);

#endif
