#include "execd/runs.h"

#include <ctype.h>
#include <dirent.h>
#include <inttypes.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/log.h"
#include "base/paths.h"
#include "execd/leftovers.h"
#include "execd/pool.h"
#include "execd/spawner.h"
#include "execd/uplink.h"
#include "helper/helper.h"
#include "wire/spool.h"

enum {
    INSPECTION_MS = 250
};

enum phase {
    LOOKING_UP, /* the owner */
    QUEUED,     /* for a shepherd */
    SUPERVISED, /* its shepherd is connected */
    ORPHANED,   /* its shepherd is not, so the spool has to tell */
    CLEANING,   /* its shepherd was killed, and a helper is killing the rest */
    ENDED,
};

struct host_run {
    int64_t id;
    struct execd *execd;
    enum phase phase;
    struct start *start; /* until a shepherd has it */
    struct pool_claim claim;
    struct link *shepherd;
    struct helper *cleaner;
    struct order order; /* the latest, if its run is set */
    struct run_result result;
    bool is_adopted; /* so its owner is not known */
    /* Never a lost run: the next execd would clear up after that again, and kill its rerun. */
    bool is_reusable;
};

static struct host_run *add_run(struct execd *execd, int64_t id, enum phase phase)
{
    struct host_run *run = xalloc(sizeof *run);
    *run = (struct host_run){ .id = id, .execd = execd, .phase = phase };
    map_put_id(&execd->runs, &run->id, run);
    return run;
}

static void drop_start(struct host_run *run)
{
    if (run->start)
        record_clear(&start_schema, run->start);
    free(run->start);
    run->start = NULL;
}

static void free_run(struct host_run *run)
{
    drop_start(run);
    helper_release(run->cleaner);
    link_close(run->shepherd);
    record_clear(&order_schema, &run->order);
    record_clear(&run_result_schema, &run->result);
    free(run);
}

/* Takes over what `result` owns. */
static void end_run(struct host_run *run, struct run_result *result)
{
    link_close(run->shepherd);
    run->shepherd = NULL;
    run->phase = ENDED;
    run->result = *result;
    run->result.run = run->id;
    *result = (struct run_result){ 0 };
    if (pool_is_backed_up(run->execd))
        uplink_send_soon(run->execd, MESSAGE_RESULT, &run->result);
    else
        uplink_send(run->execd, MESSAGE_RESULT, &run->result);
}

static void fail_run(struct host_run *run, enum run_outcome outcome, const char *reason)
{
    struct run_result result = run_result_failed(run->id, outcome, reason);
    end_run(run, &result);
}

static void on_cleaned(void *owner)
{
    struct host_run *run = owner;
    helper_release(run->cleaner);
    run->cleaner = NULL;
    fail_run(run, RUN_LOST, "its shepherd was killed, or its host was rebooted");
}

static void on_cleaner_message(void *owner, struct message *message)
{
    (void)message;
    on_cleaned(owner);
}

static const struct link_handlers cleaner_handlers = { .message = on_cleaner_message,
                                                       .lost = on_cleaned };

/* The master may run the task again as soon as it hears, so it hears only once nothing is left. */
static void clean_up_after(struct host_run *run, const struct begun *begun)
{
    log_warning("the shepherd of run %" PRId64 " left no result", run->id);
    run->phase = CLEANING;
    spawner_tidy(run->execd);
    run->cleaner = spawner_clean_up(run->execd, begun, &cleaner_handlers, run);
    if (!run->cleaner)
        on_cleaned(run);
}

static void conclude_from_spool(struct host_run *run, enum spool_state state,
                                struct spool_contents *contents)
{
    if (state == SPOOL_FINISHED) {
        end_run(run, &contents->result);
    } else if (state == SPOOL_UNUSED) {
        fail_run(run, RUN_HOST_FAULT, "a shepherd died before it started its job");
    } else if (state == SPOOL_ABANDONED) {
        clean_up_after(run, &contents->begun);
    }
}

static void inspect_orphans(uv_timer_t *timer)
{
    struct execd *execd = CONTAINER_OF(timer, struct execd, inspection);
    bool any_left = false;
    size_t position = 0;
    for (struct host_run *run; (run = map_next(&execd->runs, &position));) {
        if (run->phase != ORPHANED)
            continue;
        struct spool_contents contents;
        conclude_from_spool(run, spool_inspect(execd->daemon.root, run->id, &contents), &contents);
        spool_contents_clear(&contents);
        any_left = any_left || run->phase == ORPHANED;
    }
    if (any_left)
        uv_timer_start(timer, inspect_orphans, INSPECTION_MS, 0);
}

