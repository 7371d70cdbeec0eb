/*
 * The ledger: what each user has used in each project. It outlives configurations, so policies can
 * come and go without losing history. Past use halves with every half-life.
 */
#ifndef DROVER_SCHED_LEDGER_H
#define DROVER_SCHED_LEDGER_H

#include <drover/policy.h>

#include "base/map.h"
#include "model/run.h"
#include "model/shares.h"
#include "sched/meter.h"

/* What is stored of an account. */
struct account_record {
    char *user;
    char *project;
    struct meter whole;
    ARRAY_OF(struct meter) parts; /* for each queue, and each partition, that it has run in */
};

struct account {
    struct drover_account shown;
    struct account_record record;
    struct drover_ledger *ledger;
    char *key;
    char *department;
    bool unsaved;
    int64_t latest_slots; /* of the task that was entered last */
};

/* It starts zeroed. */
struct drover_ledger {
    ARRAY_OF(struct account *) accounts;
    struct map by_key;
    ARRAY_OF(struct account *) unsaved; /* whoever stores them empties this */
    double decay;                       /* for each second */
    uint64_t version;
};

/* One run's part in an account. */
struct ledger_entry {
    struct account *account;
    int64_t start_time;
    int64_t slots;
    struct amounts reported;
    /* Where it runs; without these, it counts only for the whole cluster. */
    const struct allocation *allocation;
    const struct scopes *scopes;
    int64_t job_share;
};

extern const struct schema account_record_schema;

void ledger_clear(struct drover_ledger *ledger);

/* From `now` on, use decays by this half-life; with 0, not at all. No run may be entered. */
void ledger_set_half_life(struct drover_ledger *ledger, double hours, int64_t now);

/* Finds an account, or opens one. The project may be NULL. */
struct account *ledger_account(struct drover_ledger *ledger, const char *user,
                               const char *project) NEVER_NULL;
/* Opens the next account with its stored use. */
void ledger_restore(struct drover_ledger *ledger, const struct account_record *record);

void account_set_department(struct account *account, const char *department);
void account_count_ready(struct account *account, int change);
/* Sets its past use to nothing. */
void account_forget(struct account *account);

/* Its use at a moment, running tasks included. */
struct amounts account_use(const struct account *account, int64_t now);

/* The same in a queue or partition, and the slots that it holds there. NULL is the whole cluster.
 */
struct amounts account_use_in(const struct account *account, const char *scope, int64_t now);
int64_t account_slots_in(const struct account *account, const char *scope);

/* Enters a run, or takes it out again with no trace. */
void ledger_enter(const struct ledger_entry *entry);
void ledger_withdraw(const struct ledger_entry *entry);
/* Notes what an entered run has used since it started. */
void ledger_report(struct ledger_entry *entry, const struct usage *usage);
/* Adds the use of a run that has ended to its account's past. It is withdrawn separately. */
void ledger_settle(const struct ledger_entry *entry, int64_t end_time);

#endif
