#include "master/import.h"

#include <math.h>
#include <sys/param.h>

#include "base/clock.h"
#include "master/apply.h"
#include "master/requests.h"

enum {
    /* A millionth is left of such use, which is not worth an account for a user long gone. */
    FORGOTTEN_HALF_LIVES = 20
};

static bool is_forgotten(const struct drover_ledger *ledger, int64_t age)
{
    return ledger->decay * (double)age / MS_PER_SECOND > FORGOTTEN_HALF_LIVES * M_LN2;
}

/* The slots of a parallel job are in its script's record, so its further steps hold none. */
static void charge(struct state *state, const struct accounting *record, int64_t now)
{
    const struct step_result *result = &record->result;
    int64_t end_time = MIN(result->end_time, now);
    if (!record->queue || !result->start_time || is_forgotten(&state->ledger, now - end_time))
        return;
    struct stated_usage totals = accounting_totals(record);
    struct grant grant = { record->queue, record->host, record->step ? 0 : record->slots };
    struct ledger_entry entry = {
        .account = ledger_account(&state->ledger, record->owner, record->project),
        .start_time = MIN(result->start_time, end_time),
        .slots = grant.slots,
        .reported = { .cpu_seconds = totals.cpu_seconds,
                      .memory_gb_seconds = result->usage.memory_gb_seconds,
                      .io_gb = totals.io_gb },
        .allocation = &(struct allocation){ .grants = { &grant, 1 } },
        .scopes = &state->cluster->scopes,
    };
    ledger_settle(&entry, end_time);
}

void import_apply(struct state *state, struct history_import *import, int64_t now)
{
    struct counters *counters = &state->counters;
    ARRAY_EACH(record, &import->records) {
        record->number = ++counters->history;
        record->import_time = now;
        journal_add_history(state->journal, record);
        charge(state, record, now);
        counters->imported = record->number;
        counters->job = MAX(counters->job, record->job);
    }
    counters->job = MAX(counters->job, import->next_job - 1);
    state->ledger.version++;
}

static bool is_amount(double amount)
{
    return isfinite(amount) && amount >= 0;
}

static bool is_sound(const struct accounting *record)
{
    struct stated_usage totals = accounting_totals(record);
    return record->job >= 1 && record->job <= ACCOUNTING_MAX_JOB &&
           task_range_is_valid(&record->tasks) && record->tasks.first == record->tasks.last &&
           (record->host || !record->queue) && record->slots >= 0 && record->slots <= SLOTS_MAX &&
           record->result.start_time >= 0 && record->result.end_time >= 0 &&
           is_amount(totals.cpu_seconds) && is_amount(totals.io_gb) &&
           is_amount(record->result.usage.memory_gb_seconds);
}

static int check(const struct session *session, const struct history_import *import,
                 struct drover_error *err)
{
    if (!session->is_manager)
        return DENIED(err, "%s must be a manager to import history", session->user.name);
    if (import->records.count > IMPORT_MAX_RECORDS || import->next_job < 0 ||
        import->next_job > ACCOUNTING_MAX_JOB)
        return INVALID(err, "the import has too many records, or too high a job id");
    ARRAY_EACH(record, &import->records)
        if (!is_sound(record))
            return INVALID(err, "a record to be imported makes no sense");
    if (import->seen < session->master->state->counters.imported)
        return FAIL_AS(err, DROVER_ERROR_CONFLICT, "other records were imported meanwhile");
    return 0;
}

static int import_history(struct session *session, void *request, struct drover_error *err)
{
    struct history_import *import = request;
    struct state *state = session->master->state;
    if (check(session, import, err) < 0)
        return -1;
    if (import->records.count || import->next_job > state->counters.job + 1)
        state_apply(state, &(struct change){
                               .type = EVENT_HISTORY_IMPORTED,
                               .actor = session->user.name,
                               .reason = label_format("%zu records", import->records.count).text,
                               .import = import });
    session_reply(session, MESSAGE_IMPORTED,
                  &(struct import_receipt){ state->counters.history, state->counters.job + 1 });
    return REQUEST_DONE;
}

const struct request_handler import_history_handler = { .serve = import_history, .changes = true };
