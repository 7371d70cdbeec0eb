/* Load averages, processor use, memory, paging and logins, under Grid Engine's and LSF's names. */
#include <glob.h>
#include <math.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/statvfs.h>
#include <time.h>
#include <unistd.h>

#include <drover/sensor.h>

#include "logins.h"

#define NS_PER_SECOND 1e9

enum {
    LINE_SIZE = 256,
    NAME_SIZE = 32,
    BYTES_PER_KIB = 1024,
    SECONDS_PER_MINUTE = 60,
    RUN_QUEUE_SECONDS = 15
};

/* The columns of the first line of /proc/stat. */
enum {
    COLUMN_IDLE = 3,
    COLUMN_IO_WAIT = 4,
    COLUMN_COUNT = 8
};

struct sample {
    const struct drover_sensor_services *services;
    struct drover_report *report;
    bool is_first;
    double uptime;
    double interval; /* seconds since the last sample, or at first since boot */
};

/* Blends in what held during the interval, so that the past fades over `span` seconds. */
static double smooth(const struct sample *sample, double average, double latest, double span)
{
    return latest + (average - latest) * exp(-sample->interval / span);
}

/* Reads the number that follows each key at the start of a line. Absent ones are left alone. */
static int read_numbers(const char *path, const char *const *keys, size_t count, double *numbers)
{
    FILE *file = fopen(path, "re");
    if (!file)
        return -1;
    for (char line[LINE_SIZE]; fgets(line, sizeof line, file);)
        for (size_t i = 0; i < count; i++)
            if (strncmp(line, keys[i], strlen(keys[i])) == 0)
                numbers[i] = strtod(line + strlen(keys[i]), NULL);
    fclose(file);
    return 0;
}

static void report(const struct sample *sample, const char *prefix, const char *suffix,
                   double value, enum drover_value_kind kind)
{
    char name[NAME_SIZE];
    snprintf(name, sizeof name, "%s%s", prefix, suffix);
    sample->services->report_number(sample->report, name, value, kind);
}

/* The kernel's shortest average spans a minute, so this one is made from the tasks seen to run. */
static int report_run_queue(const struct sample *sample, double one_minute)
{
    static const char *const key = "procs_running ";
    static double average;
    double running = 0;
    if (read_numbers("/proc/stat", &key, 1, &running) < 0)
        return -1;
    double others = fmax(running - 1, 0);
    average = sample->is_first ? one_minute : smooth(sample, average, others, RUN_QUEUE_SECONDS);
    report(sample, "", "r15s", average, DROVER_VALUE_VARYING);
    return 0;
}

static int report_load(const struct sample *sample)
{
    static const struct {
        const char *name;
        int index;
    } averages[] = {
        { "load_short", 0 }, { "load_medium", 1 }, { "load_avg", 1 }, { "load_long", 2 }
    };
    double load[3];
    double processors = (double)sysconf(_SC_NPROCESSORS_ONLN);
    if (getloadavg(load, 3) != 3 || processors < 1)
        return -1;
    report(sample, "", "num_proc", processors, DROVER_VALUE_FIXED);
    for (size_t i = 0; i < sizeof averages / sizeof averages[0]; i++) {
        double value = load[averages[i].index];
        report(sample, "", averages[i].name, value, DROVER_VALUE_VARYING);
        report(sample, "np_", averages[i].name, value / processors, DROVER_VALUE_VARYING);
    }
    report(sample, "", "r1m", load[0], DROVER_VALUE_VARYING);
    report(sample, "", "r15m", load[2], DROVER_VALUE_VARYING);
    return report_run_queue(sample, load[0]);
}

/* The share of time that the processors were busy since the last sample, or at first since boot. */
static int report_cpu(const struct sample *sample)
{
    static double last_busy;
    static double last_total;
    static double share;
    static double average;
    char line[LINE_SIZE];
    FILE *file = fopen("/proc/stat", "re");
    if (!file)
        return -1;
    char *next = fgets(line, sizeof line, file) ? strchr(line, ' ') : NULL;
    fclose(file);
    if (!next)
        return -1;

    double busy = 0;
    double total = 0;
    for (int column = 0; column < COLUMN_COUNT; column++) {
        double ticks = strtod(next, &next);
        total += ticks;
        if (column != COLUMN_IDLE && column != COLUMN_IO_WAIT)
            busy += ticks;
    }
    /* The kernel's count of time spent waiting for I/O can go backwards. */
    if (total > last_total)
        share = fmin(fmax((busy - last_busy) / (total - last_total), 0), 1);
    average = sample->is_first ? share : smooth(sample, average, share, SECONDS_PER_MINUTE);
    report(sample, "", "ut", average, DROVER_VALUE_VARYING);
    report(sample, "", "cpu", 100 * share, DROVER_VALUE_VARYING);
    last_busy = busy;
    last_total = total;
    return 0;
}

static void report_pool(const struct sample *sample, const char *pool, double total, double free)
{
    report(sample, pool, "_total", total, DROVER_VALUE_FIXED);
    report(sample, pool, "_free", free, DROVER_VALUE_VARYING);
    report(sample, pool, "_used", total - free, DROVER_VALUE_VARYING);
}

