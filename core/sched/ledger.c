#include "sched/ledger.h"

#include <math.h>

#define SECONDS_PER_HOUR 3600.0

#define RECORD struct account_record
SCHEMA(account_record, REQUIRED(1, user), FIELD(2, project), MOMENT(3, whole.time),
       NESTED(4, whole.past, amounts_schema), LIST(5, parts, meter_schema));
#undef RECORD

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
        meter_advance(&(*account)->record.whole, ledger->decay, now);
        ARRAY_EACH(part, &(*account)->record.parts)
            meter_advance(part, ledger->decay, now);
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
    account->record.whole.past = (struct amounts){ 0 };
    ARRAY_EACH(part, &account->record.parts)
        part->past = (struct amounts){ 0 };
    account->ledger->version++;
    mark_unsaved(account);
}

static struct meter *find_part(const struct account *account, const char *scope)
{
    ARRAY_EACH(part, &account->record.parts)
        if (text_equal(part->scope, scope))
            return part;
    return NULL;
}

struct amounts account_use_in(const struct account *account, const char *scope, int64_t now)
{
    const struct meter *meter = scope ? find_part(account, scope) : &account->record.whole;
    return meter ? meter_use(meter, account->ledger->decay, now) : (struct amounts){ 0 };
}

struct amounts account_use(const struct account *account, int64_t now)
{
    return account_use_in(account, NULL, now);
}

int64_t account_slots_in(const struct account *account, const char *scope)
{
    const struct meter *meter = scope ? find_part(account, scope) : &account->record.whole;
    return meter ? meter->slots : 0;
}

/* What to do with a run in each meter that it counts in. */
struct posting {
    int sign; /* as for meter_move; 0 to settle it */
    int64_t end_time;
};

/* What a run reports is taken to be spread evenly over its slots. */
static void post_to(struct meter *meter, const struct ledger_entry *entry, int64_t slots,
                    struct posting posting)
{
    double decay = entry->account->ledger->decay;
    struct stint stint = { .start_time = entry->start_time, .slots = slots };
    amounts_add(&stint.reported, &entry->reported,
                slots == entry->slots ? 1 : (double)slots / (double)entry->slots);
    if (posting.sign)
        meter_move(meter, decay, &stint, posting.sign);
    else
        meter_settle(meter, decay, &stint, posting.end_time);
}

static struct meter *open_part(struct account *account, const char *scope)
{
    struct meter *part = find_part(account, scope);
    if (part)
        return part;
    part = ARRAY_PUSH(&account->record.parts);
    part->scope = xstrdup(scope);
    return part;
}

static void post(const struct ledger_entry *entry, struct posting posting)
{
    struct account *account = entry->account;
    post_to(&account->record.whole, entry, entry->slots, posting);
    if (!entry->scopes)
        return;
    ARRAY_EACH(grant, &entry->allocation->grants) {
        post_to(open_part(account, grant->queue), entry, grant->slots, posting);
        ARRAY_EACH(scope, entry->scopes)
            if (scope_is_partition(scope) && scope_holds(scope, grant->queue, grant->host))
                post_to(open_part(account, scope->name), entry, grant->slots, posting);
    }
}

static void move(const struct ledger_entry *entry, int sign)
{
    struct account *account = entry->account;
    count(account, &account->shown.running_tasks, sign);
    account->shown.running_slots += sign * entry->slots;
    account->shown.job_shares += sign * entry->job_share;
    post(entry, (struct posting){ .sign = sign });
}

void ledger_enter(const struct ledger_entry *entry)
{
    entry->account->latest_slots = entry->slots;
    move(entry, 1);
}

void ledger_withdraw(const struct ledger_entry *entry)
{
    move(entry, -1);
}

void ledger_report(struct ledger_entry *entry, const struct usage *usage)
{
    post(entry, (struct posting){ .sign = -1 });
    entry->reported = (struct amounts){ .cpu_seconds = usage_cpu_seconds(usage),
                                        .memory_gb_seconds = usage->memory_gb_seconds,
                                        .io_gb = usage_io_bytes(usage) / GIB };
    post(entry, (struct posting){ .sign = 1 });
}

void ledger_settle(const struct ledger_entry *entry, int64_t end_time)
{
    post(entry, (struct posting){ .end_time = end_time });
    mark_unsaved(entry->account);
}
