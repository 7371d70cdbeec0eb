#include "shepherd/variables.h"

#include <inttypes.h>
#include <string.h>

#include "base/paths.h"
#include "model/environment.h"
#include "model/license.h"
#include "shepherd/dialect_variables.h"
#include "shepherd/streams.h"
#include "wire/spool.h"

#define ADMINISTRATION_PATH "/usr/local/sbin:/usr/sbin:/sbin"
#define SYSTEM_PATH "/usr/local/bin:/bin:/usr/bin"

static void add(struct texts *variables, const char *name, const char *value)
{
    if (value)
        texts_adopt(variables, environment_entry(name, value));
}

static void add_number(struct texts *variables, const char *name, int64_t value)
{
    add(variables, name, label_format("%" PRId64, value).text);
}

static void add_spool_path(struct texts *variables, const char *name,
                           const struct shepherd *shepherd, const char *file)
{
    char *path = spool_path(shepherd->site->root, shepherd->start.run, file);
    add(variables, name, path);
    free(path);
}

static void add_task(struct texts *variables, const struct start *start)
{
    const struct task_range *tasks = &start->job.spec.tasks;
    static const char *const names[] = { "SGE_TASK_ID", "SGE_TASK_FIRST", "SGE_TASK_LAST",
                                         "SGE_TASK_STEPSIZE" };
    const int64_t values[] = { start->task, tasks->first, tasks->last, tasks->step };
    for (size_t i = 0; i < LENGTH_OF(names); i++) {
        if (job_is_array(&start->job.spec))
            add_number(variables, names[i], values[i]);
        else
            add(variables, names[i], "undefined");
    }
}

static const char *restart_code(const struct start *start)
{
    if (start->checkpoint.has_checkpoint && start->checkpoint.is_application_level)
        return "2";
    return start->restarted || start->checkpoint.has_checkpoint ? "1" : "0";
}

static void add_job(struct texts *variables, const struct shepherd *shepherd)
{
    const struct start *start = &shepherd->start;
    const struct job_spec *spec = &start->job.spec;
    add_number(variables, "JOB_ID", start->job.id);
    add(variables, "JOB_NAME", spec->name);
    add(variables, "REQUEST", spec->name);
    add(variables, "REQNAME", spec->name);
    add(variables, "ENVIRONMENT", "BATCH");
    add(variables, "RESTARTED", restart_code(start));
    char *licenses = license_seats_only(start->allocation.licenses);
    add(variables, "DROVER_LICENSES", licenses);
    free(licenses);
    add(variables, "SGE_CKPT_ENV", start->checkpoint.name);
    add(variables, "SGE_CKPT_DIR", start->checkpoint.directory);
    add(variables, "SGE_ACCOUNT", text_or(spec->account, DEFAULT_ACCOUNT));
    add(variables, "SGE_CWD_PATH", streams_directory(start));
    add(variables, "SGE_O_HOST", spec->submit_host);
    add(variables, "SGE_O_WORKDIR", spec->submit_directory);
    if (spec->binary)
        add(variables, "JOB_SCRIPT", spec->interactive ? "QRSH" : spec->command);
    else
        add_spool_path(variables, "JOB_SCRIPT", shepherd, SPOOL_SCRIPT);
    add_task(variables, start);
    if (shepherd->stage > STAGE_JOB && shepherd->has_run[STAGE_JOB])
        add_number(variables, "JOB_EXIT_STATUS", shepherd->main.result.exit_status);
}

static int64_t count_hosts(const struct allocation *allocation)
{
    struct integers firsts = allocation_first_grants(allocation);
    int64_t count = (int64_t)firsts.count;
    ARRAY_CLEAR(&firsts);
    return count;
}

static void add_place(struct texts *variables, const struct shepherd *shepherd)
{
    const struct allocation *allocation = &shepherd->start.allocation;
    add(variables, "QUEUE", start_grant(&shepherd->start)->queue);
    add(variables, "HOSTNAME", shepherd_host(shepherd));
    add_number(variables, "NSLOTS", allocation_slots(allocation));
    add_number(variables, "NHOSTS", count_hosts(allocation));
    add_number(variables, "NQUEUES", (int64_t)allocation->grants.count);
    add(variables, "PE", allocation->pe);
    if (allocation->pe)
        add_spool_path(variables, "PE_HOSTFILE", shepherd, SPOOL_HOSTFILE);
    add(variables, "ARC", shepherd->start.arch);
    add(variables, "SGE_ARCH", shepherd->start.arch);
    add(variables, "TMPDIR", shepherd->tmpdir);
    add(variables, "TMP", shepherd->tmpdir);
    add(variables, "SGE_JOB_SPOOL_DIR", shepherd->tmpdir);
    ARRAY_EACH(entry, &shepherd->start.variables)
        texts_add(variables, *entry);
}

