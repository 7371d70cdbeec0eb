#include "sched/ledger.h"

#include <math.h>
#include <sys/param.h>

#include "base/clock.h"

#define SECONDS_PER_HOUR 3600.0

#define RECORD struct amounts
SCHEMA(amounts, FIELD(1, slot_seconds), FIELD(2, cpu_seconds), FIELD(3, memory_gb_seconds),
       FIELD(4, io_gb));
#undef RECORD

#define RECORD struct account_record
SCHEMA(account_record, REQUIRED(1, user), FIELD(2, project), MOMENT(3, time),
       NESTED(4, past, amounts_schema));
#undef RECORD

static double seconds_of(int64_t milliseconds)
{
    return (double)milliseconds / MS_PER_SECOND;
}

static void add_scaled(struct amounts *total, const struct amounts *more, double factor)
{
    total->slot_seconds += factor * more->slot_seconds;
    total->cpu_seconds += factor * more->cpu_seconds;
    total->memory_gb_seconds += factor * more->memory_gb_seconds;
    total->io_gb += factor * more->io_gb;
}

/* What is left at `to` of use at `from`. */
static double fading(const struct drover_ledger *ledger, int64_t from, int64_t to)
{
    return exp(-ledger->decay * seconds_of(MAX(to - from, 0)));
}

static void advance(struct account *account, int64_t time)
{
    double factor = fading(account->ledger, account->record.time, time);
    struct amounts past = account->record.past;
    account->record.past = (struct amounts){ 0 };
    add_scaled(&account->record.past, &past, factor);
    account->fresh_slots *= factor;
    account->record.time = MAX(account->record.time, time);
}

static void mark_unsaved(struct account *account)
{
    if (!account->unsaved)
        *ARRAY_PUSH(&account->ledger->unsaved) = account;
    account->unsaved = true;
}

void ledger_clear(struct drover_ledger *ledger)
{
    ARRAY_EACH(account, &ledger->accounts) {
        record_clear(&account_record_schema, &(*account)->record);
        free((*account)->key);
        free((*account)->department);
        free(*account);
    }
    ARRAY_CLEAR(&ledger->accounts);
    ARRAY_CLEAR(&ledger->unsaved);
    map_clear(&ledger->by_key);
}

void ledger_set_half_life(struct drover_ledger *ledger, double hours, int64_t now)
{
    double decay = hours > 0 ? M_LN2 / (hours * SECONDS_PER_HOUR) : 0;
    if (decay == ledger->decay)
        return;
    ARRAY_EACH(account, &ledger->accounts) {
        advance(*account, now);
        mark_unsaved(*account);
    }
    ledger->decay = decay;
}

static struct account *open_account(struct drover_ledger *ledger,
                                    const struct account_record *record, char *key)
{
    struct account *account = xalloc(sizeof *account);
    record_copy(&account_record_schema, &account->record, record);
    account->shown = (struct drover_account){ .size = sizeof account->shown,
                                              .index = ledger->accounts.count,
                                              .user = account->record.user,
                                              .project = account->record.project };
    account->ledger = ledger;
    account->key = key;
    *ARRAY_PUSH(&ledger->accounts) = account;
    map_put_text(&ledger->by_key, key, account);
    ledger->version++;
    return account;
}

static char *make_key(const char *user, const char *project)
{
    return xformat("%s/%s", text_or(project, ""), user);
}

/* Accounts are stored by index, so each is saved from the start and leaves no gap. */
struct account *ledger_account(struct drover_ledger *ledger, const char *user, const char *project)
{
    char *key = make_key(user, project);
    struct account *account = map_get_text(&ledger->by_key, key);
    if (account) {
        free(key);
        return account;
    }
    account = open_account(
        ledger, &(struct account_record){ .user = (char *)user, .project = (char *)project }, key);
    mark_unsaved(account);
    return account;
}

void ledger_restore(struct drover_ledger *ledger, const struct account_record *record)
{
    open_account(ledger, record, make_key(record->user, record->project));
}

void account_set_department(struct account *account, const char *department)
{
    if (text_equal(account->department, department))
        return;
    text_replace(&account->department, department);
    account->shown.department = account->department;
    account->ledger->version++;
}

static void count(struct account *account, int64_t *counter, int change)
{
    bool was_active = account->shown.ready_jobs || account->shown.running_tasks;
    *counter += change;
    account->ledger->version +=
        was_active != (account->shown.ready_jobs || account->shown.running_tasks);
}

void account_count_ready(struct account *account, int change)
{
    count(account, &account->shown.ready_jobs, change);
}

void account_forget(struct account *account)
{
    account->record.past = (struct amounts){ 0 };
    account->ledger->version++;
    mark_unsaved(account);
}

/*
 * Slots are held at a steady rate, so what is left of them is exact. The rest is taken to have been
 * used as steadily, and so to have decayed in the same proportion.
 */
static struct amounts decayed(const struct drover_ledger *ledger, struct amounts used, double slots,
                              double fresh_slots)
{
    double factor = 1;
    if (ledger->decay > 0 && used.slot_seconds > 0)
        factor = MIN(MAX(slots - fresh_slots, 0) / ledger->decay / used.slot_seconds, 1);
    struct amounts left = { 0 };
    add_scaled(&left, &used, factor);
    return left;
}

struct amounts account_use(const struct account *account, int64_t now)
{
    double factor = fading(account->ledger, account->record.time, now);
    double slots = (double)account->shown.running_slots;
    struct amounts running = account->reported;
    running.slot_seconds = MAX(slots * seconds_of(now) - account->slot_starts, 0);
    struct amounts use = decayed(account->ledger, running, slots, account->fresh_slots * factor);
    add_scaled(&use, &account->record.past, factor);
    return use;
}

static void move(const struct ledger_entry *entry, int sign)
{
    struct account *account = entry->account;
    double slots = (double)(sign * entry->slots);
    advance(account, entry->start_time);
    count(account, &account->shown.running_tasks, sign);
    account->shown.running_slots += sign * entry->slots;
    account->fresh_slots +=
        slots * fading(account->ledger, entry->start_time, account->record.time);
    account->slot_starts += slots * seconds_of(entry->start_time);
    add_scaled(&account->reported, &entry->reported, sign);
    if (account->shown.running_tasks > 0)
        return;
    /* Rounding errors end here. */
    account->fresh_slots = 0;
    account->slot_starts = 0;
    account->reported = (struct amounts){ 0 };
}

void ledger_enter(const struct ledger_entry *entry)
{
    move(entry, 1);
}

void ledger_withdraw(const struct ledger_entry *entry)
{
    move(entry, -1);
}

void ledger_report(struct ledger_entry *entry, const struct usage *usage)
{
    add_scaled(&entry->account->reported, &entry->reported, -1);
    entry->reported = (struct amounts){ .cpu_seconds = usage_cpu_seconds(usage),
                                        .memory_gb_seconds = usage->memory_gb_seconds,
                                        .io_gb = usage_io_bytes(usage) / GIB };
    add_scaled(&entry->account->reported, &entry->reported, 1);
}

void ledger_settle(const struct ledger_entry *entry, int64_t end_time)
{
    struct account *account = entry->account;
    const struct drover_ledger *ledger = account->ledger;
    double slots = (double)entry->slots;
    struct amounts used = entry->reported;
    used.slot_seconds = slots * seconds_of(MAX(end_time - entry->start_time, 0));
    used = decayed(ledger, used, slots, slots * fading(ledger, entry->start_time, end_time));
    advance(account, end_time);
    add_scaled(&account->record.past, &used, fading(ledger, end_time, account->record.time));
    mark_unsaved(account);
}
