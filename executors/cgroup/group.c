#include "group.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include "controls.h"

/* Jobs can read their limits, but cannot open the directory and so hold its lock. */
#define GROUP_MODE 0711

enum {
    MAKE_ATTEMPTS = 5,
    FREEZE_ROUNDS = 100,
    REMOVE_ROUNDS = 100,
    ROUND_MICROSECONDS = 1000,
    FIRST_CAPACITY = 64,
    LINKS_OF_LEAF = 2,
    PID_LINE_SIZE = 16,
};

static int open_directory(int parent, const char *name)
{
    return openat(parent, name, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
}

/* Until it is locked, a new group looks like a stray, and may be removed. */
static int make_and_lock(int parent, const char *name, int lock)
{
    int group = -1;
    for (int attempt = 0; group < 0 && attempt < MAKE_ATTEMPTS; attempt++) {
        if (mkdirat(parent, name, GROUP_MODE) < 0 && (errno != EEXIST || lock == LOCK_EX))
            return -1;
        group = open_directory(parent, name);
        if (group >= 0 && (flock(group, lock) < 0 || !control_exists(group, "cgroup.procs")))
            close_descriptor(&group);
    }
    return group;
}

int group_share(int parent, const char *name)
{
    return make_and_lock(parent, name, LOCK_SH);
}

int group_create(int parent, const char *name)
{
    int group = make_and_lock(parent, name, LOCK_EX);
    if (group >= 0 || errno != EEXIST)
        return group;
    group_clear_stray(parent, name);
    return make_and_lock(parent, name, LOCK_EX);
}

bool group_has_children(int group)
{
    struct stat status;
    return fstat(group, &status) == 0 && status.st_nlink > LINKS_OF_LEAF;
}

static void each_child(int group, void (*visit)(int parent, const char *name, void *context),
                       void *context)
{
    int fd = group_has_children(group) ? open_directory(group, ".") : -1;
    DIR *directory = fd < 0 ? NULL : fdopendir(fd);
    if (!directory) {
        close_descriptor(&fd);
        return;
    }
    for (const struct dirent *entry; (entry = readdir(directory));)
        if (entry->d_type == DT_DIR && strcmp(entry->d_name, ".") != 0 &&
            strcmp(entry->d_name, "..") != 0)
            visit(group, entry->d_name, context);
    closedir(directory);
}

static void add_pid(struct pids *pids, pid_t pid)
{
    if (pids->count == pids->capacity) {
        size_t capacity = pids->capacity ? 2 * pids->capacity : FIRST_CAPACITY;
        pid_t *items = reallocarray(pids->items, capacity, sizeof *items);
        if (!items)
            return;
        pids->items = items;
        pids->capacity = capacity;
    }
    pids->items[pids->count++] = pid;
}

static void list_child(int parent, const char *name, void *pids)
{
    int child = open_directory(parent, name);
    group_list(child, pids);
    close_descriptor(&child);
}

void group_list(int group, struct pids *pids)
{
    FILE *list = control_open(group, "cgroup.procs");
    if (!list)
        return;
    for (char line[PID_LINE_SIZE]; fgets(line, sizeof line, list);) {
        pid_t pid = (pid_t)strtol(line, NULL, 10);
        if (pid > 0) /* one of another PID namespace shows as 0 */
            add_pid(pids, pid);
    }
    fclose(list);
    each_child(group, list_child, pids);
}

bool group_is_bare(int group)
{
    char text[CONTROL_SIZE];
    return !group_has_children(group) && control_read(group, "cgroup.procs", text) == 0 && !*text;
}

void group_freeze(int group, bool frozen)
{
    if (control_write(group, "cgroup.freeze", "%d", frozen) < 0)
        control_write(group, "freezer.state", frozen ? "FROZEN" : "THAWED");
}

static void await_freezing(int group)
{
    char state[CONTROL_SIZE];
    for (int round = 0; round < FREEZE_ROUNDS; round++) {
        control_read(group, "freezer.state", state);
        if (!list_has_word(state, "FREEZING"))
            return;
        usleep(ROUND_MICROSECONDS);
    }
}

static void thaw_tree(int parent, const char *name, void *unused)
{
    int group = open_directory(parent, name);
    group_freeze(group, false);
    each_child(group, thaw_tree, unused);
    close_descriptor(&group);
}

/* Without cgroup.kill, freezing keeps the list true, and what is frozen dies as it thaws. */
void group_kill(int group)
{
    if (control_write(group, "cgroup.kill", "1") < 0) {
        struct pids pids = { 0 };
        group_freeze(group, true);
        await_freezing(group);
        group_list(group, &pids);
        for (size_t i = 0; i < pids.count; i++)
            kill(pids.items[i], SIGKILL);
        free(pids.items);
    }
    thaw_tree(group, ".", NULL);
}

static void remove_tree(int parent, const char *name, void *unused)
{
    int group = open_directory(parent, name);
    each_child(group, remove_tree, unused);
    close_descriptor(&group);
    unlinkat(parent, name, AT_REMOVEDIR);
}

int group_remove(int parent, const char *name, int group)
{
    for (int round = 0; unlinkat(parent, name, AT_REMOVEDIR) < 0 && errno != ENOENT; round++) {
        if (errno != EBUSY || round == REMOVE_ROUNDS)
            return -1;
        group_kill(group);
        usleep(ROUND_MICROSECONDS);
        each_child(group, remove_tree, NULL);
    }
    return 0;
}

/* A group that was renamed just before it was unlocked is no longer the one of that name. */
static bool has_name(int group, int parent, const char *name)
{
    struct stat held;
    struct stat named;
    return fstat(group, &held) == 0 && fstatat(parent, name, &named, 0) == 0 &&
           held.st_ino == named.st_ino;
}

bool group_clear_stray(int parent, const char *name)
{
    int group = open_directory(parent, name);
    bool stays = group >= 0 && flock(group, LOCK_EX | LOCK_NB) == 0 &&
                 has_name(group, parent, name) && group_remove(parent, name, group) < 0;
    close_descriptor(&group);
    return stays;
}

static void clear_child(int parent, const char *name, void *any_stays)
{
    if (group_clear_stray(parent, name))
        *(bool *)any_stays = true;
}

bool group_clear_strays(int parent)
{
    bool any_stays = false;
    each_child(parent, clear_child, &any_stays);
    return any_stays;
}