static int report_memory(const struct sample *sample)
{
    enum {
        MEMORY,
        MEMORY_FREE,
        SWAP,
        SWAP_FREE,
        KEY_COUNT
    };
    static const char *const keys[KEY_COUNT] = { "MemTotal:", "MemAvailable:", "SwapTotal:",
                                                 "SwapFree:" };
    double bytes[KEY_COUNT] = { 0 };
    if (read_numbers("/proc/meminfo", keys, KEY_COUNT, bytes) < 0)
        return -1;
    for (size_t i = 0; i < KEY_COUNT; i++)
        bytes[i] *= BYTES_PER_KIB;
    report(sample, "", "mem", bytes[MEMORY_FREE], DROVER_VALUE_VARYING);
    report(sample, "", "m_mem_free", bytes[MEMORY_FREE], DROVER_VALUE_VARYING);
    report(sample, "", "swp", bytes[SWAP_FREE], DROVER_VALUE_VARYING);
    report_pool(sample, "mem", bytes[MEMORY], bytes[MEMORY_FREE]);
    report_pool(sample, "swap", bytes[SWAP], bytes[SWAP_FREE]);
    report_pool(sample, "virtual", bytes[MEMORY] + bytes[SWAP],
                bytes[MEMORY_FREE] + bytes[SWAP_FREE]);
    return 0;
}

/* How fast a counter grows, over the last minute. */
struct rate {
    double count;
    double average;
};

static void report_rate(const struct sample *sample, const char *name, struct rate *rate,
                        double count)
{
    double latest = sample->interval > 0 ? fmax(count - rate->count, 0) / sample->interval : 0;
    rate->average = smooth(sample, rate->average, latest, SECONDS_PER_MINUTE);
    rate->count = count;
    report(sample, "", name, rate->average, DROVER_VALUE_VARYING);
}

/* Some sandboxes have no /proc/vmstat, which is no reason to withhold the other values. */
static void report_traffic(const struct sample *sample)
{
    enum {
        PAGES_IN,
        PAGES_OUT,
        KIB_READ,
        KIB_WRITTEN,
        KEY_COUNT
    };
    static const char *const keys[KEY_COUNT] = { "pswpin ", "pswpout ", "pgpgin ", "pgpgout " };
    static struct rate paging;
    static struct rate transfers;
    double counts[KEY_COUNT] = { 0 };
    if (read_numbers("/proc/vmstat", keys, KEY_COUNT, counts) < 0)
        return;
    report_rate(sample, "pg", &paging, counts[PAGES_IN] + counts[PAGES_OUT]);
    report_rate(sample, "io", &transfers, counts[KIB_READ] + counts[KIB_WRITTEN]);
}

/* Loop, RAM and mapped devices have no `device`. */
static size_t count_disks(void)
{
    glob_t found = { 0 };
    size_t count = glob("/sys/block/*/device", GLOB_NOSORT, NULL, &found) == 0 ? found.gl_pathc : 0;
    globfree(&found);
    return count;
}

static void report_disks(const struct sample *sample)
{
    static size_t disks;
    if (sample->is_first)
        disks = count_disks();
    report(sample, "", "ndisks", (double)disks, DROVER_VALUE_FIXED);
    struct statvfs space;
    if (statvfs("/tmp", &space) < 0)
        return;
    double block = (double)space.f_frsize;
    report(sample, "", "tmp", block * (double)space.f_bavail, DROVER_VALUE_VARYING);
    report(sample, "", "tmp_total", block * (double)space.f_blocks, DROVER_VALUE_FIXED);
}

/* A user who has logged out again still counts as the last one active. */
static void report_logins(const struct sample *sample)
{
    static double last_active; /* as an uptime */
    struct logins logins = logins_read();
    if (logins.last_input)
        last_active =
            fmax(last_active, sample->uptime - fmax(difftime(time(NULL), logins.last_input), 0));
    report(sample, "", "ls", logins.count, DROVER_VALUE_VARYING);
    report(sample, "", "it", floor((sample->uptime - last_active) / SECONDS_PER_MINUTE),
           DROVER_VALUE_VARYING);
}

static double seconds_since_boot(void)
{
    struct timespec now;
    clock_gettime(CLOCK_BOOTTIME, &now);
    return (double)now.tv_sec + (double)now.tv_nsec / NS_PER_SECOND;
}

static int take_sample(const struct drover_sensor_services *services, struct drover_report *values,
                       struct drover_error *err)
{
    static double last_uptime;
    double uptime = seconds_since_boot();
    struct sample sample = { .services = services,
                             .report = values,
                             .is_first = last_uptime == 0,
                             .uptime = uptime,
                             .interval = uptime - last_uptime };
    last_uptime = uptime;
    if (report_load(&sample) < 0 || report_cpu(&sample) < 0 || report_memory(&sample) < 0)
        return services->core->fail(err, "cannot read the load from /proc: %m; is it mounted?");
    report_traffic(&sample);
    report_disks(&sample);
    report_logins(&sample);
    return 0;
}

DROVER_EXPORT const struct drover_sensor_ops drover_plugin = {
    .head = DROVER_PLUGIN_HEAD(struct drover_sensor_ops, DROVER_KIND_SENSOR, "load"),
    .sample = take_sample,
};
