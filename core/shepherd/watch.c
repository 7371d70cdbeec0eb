#include "shepherd/watch.h"

#include <math.h>
#include <signal.h>
#include <sys/param.h>

#include "base/clock.h"
#include "shepherd/container.h"
#include "shepherd/stages.h"

/*
 * The kernel counts processor time in ticks, and on a busy host acts before the exact total does.
 */
#define CPU_SLACK_SECONDS 0.5
#define CPU_SLACK_FACTOR 1.1

/* A sample reads all of /proc, so they get rarer as a job gets older. */
enum {
    LIMITED_SAMPLE_MIN_MS = 1000,
    LIMITED_SAMPLE_MAX_MS = 5000,
    SAMPLE_MIN_MS = 2000,
    SAMPLE_MAX_MS = 30000,
    AGE_PER_INTERVAL = 4,
};

static const enum resource_index sampled_limits[] = {
    RESOURCE_H_CPU, RESOURCE_H_VMEM, RESOURCE_H_RSS,
    RESOURCE_S_CPU, RESOURCE_S_VMEM, RESOURCE_S_RSS,
};

static void plan_sample(struct shepherd *shepherd, int64_t now)
{
    bool limited = false;
    for (size_t i = 0; i < LENGTH_OF(sampled_limits); i++)
        limited = limited || isfinite(shepherd->limits[sampled_limits[i]]);
    int64_t interval = (now - shepherd->began) / AGE_PER_INTERVAL;
    interval = MAX(interval, limited ? LIMITED_SAMPLE_MIN_MS : SAMPLE_MIN_MS);
    shepherd->due.sample = now + MIN(interval, limited ? LIMITED_SAMPLE_MAX_MS : SAMPLE_MAX_MS);
    shepherd->last_sample = now;
}

/* The clocks drop fractions of a millisecond, so one is added, lest a limit come early. */
static void start_clocks(struct shepherd *shepherd)
{
    if (isfinite(shepherd->limits[RESOURCE_S_RT]))
        shepherd->due.soft_run_time = deadline_in(shepherd->limits[RESOURCE_S_RT]) + 1;
    if (isfinite(shepherd->limits[RESOURCE_H_RT]))
        shepherd->due.hard_run_time = deadline_in(shepherd->limits[RESOURCE_H_RT]) + 1;
}

void watch_begin(struct shepherd *shepherd)
{
    for (size_t i = 0; i < LIMIT_COUNT; i++) {
        shepherd->limits[i] = INFINITY;
        ARRAY_EACH(limit, &shepherd->start.limits)
            if (text_equal(limit->name, builtin_resources.items[i].name))
                shepherd->limits[i] = limit->value;
    }
    if (container_limits_vmem(shepherd))
        shepherd->limits[RESOURCE_H_VMEM] = INFINITY;
    shepherd->began = clock_monotonic();
    shepherd->has_had_step = false;
    start_clocks(shepherd);
    plan_sample(shepherd, shepherd->began);
}

void watch_note_step(struct shepherd *shepherd)
{
    if (!shepherd->has_had_step)
        start_clocks(shepherd);
    shepherd->has_had_step = true;
}

/* `used` is NaN if it is not worth telling. The caller frees the result. */
static char *describe_excess(const struct shepherd *shepherd, enum resource_index limit,
                             double used)
{
    const struct resource *resource = &builtin_resources.items[limit];
    char *allowed = resource_format(resource, &(struct value){ .number = shepherd->limits[limit] });
    char *reached = resource_format(resource, &(struct value){ .number = isnan(used) ? 0 : used });
    char *reason = xformat("killed for exceeding its %s limit of %s%s%s", resource->name, allowed,
                           isnan(used) ? "" : "; it reached ", isnan(used) ? "" : reached);
    free(allowed);
    free(reached);
    return reason;
}

static void kill_for(struct shepherd *shepherd, enum resource_index limit, double used)
{
    char *reason = describe_excess(shepherd, limit, used);
    bool is_run_time = limit == RESOURCE_H_RT || limit == RESOURCE_S_RT;
    shepherd_kill(shepherd, FAILURE_LIMIT, reason, is_run_time ? KILL_BY_METHOD : KILL_AT_ONCE);
    free(reason);
}

/* Each soft limit warns once. */
static void warn_of(struct shepherd *shepherd, enum resource_index limit, double used, int signal)
{
    if (shepherd->warned & 1U << limit)
        return;
    shepherd->warned |= 1U << limit;
    free(shepherd->warning.reason);
    shepherd->warning =
        (struct cause){ FAILURE_LIMIT, describe_excess(shepherd, limit, used), signal };
    step_signal(&shepherd->main, signal);
}

static void enforce(struct shepherd *shepherd, enum resource_index soft, enum resource_index hard,
                    double used)
{
    if (used > shepherd->limits[hard])
        kill_for(shepherd, hard, used);
    else if (used > shepherd->limits[soft])
        warn_of(shepherd, soft, used, SIGXCPU);
}

