#include "hierarchies.h"

#include <libcgroup.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/mount.h>
#include <sys/wait.h>
#include <unistd.h>

#include "controls.h"

#define USUAL_MOUNT "/sys/fs/cgroup"
#define OLD_MOUNT "/cgroup"
#define SYSTEMD_HIERARCHY "name=systemd"
#define PATH_FORMAT "%4095s"

const char *const controller_names[CONTROLLER_COUNT] = {
    [FREEZER] = "freezer", [CPUACCT] = "cpuacct", [MEMORY] = "memory",   [PIDS] = "pids",
    [CPU] = "cpu",         [CPUSET] = "cpuset",   [DEVICES] = "devices", [IO] = "io",
};

/* What follows `directory` in `path`; NULL if the path is not in it. */
static const char *below(const char *path, const char *directory)
{
    size_t length = strcmp(directory, "/") == 0 ? 0 : strlen(directory);
    bool is_inside = strncmp(path, directory, length) == 0 && strchr("/", path[length]);
    return is_inside ? path + length : NULL;
}

/*
 * Finds the mount at `point`, or if that is empty the first of version 2, which libcgroup overlooks
 * while it has no controller. In a container, its `root` may be some way down the hierarchy.
 */
static bool find_mount(char point[PATH_MAX], char root[PATH_MAX])
{
    FILE *mounts = fopen("/proc/self/mountinfo", "re");
    char *line = NULL;
    size_t size = 0;
    bool found = false;
    char its_point[PATH_MAX];
    while (mounts && !found && getline(&line, &size, mounts) > 0)
        if (sscanf(line, "%*s %*s %*s " PATH_FORMAT " " PATH_FORMAT, root, its_point) == 2)
            found = *point ? strstr(line, " - cgroup") && strcmp(point, its_point) == 0
                           : strstr(line, " - cgroup2 ") != NULL;
    if (found)
        snprintf(point, PATH_MAX, "%s", its_point);
    free(line);
    if (mounts)
        fclose(mounts);
    return found;
}

/* This process's group in the hierarchy of `controller`, or with NULL in that of version 2. */
static bool find_own_group(const char *controller, char path[PATH_MAX])
{
    FILE *groups = fopen("/proc/self/cgroup", "re");
    char *line = NULL;
    size_t size = 0;
    bool found = false;
    while (groups && !found && getline(&line, &size, groups) > 0) {
        char *rest = line;
        strsep(&rest, ":");
        const char *controllers = strsep(&rest, ":");
        found = rest && (controller ? list_has_word(controllers, controller) : !*controllers);
        if (found)
            snprintf(path, PATH_MAX, "%s", strsep(&rest, "\n"));
    }
    free(line);
    if (groups)
        fclose(groups);
    return found;
}

/* An absolute `wanted` starts from the hierarchy's top, and any other from the daemon's group. */
static bool locate(char mount[PATH_MAX], const char *controller, const char *wanted,
                   char base[PATH_MAX])
{
    char root[PATH_MAX];
    char own[PATH_MAX];
    if (!find_own_group(controller, own) || !find_mount(mount, root))
        return false;
    const char *inside = *wanted == '/' ? "" : below(own, root);
    if (!inside)
        return false;
    const char *separator = *wanted && *wanted != '/' ? "/" : "";
    return snprintf(base, PATH_MAX, "%s%s%s%s", mount, strcmp(inside, "/") == 0 ? "" : inside,
                    separator, wanted) < PATH_MAX;
}

static bool find_v1_mount(const char *controller, char mount[PATH_MAX])
{
    char own[PATH_MAX];
    char *found = NULL;
    bool is_mounted =
        find_own_group(controller, own) && cgroup_get_subsys_mount_point(controller, &found) == 0;
    if (is_mounted)
        snprintf(mount, PATH_MAX, "%s", found);
    free(found);
    return is_mounted;
}

static void add_v1(struct layout *layout, enum controller controller)
{
    struct hierarchy *fresh = &layout->hierarchies[layout->count];
    if (!find_v1_mount(controller_names[controller], fresh->mount))
        return;
    struct hierarchy *same = layout->hierarchies;
    while (strcmp(same->mount, fresh->mount) != 0)
        same++;
    same->mounted |= 1U << controller;
    layout->count += same == fresh;
}

