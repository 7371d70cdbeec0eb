/* The processor's model, clock rate and speed. The speed is measured once for each model. */
#include <ctype.h>
#include <limits.h>
#include <math.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include <drover/sensor.h>

#include "benchmark.h"

#define TOP_FREQUENCY_PATH "/sys/devices/system/cpu/cpu0/cpufreq/cpuinfo_max_freq"

enum {
    MODEL_SIZE = 96,
    NUMBER_SIZE = 32,
    KHZ_PER_MHZ = 1000
};

struct processor {
    char model[MODEL_SIZE];   /* for people; may be empty */
    char numbers[MODEL_SIZE]; /* tell models apart that a hypervisor gives one name */
    double mhz;               /* 0 if unknown */
};

/* Joins words with underscores, so that the result needs no quotes in a request or a path. */
static void add_words(char text[MODEL_SIZE], const char *words)
{
    size_t length = strlen(text);
    bool is_apart = true;
    for (; *words && length + 2 < MODEL_SIZE; words++) {
        bool is_plain = isalnum((unsigned char)*words) || *words == '.' || *words == '-';
        if (is_plain && is_apart && length > 0)
            text[length++] = '_';
        if (is_plain)
            text[length++] = *words;
        is_apart = !is_plain;
    }
    text[length] = '\0';
}

static bool has_key(const char *line, const char *key)
{
    size_t length = strlen(key);
    return strncmp(line, key, length) == 0 && line[length + strspn(line + length, " \t")] == ':';
}

/* The keys are those of x86, POWER and ARM. */
static void take_line(struct processor *processor, const char *line)
{
    const char *value = strchr(line, ':');
    if (!value)
        return;
    if (has_key(line, "model name") || has_key(line, "cpu") || has_key(line, "CPU implementer") ||
        has_key(line, "CPU part"))
        add_words(processor->model, value + 1);
    else if (has_key(line, "cpu family") || has_key(line, "model"))
        add_words(processor->numbers, value + 1);
    else if (has_key(line, "cpu MHz") || has_key(line, "clock"))
        processor->mhz = strtod(value + 1, NULL);
}

/* The positive number that a file starts with, or 0. */
static double read_number(const char *path)
{
    FILE *file = fopen(path, "re");
    if (!file)
        return 0;
    char text[NUMBER_SIZE];
    double number = fgets(text, sizeof text, file) ? strtod(text, NULL) : 0;
    fclose(file);
    return isfinite(number) && number > 0 ? number : 0;
}

static struct processor read_first_processor(void)
{
    struct processor processor = { 0 };
    FILE *file = fopen("/proc/cpuinfo", "re");
    char *line = NULL;
    size_t size = 0;
    while (file && getline(&line, &size, file) > 1)
        take_line(&processor, line);
    free(line);
    if (file)
        fclose(file);
    /* Where the clock varies, /proc/cpuinfo shows only its rate of the moment. */
    double top_khz = read_number(TOP_FREQUENCY_PATH);
    if (top_khz > 0)
        processor.mhz = top_khz / KHZ_PER_MHZ;
    return processor;
}

/* Whole or not at all. A failure only means measuring again. */
static void write_number(const char *path, double number)
{
    char draft[PATH_MAX + NUMBER_SIZE];
    snprintf(draft, sizeof draft, "%s.%d", path, (int)getpid());
    FILE *file = fopen(draft, "we");
    if (!file)
        return;
    fprintf(file, "%g\n", number);
    if (fclose(file) != 0 || rename(draft, path) < 0)
        unlink(draft);
}

/* Further digits would be noise. */
static double measure(void)
{
    char text[NUMBER_SIZE];
    snprintf(text, sizeof text, "%.3g", benchmark_run());
    return strtod(text, NULL);
}

static double find_speed(const struct processor *processor, const char *cache)
{
    if (!cache)
        return measure();
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%s/cpuspeed" BENCHMARK_VERSION "-%s-%s", cache, processor->model,
             processor->numbers);
    double speed = read_number(path);
    if (speed == 0) {
        speed = measure();
        write_number(path, speed);
    }
    return speed;
}

static int sample(const struct drover_sensor_services *services, struct drover_report *report,
                  struct drover_error *err)
{
    struct processor processor = read_first_processor();
    double speed = find_speed(&processor, services->cache_directory());
    if (speed == 0)
        return services->core->fail(err, "this host's CPU clock is too coarse to time the "
                                         "benchmark; remove cpuspeed from its sensors");
    services->report_number(report, "cpu_speed", speed, DROVER_VALUE_FIXED);
    if (processor.model[0])
        services->report_text(report, "cpu_model", processor.model, DROVER_VALUE_FIXED);
    if (processor.mhz > 0)
        services->report_number(report, "cpu_mhz", (int)processor.mhz, DROVER_VALUE_FIXED);
    return 0;
}

DROVER_EXPORT const struct drover_sensor_ops drover_plugin = {
    .head = DROVER_PLUGIN_HEAD(struct drover_sensor_ops, DROVER_KIND_SENSOR, "cpuspeed"),
    .sample = sample,
};
