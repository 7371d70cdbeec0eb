#include "wire/users.h"

#include <errno.h>
#include <grp.h>
#include <inttypes.h>
#include <pwd.h>
#include <string.h>
#include <sys/queue.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/map.h"

enum {
    CACHE_MS = 30 * MS_PER_SECOND,
    /* libuv's pool has four threads, and the store must always find one free. */
    MAX_LOOKUPS_AT_ONCE = 2,
    ENTRY_SPACE = 1 << 20,
    MAX_GROUPS = 65536,
};

struct waiter {
    users_found *found;
    void *context;
};

struct entry {
    struct users *users;
    char *key;
    char *name;
    uid_t uid;
    int64_t gid;
    struct user user; /* the worker's while there are waiters */
    int64_t expiry;
    ARRAY_OF(struct waiter) waiters;
    STAILQ_ENTRY(entry) in_queue;
    uv_work_t work;
};

struct users {
    uv_loop_t *loop;
    struct map entries;
    STAILQ_HEAD(, entry) queue;
    int lookups;
};

struct users *users_create(uv_loop_t *loop)
{
    struct users *users = xalloc(sizeof *users);
    users->loop = loop;
    STAILQ_INIT(&users->queue);
    return users;
}

static void clear_user(struct user *user)
{
    record_clear(&login_schema, &user->login);
    text_replace(&user->group, NULL);
}

void users_destroy(struct users *users)
{
    if (!users)
        return;
    size_t position = 0;
    for (struct entry *entry; (entry = map_next(&users->entries, &position));) {
        clear_user(&entry->user);
        free(entry->key);
        free(entry->name);
        free(entry);
    }
    map_clear(&users->entries);
    free(users);
}

static void read_groups(struct login *login)
{
    int count = MAX_GROUPS;
    gid_t *groups = xalloc((size_t)count * sizeof *groups);
    if (getgrouplist(login->name, (gid_t)login->gid, groups, &count) >= 0)
        for (int i = 0; i < count; i++)
            *ARRAY_PUSH(&login->groups) = groups[i];
    free(groups);
}

static void read_login(const struct entry *entry, struct login *login, char *space)
{
    struct passwd storage;
    struct passwd *found = NULL;
    if (entry->name)
        getpwnam_r(entry->name, &storage, space, ENTRY_SPACE, &found);
    else
        getpwuid_r(entry->uid, &storage, space, ENTRY_SPACE, &found);

    login->gid = entry->gid;
    if (entry->gid == USERS_OWN_GROUP)
        login->gid = found ? found->pw_gid : getegid();
    login->uid = found ? found->pw_uid : entry->uid;
    if (found) {
        login->name = xstrdup(found->pw_name);
        login->home = xstrdup(found->pw_dir);
        login->shell = xstrdup(*found->pw_shell ? found->pw_shell : "/bin/sh");
        read_groups(login);
    } else if (entry->uid == geteuid()) {
        login->name = xformat("%" PRId64, login->uid);
        login->home = xstrdup(text_or(getenv("HOME"), "/"));
        login->shell = xstrdup("/bin/sh");
    }
}

static void look_up(uv_work_t *work)
{
    struct entry *entry = CONTAINER_OF(work, struct entry, work);
    char *space = xalloc(ENTRY_SPACE);
    read_login(entry, &entry->user.login, space);
    struct group storage;
    struct group *group = NULL;
    gid_t gid = (gid_t)entry->user.login.gid;
    getgrgid_r(gid, &storage, space, ENTRY_SPACE, &group);
    entry->user.group = group ? xstrdup(group->gr_name) : xformat("%u", gid);
    free(space);
}

static void start_lookups(struct users *users);

static void finish_lookup(uv_work_t *work, int status)
{
    (void)status;
    struct entry *entry = CONTAINER_OF(work, struct entry, work);
    entry->expiry = INT64_MAX; /* for the waiters, which may ask again */
    for (size_t i = 0; i < entry->waiters.count; i++)
        entry->waiters.items[i].found(entry->waiters.items[i].context, &entry->user);
    ARRAY_CLEAR(&entry->waiters);
    entry->expiry = entry->user.login.name ? clock_monotonic() + CACHE_MS : 0;
    entry->users->lookups--;
    start_lookups(entry->users);
}

static void start_lookups(struct users *users)
{
    while (users->lookups < MAX_LOOKUPS_AT_ONCE && !STAILQ_EMPTY(&users->queue)) {
        struct entry *entry = STAILQ_FIRST(&users->queue);
        STAILQ_REMOVE_HEAD(&users->queue, in_queue);
        users->lookups++;
        uv_queue_work(users->loop, &entry->work, look_up, finish_lookup);
    }
}

void users_find(struct users *users, const char *name, int64_t uid, int64_t gid, users_found *found,
                void *context)
{
    char *key = xformat("%" PRId64 " %" PRId64 " %s", uid, gid, text_or(name, ""));
    struct entry *entry = map_get_text(&users->entries, key);
    if (entry) {
        free(key);
    } else {
        entry = xalloc(sizeof *entry);
        *entry = (struct entry){
            .users = users, .key = key, .name = xstrdup(name), .uid = (uid_t)uid, .gid = gid
        };
        map_put_text(&users->entries, key, entry);
    }
    if (clock_monotonic() < entry->expiry) {
        found(context, &entry->user);
        return;
    }
    *ARRAY_PUSH(&entry->waiters) = (struct waiter){ found, context };
    if (entry->waiters.count > 1)
        return;
    clear_user(&entry->user);
    STAILQ_INSERT_TAIL(&users->queue, entry, in_queue);
    start_lookups(users);
}
