#include "shepherd/container.h"

#include <inttypes.h>
#include <signal.h>
#include <sys/param.h>

#include "base/log.h"
#include "shepherd/executors.h"

/* The kernel's own ratio. Nice values count only within a container, so the weight stands in. */
#define WEIGHT_PER_NICE_STEP 1.25

static int64_t slots_here(const struct shepherd *shepherd)
{
    return allocation_slots_on(&shepherd->start.allocation, shepherd_host(shepherd));
}

static double weight_at(const struct shepherd *shepherd, int64_t nice)
{
    double weight = (double)slots_here(shepherd);
    for (; nice > 0; nice--)
        weight /= WEIGHT_PER_NICE_STEP;
    for (; nice < 0; nice++)
        weight *= WEIGHT_PER_NICE_STEP;
    return weight;
}

void container_weigh(const struct shepherd *shepherd, int64_t nice)
{
    if (shepherd->container && shepherd->site->executor->set_cpu_weight)
        shepherd->site->executor->set_cpu_weight(shepherd->container, weight_at(shepherd, nice));
}

/* What every run gets is left out: the log has said that once, at the start. */
static uint32_t abilities_needed(const struct drover_run_info *run)
{
    uint32_t needed = 0;
    if (run->memory_bytes)
        needed |= DROVER_CAN_LIMIT_MEMORY;
    if (run->soft_memory_bytes)
        needed |= DROVER_CAN_LIMIT_SOFTLY;
    if (run->memory_and_swap_bytes)
        needed |= DROVER_CAN_LIMIT_SWAP;
    if (*run->denied_devices)
        needed |= DROVER_CAN_DENY_DEVICES;
    if (run->freezes)
        needed |= DROVER_CAN_FREEZE;
    return needed;
}

static void log_shortfall(const struct shepherd *shepherd, const struct drover_run_info *run)
{
    static int64_t last_job; /* an array would fill the log */
    uint32_t missing = abilities_needed(run) & ~shepherd->site->abilities;
    if (!missing || run->job == last_job)
        return;
    last_job = run->job;
    char *what = executors_describe(missing);
    log_warning("job %" PRId64 ": this host cannot enforce %s; \"drover status\" says why",
                run->job, what);
    free(what);
}

static bool confines_memory(const struct start *start)
{
    bool may_use_others = start->memory_policy == DROVER_MEMORY_PREFERRED ||
                          start->memory_policy == DROVER_MEMORY_LOCAL;
    return start->containment.confines_cpus && start->containment.confines_memory &&
           !may_use_others;
}

int container_prepare(struct shepherd *shepherd, struct drover_error *err)
{
    struct start *start = &shepherd->start;
    const struct containment *containment = &start->containment;
    struct drover_run_info run = {
        .size = sizeof run,
        .job = start->job.id,
        .task = start->task,
        .slots = slots_here(shepherd),
        .uid = (uid_t)start->login.uid,
        .cpus = text_or(start->cpus, ""),
        .memory_nodes = text_or(start->memory_nodes, ""),
        .memory_policy = (enum drover_memory_policy)start->memory_policy,
        .denied_devices = (const char *const *)texts_vector(&start->denied_devices),
        .confines_cpus = containment->confines_cpus,
        .confines_memory = confines_memory(start),
        .memory_bytes = containment->memory_bytes,
        .soft_memory_bytes = containment->soft_memory_bytes,
        .memory_and_swap_bytes = containment->memory_and_swap_bytes,
        .max_processes = containment->max_processes,
        .cpu_weight = weight_at(shepherd, start->nice),
        .freezes = containment->freezes,
        .spares_strangers = containment->spares_strangers,
    };
    log_shortfall(shepherd, &run);
    if (!container_limits_vmem(shepherd))
        run.memory_and_swap_bytes = 0;
    return shepherd->site->executor->prepare(&executor_services, &run, &shepherd->container, err);
}

bool container_limits_vmem(const struct shepherd *shepherd)
{
    return shepherd->start.containment.memory_and_swap_bytes &&
           shepherd->site->abilities & DROVER_CAN_LIMIT_SWAP;
}

int container_alarm(const struct shepherd *shepherd)
{
    const struct drover_executor_ops *executor = shepherd->site->executor;
    return shepherd->container && executor->memory_alarm
               ? executor->memory_alarm(shepherd->container)
               : -1;
}

