#include "shepherd/dialect_variables.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <string.h>
#include <sys/param.h>

#include "base/files.h"
#include "base/paths.h"
#include "model/environment.h"
#include "model/lsf_words.h"
#include "shepherd/streams.h"

#define NODE_FILE "nodes"
#define NODE_FILE_MODE 0644

enum {
    LSB_HOSTS_MAX = 4096 /* beyond it, LSF leaves the variable out */
};

static void set_number(struct texts *environment, const char *name, int64_t value)
{
    environment_set(environment, name, label_format("%" PRId64, value).text);
}

/* Frees the value. */
static void set_owned(struct texts *environment, const char *name, char *value)
{
    environment_set(environment, name, value);
    free(value);
}

/* A host's name for each rank, each followed by `end`. The caller frees the result. */
static char *host_for_each_rank(const struct allocation *allocation, int64_t slots_per_rank,
                                char end)
{
    struct buffer text = { 0 };
    struct integers firsts = allocation_first_grants(allocation);
    ARRAY_EACH(first, &firsts) {
        const char *host = allocation->grants.items[*first].host;
        for (int64_t slots = allocation_slots_on(allocation, host); slots > 0;
             slots -= slots_per_rank)
            buffer_printf(&text, "%s%c", host, end);
    }
    ARRAY_CLEAR(&firsts);
    return buffer_take_text(&text);
}

static void set_lsf_hosts(const struct allocation *allocation, struct texts *environment)
{
    struct texts counts = { 0 };
    struct integers firsts = allocation_first_grants(allocation);
    ARRAY_EACH(first, &firsts) {
        const char *host = allocation->grants.items[*first].host;
        texts_adopt(&counts, xformat("%s %" PRId64, host, allocation_slots_on(allocation, host)));
    }
    set_owned(environment, "LSB_MCPU_HOSTS", texts_join(&counts, " "));
    texts_clear(&counts);
    ARRAY_CLEAR(&firsts);

    char *hosts = host_for_each_rank(allocation, 1, ' ');
    size_t length = strlen(hosts);
    if (length > 0)
        hosts[length - 1] = '\0';
    environment_set(environment, "LSB_HOSTS", length <= LSB_HOSTS_MAX ? hosts : NULL);
    free(hosts);
    set_number(environment, "LSB_DJOB_NUMPROC", allocation_slots(allocation));
    set_number(environment, "LSB_MAX_NUM_PROCESSORS", allocation_slots(allocation));
}

static void set_lsf_task(const struct start *start, struct texts *environment)
{
    const struct job_spec *spec = &start->job.spec;
    int64_t index = lsf_job_index(spec, start->task);
    struct label brackets = label_format("[%" PRId64 "]", index);
    const char *suffix = job_is_array(spec) ? brackets.text : "";
    const struct indexes *indexes = &spec->dialect.indexes;
    set_number(environment, "LSB_JOBID", start->job.id);
    set_owned(environment, "LSB_BATCH_JID", xformat("%" PRId64 "%s", start->job.id, suffix));
    set_owned(environment, "LSB_JOBNAME", xformat("%s%s", lsf_job_name(spec), suffix));
    set_number(environment, "LSB_JOBINDEX", index);
    set_number(environment, "LSB_JOBINDEX_END", lsf_job_index(spec, spec->tasks.last));
    set_number(environment, "LSB_JOBINDEX_STEP",
               indexes->count ? indexes->items[indexes->count - 1].step : spec->tasks.step);
}

static char *lsf_path(const struct start *start, const char *path)
{
    int64_t index = lsf_job_index(&start->job.spec, start->task);
    return path ? lsf_expand_path(path, start->job.id, index) : NULL;
}

static void set_lsf(const struct shepherd *shepherd, struct texts *environment)
{
    const struct start *start = &shepherd->start;
    const struct job_spec *spec = &start->job.spec;
    set_lsf_task(start, environment);
    set_lsf_hosts(&start->allocation, environment);
    set_owned(environment, "LSB_DJOB_HOSTFILE", path_join(shepherd->tmpdir, NODE_FILE));
    set_owned(environment, "LSB_DJOB_RANKFILE", path_join(shepherd->tmpdir, NODE_FILE));
    set_owned(environment, "LSB_OUTPUTFILE", lsf_path(start, spec->stdout_path));
    set_owned(environment, "LSB_ERRORFILE", lsf_path(start, spec->stderr_path));
    environment_set(environment, "LSB_QUEUE", start_grant(start)->queue);
    environment_set(environment, "LSB_PROJECT_NAME",
                    text_or(spec->account, text_or(spec->project, "default")));
    environment_set(environment, "LSB_JOBGROUP", settings_get(&spec->dialect.typed, "-g"));
    environment_set(environment, "LSB_SUB_HOST", spec->submit_host);
    environment_set(environment, "LS_SUBCWD", spec->submit_directory);
    environment_set(environment, "LS_EXECCWD", streams_directory(start));
    environment_set(environment, "LSB_INTERACTIVE", spec->interactive ? "Y" : NULL);
    environment_set(environment, "LSB_RESTART", start->restarted ? "Y" : NULL);
    bool has_run = shepherd->stage > STAGE_JOB && shepherd->has_run[STAGE_JOB];
    const struct step_result *result = &shepherd->main.result;
    /* It is a status as wait(2) gives it. */
    int64_t status = result->signal ? result->signal : result->exit_status << 8;
    environment_set(environment, "LSB_JOBEXIT_STAT",
                    has_run ? label_format("%" PRId64, status).text : NULL);
}