static void find_mounts(struct layout *layout)
{
    char root[PATH_MAX];
    layout->hierarchies->is_v2 = find_mount(layout->hierarchies->mount, root);
    layout->count = layout->hierarchies->is_v2;
    if (cgroup_init() == 0)
        for (enum controller controller = 0; controller < IO; controller++)
            add_v1(layout, controller);
}

/* A group may be named by its directory. Univa's value, where the mounts are, names no group. */
static const char *strip_mount(const struct layout *layout, const char *path)
{
    const char *rest = NULL;
    for (size_t i = 0; !rest && i < layout->count; i++)
        rest = below(path, layout->hierarchies[i].mount);
    if (!rest)
        rest = below(path, USUAL_MOUNT);
    if (!rest)
        rest = below(path, OLD_MOUNT);
    if (!rest)
        rest = path;
    return strcmp(rest, "/") == 0 ? "" : rest;
}

static const char *wanted_group(const struct layout *layout, const char *configured)
{
    const char *wanted = configured ? strip_mount(layout, configured) : "";
    const char *delegated = getenv("DROVER_CGROUP");
    return *wanted || !delegated ? wanted : strip_mount(layout, delegated);
}

static void find_bases(struct layout *layout, const char *wanted)
{
    for (size_t i = 0; i < layout->count; i++) {
        struct hierarchy *hierarchy = &layout->hierarchies[i];
        const char *controller =
            hierarchy->is_v2 ? NULL : controller_names[ffs((int)hierarchy->mounted) - 1];
        hierarchy->home = -1;
        if (!locate(hierarchy->mount, controller, wanted, hierarchy->base))
            *hierarchy->base = '\0';
    }
    char mount[PATH_MAX];
    layout->is_delegated = *wanted;
    if (!*wanted || !find_v1_mount(SYSTEMD_HIERARCHY, mount) ||
        !locate(mount, SYSTEMD_HIERARCHY, wanted, layout->service_group))
        *layout->service_group = '\0';
}

static int find_layout(const struct drover_services *core, const struct drover_host_info *info,
                       struct layout *layout, struct drover_error *err)
{
    if (info->cgroup_path && strcasecmp(info->cgroup_path, "none") == 0)
        return core->fail(err, "cgroups_params has cgroup_path=none");
    find_mounts(layout);
    if (layout->count == 0 && info->may_mount) {
        if (mount("cgroup2", USUAL_MOUNT, "cgroup2", MS_NOSUID | MS_NODEV | MS_NOEXEC,
                  "nsdelegate") < 0)
            return core->fail(err, "cannot mount cgroups on " USUAL_MOUNT ": %m");
        find_mounts(layout);
    }
    if (layout->count == 0)
        return core->fail(
            err, "no cgroups are mounted; mount them, or put mount=true in cgroups_params");
    find_bases(layout, wanted_group(layout, info->cgroup_path));
    return 0;
}

struct survey {
    bool is_complete;
    int status;
    struct layout layout;
    struct drover_error error;
};

/* libcgroup fills a megabyte of tables, which would slow every later fork, so a child asks it. */
int hierarchies_find(const struct drover_services *core, const struct drover_host_info *info,
                     struct layout *layout, struct drover_error *err)
{
    struct survey *survey =
        mmap(NULL, sizeof *survey, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    if (survey == MAP_FAILED)
        return core->fail(err, "out of memory");
    survey->error = *err;
    pid_t child = fork();
    if (child == 0) {
        survey->status = find_layout(core, info, &survey->layout, &survey->error);
        survey->is_complete = true;
        _exit(EXIT_SUCCESS);
    }
    if (child > 0)
        waitpid(child, NULL, 0);
    *layout = survey->layout;
    *err = survey->error;
    int status = survey->status;
    if (!survey->is_complete)
        status = core->fail(err, "the process that looks for cgroups %s",
                            child < 0 ? "cannot be forked" : "has died");
    munmap(survey, sizeof *survey);
    return status;
}