static struct drover_totals read_totals(const struct shepherd *shepherd)
{
    struct drover_totals totals = { .size = sizeof totals };
    if (shepherd->site->executor->totals)
        shepherd->site->executor->totals(shepherd->container, &totals);
    return totals;
}

static char *describe_kill(const struct shepherd *shepherd, enum drover_memory_kill cause)
{
    const struct containment *limits = &shepherd->start.containment;
    struct label peak = format_memory((double)read_totals(shepherd).peak_memory_bytes, 3);
    if (cause == DROVER_MEMORY_KILL_HOST)
        return xformat("killed because its host ran out of memory; its peak was %s", peak.text);
    bool is_vmem = container_limits_vmem(shepherd) &&
                   (!limits->memory_bytes || limits->memory_and_swap_bytes < limits->memory_bytes);
    int64_t limit = is_vmem ? limits->memory_and_swap_bytes : limits->memory_bytes;
    return xformat("killed for exceeding its %s limit of %s; its peak was %s",
                   is_vmem ? builtin_resources.items[RESOURCE_H_VMEM].name : limits->memory_name,
                   format_memory((double)limit, 3).text, peak.text);
}

void container_check_memory(struct shepherd *shepherd)
{
    if (!shepherd->site->executor->memory_kill)
        return;
    enum drover_memory_kill cause = shepherd->site->executor->memory_kill(shepherd->container);
    if (cause == DROVER_MEMORY_KILL_NONE || shepherd->stage > STAGE_POST)
        return;
    char *reason = describe_kill(shepherd, cause);
    shepherd->is_out_of_memory = true;
    shepherd_kill(shepherd, cause == DROVER_MEMORY_KILL_LIMIT ? FAILURE_LIMIT : FAILURE_KILLED,
                  reason, KILL_AT_ONCE);
    free(reason);
}

/* A script can outlive the child that was killed, and even exit with 0, before this is known. */
void container_end_stage(struct shepherd *shepherd)
{
    container_check_memory(shepherd);
    if (!shepherd->is_out_of_memory)
        return;
    shepherd->is_out_of_memory = false;
    struct step *step = shepherd->stage == STAGE_JOB ? &shepherd->main : &shepherd->method;
    step->result.signal = SIGKILL;
    step->result.exit_status = EXIT_SIGNAL_BASE + SIGKILL;
    shepherd->cut = CUT_BY_KILL;
}

struct usage container_steps_usage(const struct shepherd *shepherd)
{
    struct usage sum = { 0 };
    ARRAY_EACH(step, &shepherd->steps) {
        const struct usage *usage = &(*step)->result.usage;
        sum.user_seconds += usage_cpu_seconds(usage);
        sum.blocks_in += usage->blocks_in;
        sum.blocks_out += usage->blocks_out;
    }
    return sum;
}

/*
 * Files that were cached at the peak may since have been deleted or dropped, and would then pass
 * for resident memory. They cannot be more than the run has read and written.
 */
static int64_t sure_resident_peak(const struct drover_totals *totals, int64_t blocks)
{
    if (totals->peak_memory_bytes == 0)
        return totals->peak_resident_bytes;
    return MIN(totals->peak_resident_bytes, totals->peak_memory_bytes - blocks * BLOCK_BYTES);
}

/* A process that nobody waits for is in no rusage, so the container may know of more. */
void container_add_totals(const struct shepherd *shepherd, struct usage *usage,
                          struct usage elsewhere)
{
    struct drover_totals totals = read_totals(shepherd);
    double unseen = totals.cpu_seconds - usage_cpu_seconds(usage) - usage_cpu_seconds(&elsewhere);
    usage->user_seconds += MAX(unseen, 0);
    usage->blocks_in = MAX(usage->blocks_in, totals.read_bytes / BLOCK_BYTES - elsewhere.blocks_in);
    usage->blocks_out =
        MAX(usage->blocks_out, totals.written_bytes / BLOCK_BYTES - elsewhere.blocks_out);
    int64_t blocks =
        usage->blocks_in + usage->blocks_out + elsewhere.blocks_in + elsewhere.blocks_out;
    int64_t peak = sure_resident_peak(&totals, blocks);
    usage->max_resident_bytes = MAX(usage->max_resident_bytes, peak);
}
