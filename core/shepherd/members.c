#include "shepherd/members.h"

#include <dirent.h>
#include <signal.h>
#include <sys/resource.h>

#include "shepherd/processes.h"

static void add_process(const struct drover_process *process, void *list)
{
    *ARRAY_PUSH((struct integers *)list) = process->pid;
}

static struct integers list_members(const struct shepherd *shepherd)
{
    struct integers members = { 0 };
    processes_each_except(&shepherd->spared, add_process, &members);
    return members;
}

void members_spare_present(struct shepherd *shepherd)
{
    if (!shepherd->has_children)
        return;
    processes_each(add_process, &shepherd->spared);
    ARRAY_SORT(&shepherd->spared, compare_integers);
}

bool members_remain(const struct shepherd *shepherd)
{
    if (!shepherd->has_children || shepherd->spared.count == 0)
        return shepherd->has_children;
    struct integers members = list_members(shepherd);
    bool any = members.count > 0;
    ARRAY_CLEAR(&members);
    return any;
}

void members_signal(const struct shepherd *shepherd, int number)
{
    if (shepherd->spared.count == 0) {
        shepherd->site->executor->signal(shepherd->container, number);
        return;
    }
    struct integers members = list_members(shepherd);
    ARRAY_EACH(pid, &members)
        kill((pid_t)*pid, number);
    if (number == SIGKILL && shepherd->suspension.frozen) /* a freezer can hold off even that */
        shepherd->site->executor->resume(shepherd->container);
    ARRAY_CLEAR(&members);
}

/* On Linux a nice value belongs to a thread, and not to its process. */
static void renice_threads(const struct drover_process *process, void *nice)
{
    DIR *threads = opendir(label_format("/proc/%d/task", (int)process->pid).text);
    if (!threads)
        return;
    for (const struct dirent *item; (item = readdir(threads));) {
        long thread = strtol(item->d_name, NULL, 10);
        if (thread > 0)
            setpriority(PRIO_PROCESS, (id_t)thread, *(const int *)nice);
    }
    closedir(threads);
}

void members_renice(const struct shepherd *shepherd, int nice)
{
    processes_each_except(&shepherd->spared, renice_threads, &nice);
}
