#include "utilities.h"

#include <errno.h>
#include <fcntl.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/utsname.h>
#include <unistd.h>

#define PUBLIC_MODE 0755
#define SYSTEM_PATH "/usr/local/bin:/usr/bin:/bin"

enum {
    TEXT_SIZE = 256
};

static const char gethostname_script[] =
    "#!/bin/sh\n"
    "# For load sensors: this host's name in the cluster.\n"
    "case ${1:-} in\n"
    "-name | -aname) cat \"$SGE_ROOT/$SGE_CELL/common/act_qmaster\" ;;\n"
    "*) echo 'usage: gethostname -name | -aname' >&2; exit 1 ;;\n"
    "esac\n";

/* The same names as the arch sensor gives. */
static const char *machine_name(const char *machine)
{
    if (strcmp(machine, "x86_64") == 0)
        return "amd64";
    if (strcmp(machine, "aarch64") == 0)
        return "arm64";
    return strcmp(machine, "i686") == 0 ? "x86" : machine;
}

static int make_parents(int root, char *path)
{
    for (char *slash = strchr(path, '/'); slash; slash = strchr(slash + 1, '/')) {
        *slash = '\0';
        bool exists = mkdirat(root, path, PUBLIC_MODE) == 0 || errno == EEXIST;
        *slash = '/';
        if (!exists)
            return -1;
    }
    return 0;
}

/* A site's own file stays. An empty one is what a crash or a full disk left. */
static int install(int root, char *path, const char *text)
{
    struct stat file;
    if (fstatat(root, path, &file, 0) == 0 && file.st_size > 0)
        return 0;
    if (make_parents(root, path) < 0)
        return -1;
    int fd = openat(root, path, O_WRONLY | O_CREAT | O_NOFOLLOW | O_CLOEXEC, PUBLIC_MODE);
    if (fd < 0)
        return -1;
    int written = dprintf(fd, "%s", text);
    return close(fd) < 0 || written < 0 ? -1 : 0;
}

static int install_all(int root, const char *arch)
{
    char arch_path[] = "util/arch";
    char arch_script[TEXT_SIZE];
    char gethostname_path[TEXT_SIZE];
    snprintf(arch_script, sizeof arch_script, "#!/bin/sh\necho %s\n", arch);
    snprintf(gethostname_path, sizeof gethostname_path, "utilbin/%s/gethostname", arch);
    if (install(root, arch_path, arch_script) < 0)
        return -1;
    return install(root, gethostname_path, gethostname_script);
}

static void set_environment(const char *arch)
{
    setenv("ARC", arch, 1);
    setenv("SGE_ARCH", arch, 1);
    /* Standard output is a terminal, but nobody is there to see colours or turn pages. */
    setenv("TERM", "dumb", 1);
    setenv("PAGER", "cat", 1);
    const char *commands = getenv("SGE_BINARY_PATH");
    const char *inherited = getenv("PATH");
    char *path;
    if (commands && asprintf(&path, "%s:%s", commands, inherited ? inherited : SYSTEM_PATH) >= 0) {
        setenv("PATH", path, 1);
        free(path);
    }
}

void utilities_provide(const struct drover_sensor_services *services)
{
    struct utsname system = { 0 };
    uname(&system);
    char arch[sizeof "lx-" + sizeof system.machine];
    snprintf(arch, sizeof arch, "lx-%s", machine_name(system.machine));
    set_environment(arch);

    const char *directory = getenv("SGE_ROOT");
    int root = directory ? open(directory, O_PATH | O_CLOEXEC) : -1;
    if (root < 0 || install_all(root, arch) < 0)
        services->core->log(DROVER_LOG_WARNING,
                            "cannot put util/arch and utilbin/%s/gethostname in $SGE_ROOT: %s",
                            arch, strerror(errno));
    if (root >= 0)
        close(root);
}
