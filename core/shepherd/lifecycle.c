#include "shepherd/lifecycle.h"

#include <fcntl.h>
#include <inttypes.h>
#include <signal.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/files.h"
#include "base/log.h"
#include "model/binding.h"
#include "shepherd/container.h"
#include "shepherd/dialect_output.h"
#include "shepherd/identity.h"
#include "shepherd/keeping.h"
#include "shepherd/scratch.h"
#include "shepherd/staging.h"
#include "shepherd/streams.h"
#include "shepherd/watch.h"
#include "wire/spool.h"

#define SCRIPT_MODE 0700
#define HOSTFILE_MODE 0444

enum {
    ATTACH_SECONDS = 30,
    REPORT_MS = 5000,
    RETRY_MS = 200,
    NOTICE_SECONDS = 10
};

/* The owner's last run may have left the file. It serves again unless that job tampered with it. */
static int open_spool_file(const char *path, mode_t mode)
{
    int flags = O_WRONLY | O_CREAT | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC;
    int fd = open(path, flags, mode);
    struct stat status;
    if (fd >= 0 && fstat(fd, &status) == 0 && (status.st_mode & ALLPERMS) == mode &&
        status.st_nlink == 1)
        return fd;
    close_fd(&fd);
    unlink(path);
    return open(path, flags | O_EXCL, mode);
}

/*
 * Only the daemons' user can make a file here. The script becomes the owner's; the host file does
 * not, because methods of other users rely on it.
 */
static int write_spool_file(const struct shepherd *shepherd, const char *name, const char *data,
                            size_t size, mode_t mode, struct drover_error *err)
{
    const struct login *login = &shepherd->start.login;
    char *path = spool_path(shepherd->site->root, shepherd->start.run, name);
    int fd = open_spool_file(path, mode);
    int status = 0;
    if (fd < 0 || write_all(fd, data, size) < 0 || ftruncate(fd, (off_t)size) < 0 ||
        (mode == SCRIPT_MODE && identity_give(login, fd) < 0))
        status = FAIL(err, "cannot write %s: %m", path);
    close_fd(&fd);
    free(path);
    return status;
}

/* The host file's last column. */
static const char *cores_for_pe(const struct allocation *allocation, const char *host)
{
    const struct assignment *assignment = assignments_find(&allocation->assignments, host);
    bool is_for_pe = assignment && assignment->binding_type == BINDING_PE;
    return text_or(is_for_pe ? assignment->core_names : NULL, "UNDEFINED");
}

static int write_hostfile(const struct shepherd *shepherd, struct drover_error *err)
{
    struct buffer text = { 0 };
    ARRAY_EACH(grant, &shepherd->start.allocation.grants)
        buffer_printf(&text, "%s %" PRId64 " %s@%s %s\n", grant->host, grant->slots, grant->queue,
                      grant->host, cores_for_pe(&shepherd->start.allocation, grant->host));
    int status =
        write_spool_file(shepherd, SPOOL_HOSTFILE, text.data, text.size, HOSTFILE_MODE, err);
    buffer_clear(&text);
    return status;
}

static int prepare(struct shepherd *shepherd, struct drover_error *err)
{
    const struct start *start = &shepherd->start;
    if (start->script.size && write_spool_file(shepherd, SPOOL_SCRIPT, start->script.data,
                                               start->script.size, SCRIPT_MODE, err) < 0)
        return -1;
    if (start->allocation.pe && write_hostfile(shepherd, err) < 0)
        return -1;
    shepherd->tmpdir = scratch_create(shepherd->site->root, start, &shepherd->spare, err);
    if (!shepherd->tmpdir)
        return -1;
    staging_redirect(shepherd);
    return container_prepare(shepherd, err);
}

int lifecycle_begin(struct shepherd *shepherd, struct drover_error *err)
{
    if (prepare(shepherd, err) < 0)
        return -1;
    struct begun begun = { .time = clock_now(),
                           .uid = shepherd->start.login.uid,
                           .gid = shepherd->start.login.gid,
                           .tmpdir = shepherd->tmpdir };
    if (spool_append(shepherd->record, MESSAGE_BEGUN, &begun, err) < 0)
        return -1;
    dialect_empty_output(shepherd);
    watch_begin(shepherd);
    if (shepherd->start.job.spec.interactive && shepherd_has_script(shepherd))
        shepherd->due.attach = deadline_in(ATTACH_SECONDS);
    return 0;
}