static void add_cluster(struct texts *variables, const struct site *site)
{
    add(variables, "DROVER_ROOT", site->root);
    add(variables, "SGE_ROOT", site->root);
    add(variables, "SGE_CELL", CELL_NAME);
    add(variables, "SGE_CLUSTER_NAME", CLUSTER_NAME);
    add(variables, "SGE_BINARY_PATH", site->commands);
}

static void add_user(struct texts *variables, const struct login *login)
{
    add(variables, "USER", login->name);
    add(variables, "LOGNAME", login->name);
    add(variables, "HOME", login->home);
    add(variables, "SHELL", login->shell);
}

/* A job that submits jobs must find this cluster's qsub, and not another that is installed. */
static void add_path(struct texts *variables, const struct shepherd *shepherd, const char *passed)
{
    const char *commands = shepherd->site->commands;
    char *path;
    if (passed || strcmp(commands, "/usr/bin") == 0)
        path = xformat("%s:%s", shepherd->tmpdir, text_or(passed, SYSTEM_PATH));
    else
        path = xformat("%s:%s:" SYSTEM_PATH, shepherd->tmpdir, commands);
    add(variables, "PATH", path);
    free(path);
}

static void drop_assignment(struct texts *environment)
{
    size_t kept = 0;
    ARRAY_EACH(entry, environment) {
        if (text_starts_with(*entry, BINDING_VARIABLE "=") ||
            text_starts_with(*entry, IDS_VARIABLE_PREFIX))
            free(*entry);
        else
            environment->items[kept++] = *entry;
    }
    environment->count = kept;
}

struct texts variables_for_step(const struct shepherd *shepherd,
                                const struct attachment *attachment)
{
    struct texts environment = { 0 };
    struct texts additions = { 0 };
    environment_unpack(&environment, &shepherd->start.environment);
    if (attachment) {
        environment_unpack(&additions, &attachment->environment);
        environment_merge(&environment, &additions);
        texts_clear(&additions);
    }
    /* With -V from inside another job, these would be that job's. */
    environment_set(&environment, "SGE_CKPT_ENV", NULL);
    environment_set(&environment, "PE", NULL);
    environment_set(&environment, "PE_HOSTFILE", NULL);
    environment_set(&environment, "JOB_EXIT_STATUS", NULL);
    drop_assignment(&environment);

    add_job(&additions, shepherd);
    add_place(&additions, shepherd);
    add_cluster(&additions, shepherd->site);
    add_user(&additions, &shepherd->start.login);
    add_path(&additions, shepherd, environment_get(&environment, "PATH"));
    environment_merge(&environment, &additions);
    dialect_set_variables(shepherd, &environment);
    hook_variables_apply(&shepherd->hook_variables, &environment);
    texts_clear(&additions);
    return environment;
}

void variables_confine(const struct shepherd *shepherd, struct texts *environment)
{
    const struct texts *confined = &shepherd->start.confined_variables;
    if (confined->count == 0 || !(shepherd->site->abilities & DROVER_CAN_DENY_DEVICES))
        return;
    ARRAY_EACH(entry, environment) {
        /* What a hook has set in place of the master's value stands. */
        if (!texts_contain(&shepherd->start.variables, *entry))
            continue;
        size_t length = strcspn(*entry, "=") + 1;
        ARRAY_EACH(other, confined)
            if (strncmp(*entry, *other, length) == 0)
                text_replace(entry, *other);
    }
}

struct texts variables_for_other_user(const struct shepherd *shepherd, const struct login *user)
{
    struct texts environment = { 0 };
    add_job(&environment, shepherd);
    add_place(&environment, shepherd);
    add_cluster(&environment, shepherd->site);
    add_user(&environment, user);
    add(&environment, "SGE_O_LOGNAME", shepherd->start.login.name);
    add(&environment, "PWD", "/");
    char *path = xformat("%s:" ADMINISTRATION_PATH ":" SYSTEM_PATH, shepherd->site->commands);
    add(&environment, "PATH", path);
    free(path);
    /* Programs would put their temporary files where the job's owner can replace them. */
    environment_set(&environment, "TMPDIR", NULL);
    environment_set(&environment, "TMP", NULL);
    return environment;
}
