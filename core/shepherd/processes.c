#include "shepherd/processes.h"

#include <ctype.h>
#include <dirent.h>
#include <fcntl.h>
#include <string.h>
#include <unistd.h>

#include "base/files.h"
#include "base/units.h"

#define MAX_ENVIRONMENT (8 * MIB)
#define FLAG_NO_EXEC_YET 0x40 /* the kernel's PF_FORKNOEXEC */

/* The fields of /proc/PID/stat, numbered as in proc(5). */
enum {
    STAT_PARENT = 4,
    STAT_FLAGS = 9,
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
    bool uninterruptible;
    bool before_exec;
    bool found;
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
    entry->uninterruptible = state == 'D';
    entry->before_exec = fields[STAT_FLAGS] & FLAG_NO_EXEC_YET;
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

struct search {
    struct entries entries;
    struct integers found;
    process_visit *visit;
    void *context;
};

static void take(struct search *search, struct entry *entry)
{
    entry->found = true;
    *ARRAY_PUSH(&search->found) = entry->pid;
    struct drover_process process = { sizeof process, entry->pid, entry->stopped, &entry->usage };
    if (!entry->dead)
        search->visit(&process, search->context);
}

/* Takes all that is below what has been found, and ends the search. */
static void descend(struct search *search, const struct integers *spared)
{
    const struct entry *end = search->entries.items + search->entries.count;
    for (size_t i = 0; i < search->found.count; i++) {
        int64_t parent = search->found.items[i];
        for (struct entry *child = first_child(&search->entries, parent);
             child && child < end && child->parent == parent; child++)
            if (!child->found && !integers_contain(spared, child->pid))
                take(search, child);
    }
    ARRAY_CLEAR(&search->found);
    ARRAY_CLEAR(&search->entries);
}

void processes_each_except(const struct integers *spared, process_visit *visit, void *context)
{
    struct search search = { .visit = visit, .context = context };
    read_all_entries(&search.entries);
    *ARRAY_PUSH(&search.found) = getpid();
    descend(&search, spared);
}

void processes_each(process_visit *visit, void *context)
{
    processes_each_except(&(struct integers){ 0 }, visit, context);
}

/* Until its exec, the child of a vfork has its parent's very memory. */
static bool waits_for(const struct entry *parent, const struct entry *child)
{
    return parent->uninterruptible && child->before_exec &&
           parent->usage.virtual_bytes == child->usage.virtual_bytes &&
           parent->usage.resident_bytes == child->usage.resident_bytes;
}

static void add_awaited(const struct entries *entries, const struct entry *parent,
                        struct integers *children)
{
    const struct entry *end = entries->items + entries->count;
    for (const struct entry *child = first_child(entries, parent->pid);
         child && child < end && child->parent == parent->pid; child++)
        if (waits_for(parent, child))
            *ARRAY_PUSH(children) = child->pid;
}

struct stragglers_search {
    struct search search;
    struct stragglers result;
};

static void note_straggler(const struct drover_process *process, void *context)
{
    struct stragglers_search *hunt = context;
    const struct entry *entry = CONTAINER_OF(process->usage, const struct entry, usage);
    hunt->result.any = hunt->result.any || !entry->stopped;
    add_awaited(&hunt->search.entries, entry, &hunt->result.vforked);
}

struct stragglers processes_find_stragglers(void)
{
    struct stragglers_search hunt = { .search = { .visit = note_straggler, .context = &hunt } };
    read_all_entries(&hunt.search.entries);
    *ARRAY_PUSH(&hunt.search.found) = getpid();
    descend(&hunt.search, &(struct integers){ 0 });
    return hunt.result;
}

static bool has_in_environment(pid_t pid, const char *wanted)
{
    struct buffer environment = { 0 };
    struct drover_error ignored;
    read_file(label_format("/proc/%d/environ", (int)pid).text, MAX_ENVIRONMENT, &environment,
              &ignored);
    bool found = false;
    for (size_t at = 0; !found && at < environment.size; at += strlen(environment.data + at) + 1)
        found = strcmp(environment.data + at, wanted) == 0;
    buffer_clear(&environment);
    return found;
}

void processes_each_marked(const char *entry, process_visit *visit, void *context)
{
    struct search search = { .visit = visit, .context = context };
    read_all_entries(&search.entries);
    ARRAY_EACH(process, &search.entries)
        if (has_in_environment(process->pid, entry))
            take(&search, process);
    descend(&search, &(struct integers){ 0 });
}
