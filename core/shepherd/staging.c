#include "shepherd/staging.h"

#include <inttypes.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/files.h"
#include "base/paths.h"
#include "libdrover/reach.h"
#include "shepherd/identity.h"
#include "shepherd/launch.h"
#include "shepherd/lifecycle.h"
#include "shepherd/parcels.h"
#include "shepherd/steps.h"
#include "shepherd/streams.h"

enum {
    RETRY_MS = 1000,
    /* A job's results wait this long for the master, and for the host that they are bound for. */
    PATIENCE_MS = 24 * 60 * 60 * 1000,
};

void staging_redirect(struct shepherd *shepherd)
{
    struct job_spec *spec = &shepherd->start.job.spec;
    if (!job_stages_files(spec))
        return;
    text_replace(&spec->directory, shepherd->tmpdir);
    text_replace(&spec->stdout_path, STAGED_STDOUT);
    text_replace(&spec->stderr_path, STAGED_STDERR);
}

static char *own_path(const struct shepherd *shepherd, const char *path)
{
    char *resolved = streams_resolve(&shepherd->start, path);
    char *name = staging_name(resolved);
    char *inside = path_join(shepherd->tmpdir, name);
    free(name);
    free(resolved);
    return inside;
}

static int fetch(const struct shepherd *shepherd, struct channel *channel, struct drover_error *err)
{
    ARRAY_EACH(listed, &shepherd->start.job.spec.stage_in) {
        char *path = own_path(shepherd, *listed);
        int status = parcels_receive(channel, path, err);
        free(path);
        if (status < 0)
            return -1;
    }
    return 0;
}

static int send_own(const struct shepherd *shepherd, struct channel *channel, const char *listed,
                    struct drover_error *err)
{
    char *path = own_path(shepherd, listed);
    int status = parcels_send(channel, path, err);
    free(path);
    return status;
}

static int deliver(const struct shepherd *shepherd, struct channel *channel,
                   struct drover_error *err)
{
    ARRAY_EACH(listed, &shepherd->start.job.spec.stage_out)
        if (send_own(shepherd, channel, *listed, err) < 0)
            return -1;
    if (send_own(shepherd, channel, STAGED_STDOUT, err) < 0 ||
        send_own(shepherd, channel, STAGED_STDERR, err) < 0)
        return -1;
    return parcels_await_done(channel, err);
}

static int try_once(const struct shepherd *shepherd, struct drover_client *client,
                    struct drover_error *err)
{
    bool is_in = shepherd->stage == STAGE_FILES_IN;
    struct file_query query = { .run = shepherd->start.run,
                                .purpose = is_in ? PURPOSE_STAGE_IN : PURPOSE_STAGE_OUT };
    struct file_pass granted;
    if (client_ask(client, MESSAGE_GET_FILE_PASS, &query, MESSAGE_FILE_PASS, &granted, err) < 0)
        return -1;
    struct channel channel;
    int status = reach_execd(client, &granted.pass, MESSAGE_COURIER, NULL, &channel, err);
    if (status == 0) {
        status = (is_in ? fetch : deliver)(shepherd, &channel, err);
        channel_close(&channel);
    }
    record_clear(&file_pass_schema, &granted);
    return status;
}

static bool may_pass(const struct drover_error *err)
{
    return err->code == DROVER_ERROR_AGAIN || err->code == DROVER_ERROR_UNREACHABLE;
}

/* Names of -stageout that the job has not made. The caller frees the result, which may be empty. */
static char *list_missing(const struct shepherd *shepherd)
{
    struct texts names = { 0 };
    ARRAY_EACH(listed, &shepherd->start.job.spec.stage_out) {
        char *path = own_path(shepherd, *listed);
        if (access(path, F_OK) < 0)
            texts_add(&names, basename(path));
        free(path);
    }
    char *list = texts_join(&names, ", ");
    texts_clear(&names);
    return list;
}

/* The master's order to end a run does not come a second time, to end the wait too. */
static int64_t patience_of(const struct shepherd *shepherd)
{
    if (shepherd->last_kill_order)
        return (int64_t)(shepherd->start.methods.terminate_seconds * MS_PER_SECOND);
    return PATIENCE_MS;
}