static void set_pbs_origin(const struct start *start, struct texts *environment)
{
    static const char *const names[] = { "HOME", "LOGNAME", "MAIL", "PATH", "SHELL", "TZ" };
    for (size_t i = 0; i < LENGTH_OF(names); i++) {
        const char *value = environment_get(environment, label_format("SGE_O_%s", names[i]).text);
        set_owned(environment, label_format("PBS_O_%s", names[i]).text, xstrdup(value));
    }
    environment_set(environment, "PBS_O_HOST", start->job.spec.submit_host);
    environment_set(environment, "PBS_O_WORKDIR", start->job.spec.submit_directory);
    environment_set(environment, "PBS_O_QUEUE", start_grant(start)->queue);
}

static void set_pbs_sizes(const struct start *start, struct texts *environment)
{
    const struct allocation *allocation = &start->allocation;
    struct integers firsts = allocation_first_grants(allocation);
    int64_t slots_here = allocation_slots_on(allocation, start_grant(start)->host);
    set_number(environment, "PBS_NUM_NODES", (int64_t)firsts.count);
    ARRAY_CLEAR(&firsts);
    set_number(environment, "PBS_NP", allocation_slots(allocation));
    set_number(environment, "PBS_NUM_PPN", slots_here);
    set_number(environment, "NCPUS", slots_here);
    double seconds = request_limit(&start->job.spec.request, RESOURCE_H_RT);
    environment_set(environment, "PBS_WALLTIME",
                    seconds < INT32_MAX ? label_format("%.0f", seconds).text : NULL);
}

static void set_pbs(const struct shepherd *shepherd, struct texts *environment)
{
    const struct start *start = &shepherd->start;
    const struct job_spec *spec = &start->job.spec;
    struct label index = label_format("%" PRId64, lsf_job_index(spec, start->task));
    bool is_array = job_is_array(spec);
    set_owned(environment, "PBS_JOBID", streams_pbs_id(start));
    environment_set(environment, "PBS_JOBNAME", spec->name);
    environment_set(environment, "PBS_ARRAYID", is_array ? index.text : NULL);
    environment_set(environment, "PBS_ARRAY_INDEX", is_array ? index.text : NULL);
    set_owned(environment, "PBS_ARRAY_ID",
              is_array ? xformat("%" PRId64 "[]", start->job.id) : NULL);
    environment_set(environment, "PBS_QUEUE", start_grant(start)->queue);
    environment_set(environment, "PBS_ENVIRONMENT",
                    spec->interactive ? "PBS_INTERACTIVE" : "PBS_BATCH");
    environment_set(environment, "PBS_JOBDIR", streams_directory(start));
    set_owned(environment, "PBS_NODEFILE", path_join(shepherd->tmpdir, NODE_FILE));
    set_pbs_origin(start, environment);
    set_pbs_sizes(start, environment);
}

void dialect_set_variables(const struct shepherd *shepherd, struct texts *environment)
{
    int64_t kind = shepherd->start.job.spec.dialect.kind;
    if (kind == DIALECT_LSF)
        set_lsf(shepherd, environment);
    else if (kind == DIALECT_PBS)
        set_pbs(shepherd, environment);
}

/* PBS Pro's mpiprocs gives each host fewer lines than it has slots. */
static char *node_lines(const struct start *start)
{
    int64_t slots_per_rank = MIN(MAX(start->job.spec.dialect.slots_per_rank, 1), SLOTS_MAX);
    return host_for_each_rank(&start->allocation, slots_per_rank, '\n');
}

int dialect_write_nodes(const struct shepherd *shepherd, struct drover_error *err)
{
    if (shepherd->start.job.spec.dialect.kind == DIALECT_GRID_ENGINE)
        return 0;
    char *path = path_join(shepherd->tmpdir, NODE_FILE);
    char *lines = node_lines(&shepherd->start);
    int fd = open(path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, NODE_FILE_MODE);
    int status = 0;
    /* An earlier stage or step may have written it. */
    if (fd < 0 ? errno != EEXIST : write_all(fd, lines, strlen(lines)) < 0)
        status = FAIL(err, "cannot write the node file %s: %m", path);
    close_fd(&fd);
    free(lines);
    free(path);
    return status;
}
