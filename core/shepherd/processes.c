#include "shepherd/processes.h"

#include <ctype.h>
#include <dirent.h>
#include <fcntl.h>
#include <string.h>
#include <unistd.h>

#include "base/units.h"

/* The fields of /proc/PID/stat, numbered as in proc(5). */
enum {
    STAT_PARENT = 4,
    STAT_USER_TIME = 14,
    STAT_CHILDREN_SYSTEM_TIME = 17,
    STAT_THREADS = 20,
    STAT_VIRTUAL = 23,
    STAT_RESIDENT = 24,
    STAT_SIZE = 1024,
};

struct entry {
    int64_t parent; /* first, as the key for sorting */
    pid_t pid;
    bool stopped;
    bool dead;
    bool queued;
    struct drover_usage usage;
};

struct entries {
    ARRAY_MEMBERS(struct entry);
};

static bool parse_stat(char *text, struct entry *entry)
{
    char *next = strrchr(text, ')'); /* the name before it may hold anything */
    if (!next || strlen(next) < sizeof ") S")
        return false;
    char state = next[2];
    next += sizeof ") S" - 1;
    int64_t fields[STAT_RESIDENT + 1] = { 0 };
    for (int i = STAT_PARENT; i <= STAT_RESIDENT; i++)
        fields[i] = strtoll(next, &next, 10);

    entry->parent = fields[STAT_PARENT];
    entry->stopped = state == 'T' || state == 't';
    /* A process whose first thread has exited also shows as a zombie. */
    entry->dead = state == 'Z' && fields[STAT_THREADS] <= 1;
    entry->usage = (struct drover_usage){ .size = sizeof entry->usage,
                                          .virtual_bytes = fields[STAT_VIRTUAL],
                                          .resident_bytes = fields[STAT_RESIDENT] * getpagesize() };
    for (int i = STAT_USER_TIME; i <= STAT_CHILDREN_SYSTEM_TIME; i++)
        entry->usage.cpu_seconds += (double)fields[i] / (double)sysconf(_SC_CLK_TCK);
    return true;
}

static void read_entry(DIR *proc, const char *name, struct entries *entries)
{
    int fd = openat(dirfd(proc), label_format("%.20s/stat", name).text, O_RDONLY | O_CLOEXEC);
    if (fd < 0)
        return;
    char text[STAT_SIZE];
    ssize_t size = read(fd, text, sizeof text - 1);
    close(fd);
    text[size > 0 ? size : 0] = '\0';
    struct entry entry = { .pid = (pid_t)strtol(name, NULL, 10) };
    if (parse_stat(text, &entry))
        *ARRAY_PUSH(entries) = entry;
}

static void read_all_entries(struct entries *entries)
{
    DIR *proc = opendir("/proc");
    if (!proc)
        return;
    for (const struct dirent *item; (item = readdir(proc));)
        if (isdigit((unsigned char)item->d_name[0]))
            read_entry(proc, item->d_name, entries);
    closedir(proc);
    ARRAY_SORT(entries, compare_integers);
}

/* One of the entries with this parent, the first; or NULL. */
static struct entry *first_child(const struct entries *entries, int64_t parent)
{
    struct entry *child = NULL;
    if (entries->count)
        child = bsearch(&parent, entries->items, entries->count, sizeof *child, compare_integers);
    while (child && child > entries->items && child[-1].parent == parent)
        child--;
    return child;
}

void processes_each_except(const struct integers *spared, process_visit *visit, void *context)
{
    struct entries entries = { 0 };
    read_all_entries(&entries);
    struct integers parents = { 0 };
    *ARRAY_PUSH(&parents) = getpid();
    for (size_t i = 0; i < parents.count; i++) {
        int64_t parent = parents.items[i];
        for (struct entry *child = first_child(&entries, parent);
             child && child < entries.items + entries.count && child->parent == parent; child++) {
            if (child->queued || integers_contain(spared, child->pid))
                continue;
            child->queued = true;
            *ARRAY_PUSH(&parents) = child->pid;
            struct drover_process process = { sizeof process, child->pid, child->stopped,
                                              &child->usage };
            if (!child->dead)
                visit(&process, context);
        }
    }
    ARRAY_CLEAR(&parents);
    ARRAY_CLEAR(&entries);
}

void processes_each(process_visit *visit, void *context)
{
    processes_each_except(&(struct integers){ 0 }, visit, context);
}
