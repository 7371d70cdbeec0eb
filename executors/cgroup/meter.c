#include "meter.h"

#include <fcntl.h>
#include <sys/eventfd.h>
#include <sys/param.h>
#include <unistd.h>

#include "controls.h"

#define MICROSECONDS_PER_SECOND 1e6
#define NANOSECONDS_PER_SECOND 1e9

enum {
    KILL_ROUNDS = 200,
    ROUND_MICROSECONDS = 1000,
    PROC_PATH_SIZE = 32,
};

/* Version 2 kills the whole group by itself. Without an alarm, the shepherd's next sample tells. */
static void set_alarm(struct container *container)
{
    int group = container->of[MEMORY];
    int watched = openat(group, "memory.oom_control", O_RDONLY | O_CLOEXEC);
    container->memory_alarm = eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK);
    if (control_write(group, "cgroup.event_control", "%d %d", container->memory_alarm, watched) < 0)
        close_descriptor(&container->memory_alarm);
    close_descriptor(&watched);
}

void meter_begin(struct container *container)
{
    if (container->of[CPUACCT] >= 0 && !container_is_v2(container, CPUACCT))
        control_write(container->of[CPUACCT], "cpuacct.usage", "0");
    if (container->has_memory_limit && !container_is_v2(container, MEMORY))
        set_alarm(container);
}

static void add_process(const struct drover_process *process, void *context)
{
    struct drover_usage *total = context;
    total->cpu_seconds += process->usage->cpu_seconds;
    total->virtual_bytes += process->usage->virtual_bytes;
    total->resident_bytes += process->usage->resident_bytes;

    char path[PROC_PATH_SIZE];
    char text[CONTROL_SIZE];
    snprintf(path, sizeof path, "/proc/%d/io", (int)process->pid);
    control_read(AT_FDCWD, path, text);
    total->read_bytes += control_sum(text, "read_bytes:");
    total->written_bytes += control_sum(text, "write_bytes:");
}

/* No group counts address space, so this is the processes' own account. */
void meter_usage(void *self, struct drover_usage *usage)
{
    const struct container *container = self;
    container->services->each_process(add_process, usage);
}

static double cpu_seconds(const struct container *container)
{
    int group = container->of[CPUACCT];
    if (!container_is_v2(container, CPUACCT))
        return (double)control_number(group, "cpuacct.usage") / NANOSECONDS_PER_SECOND;
    char text[CONTROL_SIZE];
    control_read(group, "cpu.stat", text);
    return (double)control_sum(text, "usage_usec") / MICROSECONDS_PER_SECOND;
}

static int64_t peak_bytes(const struct container *container)
{
    int group = container->of[MEMORY];
    if (!container_is_v2(container, MEMORY))
        return control_number(group, "memory.max_usage_in_bytes");
    if (control_exists(group, "memory.peak"))
        return control_number(group, "memory.peak");
    /* Before Linux 5.19 there is no record, but a group that has met its limit has been there. */
    char events[CONTROL_SIZE];
    control_read(group, "memory.events", events);
    return control_number(group, control_sum(events, "max") ? "memory.max" : "memory.current");
}

/* The contents of files, and the kernel's own records of them, of which a walk makes many. */
static int64_t cached_bytes(const struct container *container)
{
    int group = container->of[MEMORY];
    char text[CONTROL_SIZE];
    control_read(group, "memory.stat", text);
    int64_t contents = control_sum(text, "active_file") + control_sum(text, "inactive_file");
    if (container_is_v2(container, MEMORY))
        return contents + control_sum(text, "slab");
    return contents + control_number(group, "memory.kmem.max_usage_in_bytes");
}

static void read_memory(const struct container *container, struct drover_totals *totals)
{
    totals->peak_memory_bytes = peak_bytes(container);
    totals->peak_resident_bytes = MAX(totals->peak_memory_bytes - cached_bytes(container), 0);
}

void meter_totals(void *self, struct drover_totals *totals)
{
    const struct container *container = self;
    if (container->of[CPUACCT] >= 0)
        totals->cpu_seconds = cpu_seconds(container);
    if (container->of[MEMORY] >= 0)
        read_memory(container, totals);
    if (container->of[IO] >= 0) {
        char text[CONTROL_SIZE];
        control_read(container->of[IO], "io.stat", text);
        totals->read_bytes = control_sum(text, "rbytes");
        totals->written_bytes = control_sum(text, "wbytes");
    }
}

static int64_t count_events(const struct container *container, const char *key)
{
    char text[CONTROL_SIZE];
    control_read(container->of[MEMORY],
                 container_is_v2(container, MEMORY) ? "memory.events" : "memory.oom_control", text);
    return control_sum(text, key);
}

static bool has_met_limit(const struct container *container)
{
    int group = container->of[MEMORY];
    if (!container->has_memory_limit)
        return false;
    if (container_is_v2(container, MEMORY))
        return count_events(container, "oom");
    /* Not every kernel counts the failures of memory plus swap. */
    return control_number(group, "memory.failcnt") ||
           peak_bytes(container) >= control_number(group, "memory.limit_in_bytes") ||
           control_number(group, "memory.memsw.max_usage_in_bytes") >=
               MAX(control_number(group, "memory.memsw.limit_in_bytes"), 1);
}

/* The alarm rings before the kill, and also for a group above, whose victim may be elsewhere. */
enum drover_memory_kill meter_memory_kill(void *self)
{
    struct container *container = self;
    if (container->of[MEMORY] < 0)
        return DROVER_MEMORY_KILL_NONE;
    eventfd_t rings;
    bool has_rung =
        container->memory_alarm >= 0 && eventfd_read(container->memory_alarm, &rings) == 0;
    int64_t kills = count_events(container, "oom_kill");
    for (int round = 0; has_rung && kills == container->memory_kills && round < KILL_ROUNDS;
         round++) {
        usleep(ROUND_MICROSECONDS);
        kills = count_events(container, "oom_kill");
    }
    if (kills <= container->memory_kills)
        return DROVER_MEMORY_KILL_NONE;
    container->memory_kills = kills;
    return has_met_limit(container) ? DROVER_MEMORY_KILL_LIMIT : DROVER_MEMORY_KILL_HOST;
}

int meter_memory_alarm(void *self)
{
    const struct container *container = self;
    return container->memory_alarm;
}
