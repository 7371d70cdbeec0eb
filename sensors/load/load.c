/* Load averages, processor use, memory and swap, under Grid Engine's names. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include <drover/sensor.h>

enum {
    LINE_SIZE = 256,
    NAME_SIZE = 32,
    BYTES_PER_KIB = 1024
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
};

static void report(const struct sample *sample, const char *prefix, const char *suffix,
                   double value, enum drover_value_kind kind)
{
    char name[NAME_SIZE];
    snprintf(name, sizeof name, "%s%s", prefix, suffix);
    sample->services->report_number(sample->report, name, value, kind);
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
    return 0;
}

/* The share of time that the processors were busy since the last sample, or at first since boot. */
static int report_cpu(const struct sample *sample)
{
    static double last_busy;
    static double last_total;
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
    double share = total > last_total ? (busy - last_busy) / (total - last_total) : 0;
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
    FILE *file = fopen("/proc/meminfo", "re");
    if (!file)
        return -1;
    for (char line[LINE_SIZE]; fgets(line, sizeof line, file);)
        for (size_t i = 0; i < KEY_COUNT; i++)
            if (strncmp(line, keys[i], strlen(keys[i])) == 0)
                bytes[i] = strtod(line + strlen(keys[i]), NULL) * BYTES_PER_KIB;
    fclose(file);
    report_pool(sample, "mem", bytes[MEMORY], bytes[MEMORY_FREE]);
    report_pool(sample, "swap", bytes[SWAP], bytes[SWAP_FREE]);
    report_pool(sample, "virtual", bytes[MEMORY] + bytes[SWAP],
                bytes[MEMORY_FREE] + bytes[SWAP_FREE]);
    return 0;
}

static int take_sample(const struct drover_sensor_services *services, struct drover_report *values,
                       struct drover_error *err)
{
    struct sample sample = { services, values };
    if (report_load(&sample) < 0 || report_cpu(&sample) < 0 || report_memory(&sample) < 0)
        return services->core->fail(err, "cannot read the load from /proc: %m; is it mounted?");
    return 0;
}

DROVER_EXPORT const struct drover_sensor_ops drover_plugin = {
    .head = DROVER_PLUGIN_HEAD(struct drover_sensor_ops, DROVER_KIND_SENSOR, "load"),
    .sample = take_sample,
};
