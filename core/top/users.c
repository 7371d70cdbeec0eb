#include "top/users.h"

#include <sys/param.h>

#include "base/clock.h"

struct user {
    char *name;
    struct task_counts tasks;
    int64_t slots;
    int64_t oldest; /* when the first of the waiting tasks was submitted; 0 if none waits */
};

static int64_t *count_for(struct task_counts *counts, int64_t flags)
{
    if (flags & TASK_RUNNING)
        return flags & TASK_SUSPENSIONS ? &counts->suspended : &counts->running;
    if (flags & TASK_ERROR)
        return &counts->in_error;
    return flags & (TASK_HOLDS | TASK_HOLD_TIME) ? &counts->held : &counts->waiting;
}

static struct user *find_or_add(struct users *users, const char *name)
{
    struct user *user = map_get_text(&users->by_name, name);
    if (!user) {
        user = xalloc(sizeof *user);
        user->name = xstrdup(name);
        map_put_text(&users->by_name, user->name, user);
    }
    return user;
}

void users_add(struct users *users, const struct task_row *row)
{
    struct user *user = find_or_add(users, text_or(row->owner, ""));
    int64_t tasks = task_range_count(&row->tasks);
    int64_t *count = count_for(&user->tasks, row->flags);
    *count += tasks;
    *count_for(&users->tasks, row->flags) += tasks;
    users->rows++;
    if (row->flags & TASK_RUNNING) {
        user->slots += row->slots;
        users->slots += row->slots;
    }
    if (count == &user->tasks.waiting && (!user->oldest || row->submit_time < user->oldest))
        user->oldest = row->submit_time;
}

static struct cell cell_of_age(int64_t since, int64_t now)
{
    if (!since)
        return cell_of_unknown();
    int64_t seconds = MAX(now - since, 0) / MS_PER_SECOND;
    struct cell cell = cell_of_text(format_duration((double)seconds).text, TONE_PLAIN);
    cell.number = (double)seconds;
    return cell;
}

static struct row row_of_user(const struct user *user, int64_t all_slots, int64_t now)
{
    struct cell slots = cell_of_count(user->slots, TONE_ACCENT);
    slots.fill = all_slots ? (double)user->slots / (double)all_slots : 0;
    return (struct row){ {
        cell_of_text(user->name, TONE_PLAIN),
        slots,
        cell_of_count(user->tasks.running, TONE_GOOD),
        cell_of_count(user->tasks.waiting, TONE_PLAIN),
        cell_of_count(user->tasks.held, TONE_PLAIN),
        cell_of_count(user->tasks.suspended, TONE_WARNING),
        cell_of_count(user->tasks.in_error, TONE_BAD),
        cell_of_age(user->oldest, now),
    } };
}

struct table users_tabulate(const struct users *users, int64_t now)
{
    static const struct column columns[] = {
        { "USER", COLUMN_TEXT },      { "SLOTS", COLUMN_GAUGE },   { "RUNNING", COLUMN_NUMBER },
        { "WAITING", COLUMN_NUMBER }, { "HELD", COLUMN_NUMBER },   { "SUSPENDED", COLUMN_NUMBER },
        { "ERROR", COLUMN_NUMBER },   { "OLDEST", COLUMN_NUMBER },
    };
    struct table table = { "Users", columns, LENGTH_OF(columns), .usual_order = 1 };
    const struct user *user;
    for (size_t position = 0; (user = map_next(&users->by_name, &position));)
        *ARRAY_PUSH(&table.rows) = row_of_user(user, users->slots, now);
    return table;
}

void users_clear(struct users *users)
{
    struct user *user;
    for (size_t position = 0; (user = map_next(&users->by_name, &position));) {
        free(user->name);
        free(user);
    }
    map_clear(&users->by_name);
    *users = (struct users){ 0 };
}
