/* The host's architecture, as Grid Engine spells it: "lx-amd64"; and what its processors can run.
 */
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/utsname.h>

#include <drover/sensor.h>

static const char *grid_engine_name(const char *machine)
{
    static const char *const names[][2] = {
        { "x86_64", "amd64" },
        { "aarch64", "arm64" },
        { "i686", "x86" },
    };
    for (size_t i = 0; i < sizeof names / sizeof names[0]; i++)
        if (strcmp(machine, names[i][0]) == 0)
            return names[i][1];
    return machine;
}

static int register_width(const char *machine)
{
    return strstr(machine, "64") || strcmp(machine, "s390x") == 0 ? 64 : 32;
}

/* The first processor's features, each between spaces; or NULL. The caller frees the result. */
static char *read_features(void)
{
    FILE *file = fopen("/proc/cpuinfo", "re");
    if (!file)
        return NULL;
    char *line = NULL;
    size_t size = 0;
    bool found = false;
    while (!found && getline(&line, &size, file) > 0)
        found = strncmp(line, "flags", strlen("flags")) == 0;
    fclose(file);
    if (!found) {
        free(line);
        return NULL;
    }
    line[strlen(line) - 1] = ' ';
    return line;
}

/* The levels of the x86-64 psABI, by the kernel's names for the features that each adds. */
static int x86_64_level(const char *features)
{
    static const struct {
        int level;
        const char *feature;
    } needs[] = {
        { 2, " cx16 " },     { 2, " lahf_lm " },  { 2, " popcnt " },   { 2, " pni " },
        { 2, " sse4_1 " },   { 2, " sse4_2 " },   { 2, " ssse3 " },    { 3, " avx " },
        { 3, " avx2 " },     { 3, " bmi1 " },     { 3, " bmi2 " },     { 3, " f16c " },
        { 3, " fma " },      { 3, " abm " },      { 3, " movbe " },    { 3, " xsave " },
        { 4, " avx512f " },  { 4, " avx512bw " }, { 4, " avx512cd " }, { 4, " avx512dq " },
        { 4, " avx512vl " },
    };
    size_t count = sizeof needs / sizeof needs[0];
    for (size_t i = 0; i < count; i++)
        if (!strstr(features, needs[i].feature))
            return needs[i].level - 1;
    return needs[count - 1].level;
}

static int sample(const struct drover_sensor_services *services, struct drover_report *report,
                  struct drover_error *err)
{
    struct utsname system;
    if (uname(&system) < 0)
        return services->core->fail(err, "cannot ask for the machine's type: %m");
    char arch[sizeof "lx-" + sizeof system.machine];
    snprintf(arch, sizeof arch, "lx-%s", grid_engine_name(system.machine));
    services->report_text(report, "arch", arch, DROVER_VALUE_FIXED);
    services->report_number(report, "register_width", register_width(system.machine),
                            DROVER_VALUE_FIXED);
    char *features = strcmp(system.machine, "x86_64") == 0 ? read_features() : NULL;
    if (features)
        services->report_number(report, "x86_64_level", x86_64_level(features), DROVER_VALUE_FIXED);
    free(features);
    return 0;
}

DROVER_EXPORT const struct drover_sensor_ops drover_plugin = {
    .head = DROVER_PLUGIN_HEAD(struct drover_sensor_ops, DROVER_KIND_SENSOR, "arch"),
    .sample = sample,
};