/* It runs no program, and so has to let go of the shepherd's descriptors by itself. */
static _Noreturn void enter(void *argument)
{
    struct launch launch = *(const struct launch *)argument;
    const struct shepherd *shepherd = launch.shepherd;
    struct drover_error err = { 0 };
    launch_detach();
    signal(SIGPIPE, SIG_IGN);
    launch.report = dup2(launch.report, HELPER_CHANNEL_FD);
    keep_only_descriptor(launch.report);
    if (identity_assume(&shepherd->start.login, &err) < 0)
        launch_give_up(&launch, FAILURE_STREAM, &err);
    struct drover_client *client = drover_client_create(shepherd->site->root);
    int64_t end = clock_monotonic() + patience_of(shepherd);
    while (try_once(shepherd, client, &err) < 0) {
        if (!may_pass(&err) || clock_monotonic() > end)
            launch_give_up(&launch, FAILURE_STREAM, &err);
        clock_sleep(RETRY_MS);
    }
    /* With no code of failure, the copying is done and only the job is at fault. */
    char *missing = shepherd->stage == STAGE_FILES_OUT ? list_missing(shepherd) : NULL;
    if (missing && *missing) {
        error_set(&err, DROVER_ERROR_NOT_FOUND, "it made no %s to stage out", missing);
        launch_give_up(&launch, FAILURE_NONE, &err);
    }
    _exit(EXIT_SUCCESS);
}

void staging_begin(struct shepherd *shepherd)
{
    shepherd->cut = CUT_NONE;
    if (shepherd->stage == STAGE_FILES_OUT)
        lifecycle_write_notice(shepherd);
    steps_start_helper(shepherd, &shepherd->method, enter);
}

/* Takes over the reason. An earlier failure keeps its code. */
static void add_failure(struct shepherd *shepherd, enum failure failure, char *reason)
{
    struct step_result *main = &shepherd->main.result;
    char *whole = main->failed ? xformat("%s; %s", main->reason, reason) : xstrdup(reason);
    free(main->reason);
    main->reason = whole;
    if (!main->failed)
        main->failed = failure;
    /* Many clients look at nothing but the exit status. */
    if (!main->exit_status)
        main->exit_status = EXIT_FAILURE;
    free(reason);
}

/* The new name starts with no digit, so the execd does not take it for a stray. */
static void keep_files(struct shepherd *shepherd, const char *cause)
{
    const char *name = basename(shepherd->tmpdir);
    char *kept = xformat("%.*sunstaged.%s.%" PRId64, (int)(name - shepherd->tmpdir),
                         shepherd->tmpdir, name, shepherd->start.run);
    bool has_moved = rename(shepherd->tmpdir, kept) == 0;
    add_failure(shepherd, FAILURE_STREAM,
                xformat("its files were not staged out, and are kept in %s on %s: %s",
                        has_moved ? kept : shepherd->tmpdir, shepherd_host(shepherd), cause));
    shepherd->keeps_tmpdir = true;
    free(kept);
}

void staging_end(struct shepherd *shepherd)
{
    const struct step_result *result = &shepherd->method.result;
    const char *cause = text_or(result->reason, "the copying was killed");
    shepherd->due.method = 0;
    if (result->exit_status == EXIT_SUCCESS)
        return;
    if (shepherd->stage == STAGE_FILES_IN && shepherd->cut != CUT_BY_KILL) {
        shepherd->outcome = RUN_CANNOT_START;
        add_failure(shepherd, FAILURE_STREAM, xformat("cannot stage in: %s", cause));
    }
    if (shepherd->stage == STAGE_FILES_IN || !shepherd->has_run[STAGE_JOB])
        return;
    bool is_only_incomplete = result->reason && !result->failed;
    if (!is_only_incomplete)
        keep_files(shepherd, cause);
    else if (!shepherd->main.result.exit_status)
        add_failure(shepherd, FAILURE_STREAM, xstrdup(cause));
}