static void clean_up(struct shepherd *shepherd)
{
    if (shepherd->container)
        shepherd->site->executor->clean_up(shepherd->container);
    shepherd->container = NULL;
    if (shepherd->tmpdir && !shepherd->keeps_tmpdir)
        scratch_release(shepherd->tmpdir, &shepherd->start, &shepherd->spare);
}

/* Holds on to the record, and so to its lock, until it has the result or the master does. */
static void keep_trying(const struct shepherd *shepherd, const struct run_result *result)
{
    struct drover_error err;
    struct stat status;
    do
        clock_sleep(RETRY_MS);
    while (fstat(shepherd->record, &status) == 0 && status.st_nlink > 0 &&
           spool_append(shepherd->record, MESSAGE_RESULT, result, &err) < 0);
}

/* The spool has the result first, so it does not matter whether the execd hears it. */
static void report(struct shepherd *shepherd, const struct run_result *result)
{
    struct drover_error err;
    bool recorded = spool_append(shepherd->record, MESSAGE_RESULT, result, &err) == 0;
    message_encode(&shepherd->execd.out, MESSAGE_RESULT, result);
    if (channel_drain(&shepherd->execd, REPORT_MS) < 0 || !recorded)
        channel_close(&shepherd->execd);
    if (!recorded) {
        log_warning("job %" PRId64 ": %s", shepherd->start.job.id, err.message);
        keep_trying(shepherd, result);
    }
    close_fd(&shepherd->record);
    shepherd->concluded = true;
}

void lifecycle_abort(struct shepherd *shepherd, const struct drover_error *cause)
{
    clean_up(shepherd);
    struct run_result result =
        run_result_failed(shepherd->start.run, RUN_HOST_FAULT, cause->message);
    report(shepherd, &result);
    record_clear(&run_result_schema, &result);
    channel_close(&shepherd->execd);
}

static bool was_killed(const struct shepherd *shepherd)
{
    int64_t failed = shepherd->main.result.failed;
    return failed == FAILURE_KILLED || failed == FAILURE_LIMIT || failed == FAILURE_MIGRATED;
}

static void write_notice(const void *context)
{
    const struct shepherd *shepherd = context;
    const struct start *start = &shepherd->start;
    alarm(NOTICE_SECONDS); /* the file may be on a server that is gone */
    struct label job = job_task_label(start->job.id, job_is_array(&start->job.spec), start->task);
    char *path = streams_path(start, STDERR_FILENO);
    int fd = streams_open_output(path, false);
    if (fd >= 0 && was_killed(shepherd))
        dprintf(fd, "drover: job %s was %s\n", job.text, shepherd->main.result.reason);
    if (fd >= 0 && shepherd->post_failure)
        dprintf(fd, "drover: job %s: %s\n", job.text, shepherd->post_failure);
    close_fd(&fd);
    free(path);
}

void lifecycle_write_notice(struct shepherd *shepherd)
{
    bool has_files = shepherd_has_script(shepherd) && !shepherd->start.job.spec.interactive;
    if ((was_killed(shepherd) || shepherd->post_failure) && has_files &&
        !shepherd->has_written_notice)
        identity_run_as(&shepherd->start.login, write_notice, shepherd);
    shepherd->has_written_notice = true;
}

void lifecycle_conclude(struct shepherd *shepherd)
{
    if (shepherd->main.result.failed == FAILURE_LOST && shepherd->outcome == RUN_ENDED)
        shepherd->outcome = RUN_LOST;
    lifecycle_write_notice(shepherd);
    container_add_totals(shepherd, &shepherd->main.result.usage, container_steps_usage(shepherd));
    dialect_write_report(shepherd);
    if (!shepherd->keeps_tmpdir)
        keeping_save(shepherd);
    clean_up(shepherd);

    struct run_result result = { .run = shepherd->start.run, /* it borrows */
                                 .outcome = shepherd->outcome,
                                 .is_checkpointed = shepherd->checkpoints.is_taken,
                                 .is_cleaned = shepherd->has_run[STAGE_CLEAN],
                                 .main = shepherd->main.result,
                                 .queue_error = shepherd->queue_error,
                                 .disable_reason = shepherd->disable_reason };
    ARRAY_EACH(step, &shepherd->steps)
        *ARRAY_PUSH(&result.steps) = (*step)->result;
    report(shepherd, &result);
    ARRAY_CLEAR(&result.steps);
}
