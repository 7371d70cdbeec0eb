/*
 * A run's group in one hierarchy, which `index` names by its place in the layout. Renaming is
 * cheaper than removing and making, so where it can, a shepherd keeps the group as a spare for its
 * next run.
 */
#ifndef DROVER_CGROUP_SEATS_H
#define DROVER_CGROUP_SEATS_H

#include "home.h"

enum {
    GROUP_NAME_SIZE = 48
};

struct seat {
    int group; /* its directory, or -1 */
    int tasks; /* in version 1, the file by which a process joins; else -1 */
    /* As last set, or 0. A run that wants the same writes nothing. */
    double weight;
    int64_t max_processes;
};

#define NO_SEAT ((struct seat){ .group = -1, .tasks = -1 })

/* Renames the spare, or makes a group. Returns 0, or -1 with errno set; discard it either way. */
int seat_take(const struct home *home, size_t index, const char *name, struct seat *seat);
/* Moves the calling process, which has one thread, into it. Returns 0, or -1 with errno set. */
int seat_join(const struct seat *seat);
/* Makes a group without processes the spare, if it can serve again; otherwise does nothing. */
void seat_keep(const struct home *home, size_t index, const char *name, struct seat *seat);
/* Returns whether nothing was left in it. If so it has been kept or removed. */
bool seat_release_if_bare(const struct home *home, size_t index, const char *name,
                          struct seat *seat);
/* Removes it, if there is one. What cannot be removed becomes a stray, for a later try. */
void seat_discard(const struct home *home, size_t index, const char *name, struct seat *seat,
                  bool may_kill);
/* Lets go of it, and leaves the group as it is. */
void seat_close(struct seat *seat);
/* These two do the same to every spare. */
void seats_discard_spares(const struct home *home);
void seats_close_spares(void);

#endif