static void on_shepherd_lost(void *owner)
{
    struct host_run *run = owner;
    link_close(run->shepherd);
    run->shepherd = NULL;
    run->phase = ORPHANED;
    uv_timer_start(&run->execd->inspection, inspect_orphans, INSPECTION_MS, 0);
}

static void on_shepherd_message(void *owner, struct message *message)
{
    struct host_run *run = owner;
    if (message->type == MESSAGE_USAGE)
        uplink_send(run->execd, MESSAGE_USAGE, message->body);
    if (message->type != MESSAGE_RESULT)
        return;
    run->is_reusable = !run->is_adopted;
    pool_return(run->execd, run->shepherd, run->claim.uid);
    run->shepherd = NULL;
    end_run(run, message->body);
}

static const struct link_handlers shepherd_handlers = { .message = on_shepherd_message,
                                                        .lost = on_shepherd_lost };

static void pass_order(struct host_run *run)
{
    if (!run->shepherd || !run->order.run)
        return;
    link_send(run->shepherd, MESSAGE_ORDER, &run->order);
    run->order.signal = 0;
}

static void on_served(struct pool_claim *claim, struct link *shepherd, const char *fault)
{
    struct host_run *run = CONTAINER_OF(claim, struct host_run, claim);
    struct drover_error err;
    run->shepherd = shepherd;
    int record = shepherd ? leftovers_claim(run->execd, run->id, claim->uid, &err) : -1;
    if (record < 0) {
        fail_run(run, RUN_HOST_FAULT, shepherd ? err.message : fault);
    } else {
        run->phase = SUPERVISED;
        link_hand_over(shepherd, &shepherd_handlers, run);
        link_attach(shepherd, record);
        link_send(shepherd, MESSAGE_START, run->start);
        pass_order(run);
    }
    drop_start(run);
}

static int check_owner(const struct host_run *run, const struct user *user,
                       struct drover_error *err)
{
    const char *name = text_or(run->start->job.owner.name, "");
    const char *host = run->execd->daemon.host;
    if (!user->login.name)
        return FAIL(err,
                    "user \"%s\" is not known on host %s; add the account there, or keep the job "
                    "away with -l h=\\!%s",
                    name, host, host);
    if (user->login.uid == 0 && run->start->job.owner.uid != 0)
        return FAIL(err, "user \"%s\" is root on host %s, but not where the job came from", name,
                    host);
    if (geteuid() != 0 && user->login.uid != geteuid())
        return FAIL(err, "the execd on %s does not run as root, so it cannot become \"%s\"", host,
                    name);
    return 0;
}

/* Numbers of groups may mean something else where the job came from. */
static bool came_from_here(const struct execd *execd, const struct job_record *job)
{
    return job->origin ? strcasecmp(job->origin, execd->daemon.host) == 0 : !execd->is_remote;
}

/* A job keeps the group that it was submitted under, if its owner is in that here too. */
static void keep_group(struct login *login, int64_t wanted)
{
    ARRAY_EACH(group, &login->groups)
        if (*group == wanted)
            login->gid = wanted;
}

static void on_owner_found(void *context, const struct user *user)
{
    struct host_run *run = context;
    struct drover_error err;
    if (run->execd->stopping) {
        free_run(run);
        return;
    }
    record_clear(&login_schema, &run->start->login);
    record_copy(&login_schema, &run->start->login, &user->login);
    keep_group(&run->start->login, run->start->job.owner.gid);
    if (check_owner(run, user, &err) < 0) {
        fail_run(run, RUN_CANNOT_START, err.message);
        drop_start(run);
        return;
    }
    run->phase = QUEUED;
    run->claim = (struct pool_claim){ .uid = user->login.uid, .served = on_served };
    pool_claim(run->execd, &run->claim);
}

void runs_start(struct execd *execd, struct start *start)
{
    if (map_get_id(&execd->runs, start->run))
        return;
    struct host_run *run = add_run(execd, start->run, LOOKING_UP);
    run->start = xalloc(sizeof *run->start);
    *run->start = *start;
    *start = (struct start){ 0 };
    const struct owner *owner = &run->start->job.owner;
    int64_t gid = came_from_here(execd, &run->start->job) ? owner->gid : USERS_OWN_GROUP;
    users_find(execd->users, text_or(owner->name, ""), owner->uid, gid, on_owner_found, run);
}