static void take_sample(struct shepherd *shepherd, int64_t now)
{
    struct drover_usage living = { .size = sizeof living };
    shepherd->site->executor->usage(shepherd->container, &living);
    struct usage *usage = &shepherd->main.result.usage;
    usage->max_virtual_bytes = MAX(usage->max_virtual_bytes, living.virtual_bytes);
    usage->max_resident_bytes = MAX(usage->max_resident_bytes, living.resident_bytes);
    usage->memory_gb_seconds +=
        (double)living.virtual_bytes / GIB * (double)(now - shepherd->last_sample) / MS_PER_SECOND;
    plan_sample(shepherd, now);

    struct usage_report report = { .run = shepherd->start.run,
                                   .usage = *usage,
                                   .is_checkpointed = shepherd->checkpoints.is_taken };
    report.usage.virtual_bytes = living.virtual_bytes;
    struct usage ended = container_steps_usage(shepherd);
    report.usage.user_seconds += living.cpu_seconds + usage_cpu_seconds(&ended);
    report.usage.blocks_in += living.read_bytes / BLOCK_BYTES + ended.blocks_in;
    report.usage.blocks_out += living.written_bytes / BLOCK_BYTES + ended.blocks_out;
    container_add_totals(shepherd, &report.usage, (struct usage){ 0 });
    usage->max_resident_bytes = report.usage.max_resident_bytes;
    container_check_memory(shepherd);
    if (shepherd->execd.fd >= 0 && channel_unsent(&shepherd->execd) == 0)
        channel_send(&shepherd->execd, MESSAGE_USAGE, &report);

    enforce(shepherd, RESOURCE_S_CPU, RESOURCE_H_CPU, usage_cpu_seconds(&report.usage));
    enforce(shepherd, RESOURCE_S_VMEM, RESOURCE_H_VMEM, (double)living.virtual_bytes);
    enforce(shepherd, RESOURCE_S_RSS, RESOURCE_H_RSS, (double)living.resident_bytes);
}

void watch_check(struct shepherd *shepherd, int64_t now)
{
    if (deadline_has_come(&shepherd->due.hard_run_time, now))
        kill_for(shepherd, RESOURCE_H_RT, NAN);
    if (deadline_has_come(&shepherd->due.soft_run_time, now) && !shepherd->killing.reason) {
        warn_of(shepherd, RESOURCE_S_RT, NAN, SIGUSR1);
        shepherd->due.warning_ends = deadline_in(shepherd->start.notify_seconds);
    }
    if (deadline_has_come(&shepherd->due.warning_ends, now))
        kill_for(shepherd, RESOURCE_S_RT, NAN);
    if (!deadline_has_come(&shepherd->due.sample, now))
        return;
    if (stages_run_for_user(shepherd))
        take_sample(shepherd, now);
    else
        plan_sample(shepherd, now);
}

static bool used_up_cpu(const struct shepherd *shepherd, enum resource_index limit)
{
    double used = usage_cpu_seconds(&shepherd->main.result.usage);
    return used * CPU_SLACK_FACTOR + CPU_SLACK_SECONDS >= shepherd->limits[limit];
}

/* The exit status shows a signal even if it killed only the last command of a script. */
char *watch_explain(const struct shepherd *shepherd)
{
    int64_t signal = shepherd->main.result.exit_status - EXIT_SIGNAL_BASE;
    const double *limits = shepherd->limits;
    if (shepherd->warning.reason && signal == shepherd->warning.signal)
        return xstrdup(shepherd->warning.reason);
    if ((signal == SIGKILL || signal == SIGXCPU) && used_up_cpu(shepherd, RESOURCE_H_CPU))
        return describe_excess(shepherd, RESOURCE_H_CPU, NAN);
    if (signal == SIGXCPU && used_up_cpu(shepherd, RESOURCE_S_CPU))
        return describe_excess(shepherd, RESOURCE_S_CPU, NAN);
    enum resource_index file_size =
        limits[RESOURCE_S_FSIZE] < limits[RESOURCE_H_FSIZE] ? RESOURCE_S_FSIZE : RESOURCE_H_FSIZE;
    if (signal == SIGXFSZ && isfinite(limits[file_size]))
        return describe_excess(shepherd, file_size, NAN);
    return NULL;
}

/* The tightest limit under which an allocation can fail, or LIMIT_COUNT. */
static enum resource_index tightest_memory_limit(const struct shepherd *shepherd)
{
    static const enum resource_index candidates[] = { RESOURCE_H_VMEM,  RESOURCE_S_VMEM,
                                                      RESOURCE_H_DATA,  RESOURCE_S_DATA,
                                                      RESOURCE_H_STACK, RESOURCE_S_STACK };
    enum resource_index tightest = LIMIT_COUNT;
    double lowest = INFINITY;
    for (size_t i = 0; i < LENGTH_OF(candidates); i++) {
        if (shepherd->limits[candidates[i]] < lowest) {
            tightest = candidates[i];
            lowest = shepherd->limits[tightest];
        }
    }
    return tightest;
}

/* A program whose allocation is refused often crashes or aborts, and no sample ever sees why. */
char *watch_explain_signal(const struct shepherd *shepherd)
{
    int64_t signal = shepherd->main.result.signal;
    enum resource_index limit = tightest_memory_limit(shepherd);
    if (limit == LIMIT_COUNT || (signal != SIGSEGV && signal != SIGABRT && signal != SIGBUS))
        return xformat("killed by %s, which did not come from the scheduler",
                       signal_name(signal).text);
    return xformat("killed by %s; its %s limit of %sB may be too low", signal_name(signal).text,
                   builtin_resources.items[limit].name,
                   format_memory(shepherd->limits[limit], 3).text);
}
