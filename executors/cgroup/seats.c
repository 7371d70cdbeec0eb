#include "seats.h"

#include <fcntl.h>
#include <unistd.h>

#include "controls.h"
#include "group.h"

static struct spare {
    bool exists;
    char name[GROUP_NAME_SIZE];
    struct seat seat;
} spares[MAX_HIERARCHIES];

/* Version 2 cannot rename, and these controllers would remember the last run. */
static bool is_reusable(const struct hierarchy *hierarchy)
{
    return !hierarchy->is_v2 &&
           !(hierarchy->mounted & (1U << MEMORY | 1U << CPUSET | 1U << DEVICES));
}

int seat_take(const struct home *home, size_t index, const char *name, struct seat *seat)
{
    const struct hierarchy *hierarchy = &home->layout.hierarchies[index];
    struct spare *spare = &spares[index];
    if (spare->exists && renameat(hierarchy->home, spare->name, hierarchy->home, name) == 0) {
        *seat = spare->seat;
        spare->exists = false;
        return 0;
    }
    seat->group = group_create(hierarchy->home, name);
    if (seat->group < 0)
        return -1;
    if (hierarchy->is_v2)
        return 0;
    seat->tasks = openat(seat->group, "tasks", O_WRONLY | O_CLOEXEC);
    return seat->tasks < 0 ? -1 : 0;
}

/* Unlike cgroup.procs, "tasks" never makes a process that moves itself wait. */
int seat_join(const struct seat *seat)
{
    if (seat->tasks < 0)
        return control_write(seat->group, "cgroup.procs", "0");
    return write(seat->tasks, "0", 1) == 1 ? 0 : -1;
}

void seat_keep(const struct home *home, size_t index, const char *name, struct seat *seat)
{
    const struct hierarchy *hierarchy = &home->layout.hierarchies[index];
    struct spare *spare = &spares[index];
    if (seat->group < 0 || spare->exists || !is_reusable(hierarchy) ||
        group_has_children(seat->group))
        return;
    snprintf(spare->name, sizeof spare->name, "spare.%d", (int)getpid());
    if (renameat(hierarchy->home, name, hierarchy->home, spare->name) < 0)
        return;
    spare->exists = true;
    spare->seat = *seat;
    *seat = NO_SEAT;
}

bool seat_release_if_bare(const struct home *home, size_t index, const char *name,
                          struct seat *seat)
{
    const struct hierarchy *hierarchy = &home->layout.hierarchies[index];
    if (is_reusable(hierarchy) && group_is_bare(seat->group))
        seat_keep(home, index, name, seat);
    if (seat->group >= 0 && unlinkat(hierarchy->home, name, AT_REMOVEDIR) == 0)
        seat_close(seat);
    return seat->group < 0;
}

void seat_discard(const struct home *home, size_t index, const char *name, struct seat *seat,
                  bool may_kill)
{
    const struct hierarchy *hierarchy = &home->layout.hierarchies[index];
    if (seat->group < 0)
        return;
    int status = may_kill ? group_remove(hierarchy->home, name, seat->group)
                          : unlinkat(hierarchy->home, name, AT_REMOVEDIR);
    if (status < 0)
        home->core->log(DROVER_LOG_WARNING, "cannot remove the cgroup %s/%s/%s: %m",
                        hierarchy->base, home->name, name);
    seat_close(seat);
}

void seat_close(struct seat *seat)
{
    close_descriptor(&seat->tasks);
    close_descriptor(&seat->group);
}

void seats_discard_spares(const struct home *home)
{
    for (size_t i = 0; i < MAX_HIERARCHIES; i++) {
        if (spares[i].exists)
            seat_discard(home, i, spares[i].name, &spares[i].seat, true);
        spares[i].exists = false;
    }
}

void seats_close_spares(void)
{
    for (size_t i = 0; i < MAX_HIERARCHIES; i++) {
        if (spares[i].exists)
            seat_close(&spares[i].seat);
        spares[i].exists = false;
    }
}