void runs_order(struct execd *execd, const struct order *order)
{
    struct host_run *run = map_get_id(&execd->runs, order->run);
    if (!run)
        return;
    record_clear(&order_schema, &run->order);
    record_copy(&order_schema, &run->order, order);
    pass_order(run);
}

void runs_forget(struct execd *execd, int64_t id)
{
    struct host_run *run = map_get_id(&execd->runs, id);
    if (!run || run->phase != ENDED)
        return;
    if (run->is_reusable)
        leftovers_add(execd, id, run->claim.uid);
    else
        spool_remove(execd->daemon.root, id);
    map_remove_id(&execd->runs, id);
    free_run(run);
}

int runs_adopt(struct execd *execd, int64_t id, struct link *shepherd)
{
    struct host_run *run = map_get_id(&execd->runs, id);
    if (!run || run->phase != ORPHANED)
        return -1;
    link_hand_over(shepherd, &shepherd_handlers, run);
    run->shepherd = shepherd;
    run->phase = SUPERVISED;
    run->is_adopted = true;
    pass_order(run);
    return 0;
}

struct link *runs_find_shepherd(const struct execd *execd, int64_t id)
{
    const struct host_run *run = map_get_id(&execd->runs, id);
    return run ? run->shepherd : NULL;
}

void runs_list(const struct execd *execd, struct integers *ids)
{
    size_t position = 0;
    for (const struct host_run *run; (run = map_next(&execd->runs, &position));)
        *ARRAY_PUSH(ids) = run->id;
}

bool runs_have_shepherds(const struct execd *execd)
{
    size_t position = 0;
    for (const struct host_run *run; (run = map_next(&execd->runs, &position));)
        if (run->phase == SUPERVISED || run->phase == ORPHANED)
            return true;
    return false;
}

void runs_resend_results(struct execd *execd)
{
    size_t position = 0;
    for (const struct host_run *run; (run = map_next(&execd->runs, &position));)
        if (run->phase == ENDED)
            uplink_send(execd, MESSAGE_RESULT, &run->result);
}

/* A reboot can lose the record that named a temporary directory. `known` are being dealt with. */
static void remove_stray_directories(struct execd *execd, const struct texts *known)
{
    char *parent = path_join(execd->daemon.root, PATH_TMP);
    DIR *directory = opendir(parent);
    for (const struct dirent *entry; directory && (entry = readdir(directory));) {
        char *path = path_join(parent, entry->d_name);
        struct stat status;
        if (isdigit((unsigned char)entry->d_name[0]) && !texts_contain(known, path) &&
            lstat(path, &status) == 0 && S_ISDIR(status.st_mode)) {
            struct begun begun = { .uid = status.st_uid, .gid = status.st_gid, .tmpdir = path };
            helper_release(spawner_clean_up(execd, &begun, &cleaner_handlers, NULL));
        }
        free(path);
    }
    if (directory)
        closedir(directory);
    free(parent);
}

/* A run that was never begun is left out of HELLO, and so the master sends it again. */
int runs_recover(struct execd *execd, struct drover_error *err)
{
    struct integers ids = { 0 };
    if (spool_list(execd->daemon.root, &ids, err) < 0)
        return -1;
    spool_remove_unrecorded(execd->daemon.root);
    struct texts tmpdirs = { 0 };
    bool any_alive = false;
    ARRAY_EACH(id, &ids) {
        struct spool_contents contents;
        enum spool_state state = spool_inspect(execd->daemon.root, *id, &contents);
        any_alive = any_alive || state == SPOOL_IN_USE;
        if (state == SPOOL_ABANDONED && contents.begun.tmpdir)
            texts_add(&tmpdirs, contents.begun.tmpdir);
        if (state == SPOOL_UNUSED)
            spool_remove(execd->daemon.root, *id);
        else
            conclude_from_spool(add_run(execd, *id, ORPHANED), state, &contents);
        spool_contents_clear(&contents);
    }
    if (!any_alive)
        remove_stray_directories(execd, &tmpdirs);
    texts_clear(&tmpdirs);
    ARRAY_CLEAR(&ids);
    uv_timer_start(&execd->inspection, inspect_orphans, INSPECTION_MS, 0);
    return 0;
}

void runs_stop(struct execd *execd)
{
    size_t position = 0;
    for (struct host_run *run; (run = map_next(&execd->runs, &position));)
        if (run->phase != LOOKING_UP) /* on_owner_found frees those */
            free_run(run);
    map_clear(&execd->runs);
    uv_close((uv_handle_t *)&execd->inspection, NULL);
}
