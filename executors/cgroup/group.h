/*
 * One group in one hierarchy. Whoever uses a group holds a lock on its directory, so a group that
 * is not locked is a stray. Failures set errno.
 */
#ifndef DROVER_CGROUP_GROUP_H
#define DROVER_CGROUP_GROUP_H

#include <stdbool.h>
#include <sys/types.h>

struct pids {
    pid_t *items;
    size_t count;
    size_t capacity;
};

/* Makes or opens a group that several may hold at once. Returns its directory, or -1. */
int group_share(int parent, const char *name);
/* Makes a group, in place of any stray of that name, and locks it. Returns its directory, or -1. */
int group_create(int parent, const char *name);
/* Adds the processes in it and in the groups beneath it. The caller frees `pids->items`. */
void group_list(int group, struct pids *pids);
/* Whether there are groups beneath it. */
bool group_has_children(int group);
/* Whether it has neither processes nor groups beneath it. */
bool group_is_bare(int group);
/* Does nothing to a group that has no freezer. */
void group_freeze(int group, bool frozen);
/* Kills all in it, even what is frozen or forking, and leaves it thawed. */
void group_kill(int group);
/* Removes it and the groups beneath it, killing what is there. Fails if that takes long. */
int group_remove(int parent, const char *name, int group);
/* Removes a group unless it is locked. Returns whether a stray is still there. */
bool group_clear_stray(int parent, const char *name);
/* The same for every group in `parent`. */
bool group_clear_strays(int parent);

#endif
