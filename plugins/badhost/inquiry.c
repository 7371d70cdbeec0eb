#include "inquiry.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>
#include <sys/param.h>

enum {
    WORKING_FOR_EACH_FAILING = 4,
    HOSTS_FOR_EACH_BAD_ONE = 10,
    STREAK_SECONDS = 600,         /* failures that lie further apart are not in a row */
    ATTENTION_IN_QUICK_TIMES = 4, /* for so long after a failure, testimony may still come */
    TESTIMONIES_AT_ONCE = 32,     /* each reads the whole track record */
    ACCOUNTS_IN_EVIDENCE = 5,
    EVIDENCE_SIZE = 1000,
};

/* The failures on one host, set against how their kinds fare elsewhere. */
struct hearing {
    int telling;  /* those whose kind works */
    bool is_open; /* some kind does, or may turn out to */
    const struct failure *first_telling;
    struct testimony testimony; /* about that one */
    char accounts[ACCOUNTS_IN_EVIDENCE * (ACCOUNT_SIZE + 2)];
};

struct session {
    struct inquiry *inquiry;
    const struct drover_inspection *inspection;
    double now;
    int testimonies;
    int drained;
};

static struct suspect *find_suspect(struct inquiry *inquiry, uint64_t host)
{
    for (int i = 0; i < MAX_SUSPECTS; i++)
        if (inquiry->suspects[i].count && inquiry->suspects[i].host == host)
            return &inquiry->suspects[i];
    return NULL;
}

/* Takes a free place, or that of the host which has not failed for the longest. */
static struct suspect *add_suspect(struct inquiry *inquiry, const char *name)
{
    struct suspect *suspect = inquiry->suspects;
    for (int i = 1; i < MAX_SUSPECTS && suspect->count; i++)
        if (!inquiry->suspects[i].count || inquiry->suspects[i].last_time < suspect->last_time)
            suspect = &inquiry->suspects[i];
    snprintf(suspect->name, sizeof suspect->name, "%s", name);
    suspect->host = host_key(name);
    suspect->count = 0;
    return suspect;
}

static void drop_failures_until(struct suspect *suspect, double time)
{
    int kept = 0;
    for (int i = 0; i < suspect->count; i++)
        if (suspect->failures[i].start > time)
            suspect->failures[kept++] = suspect->failures[i];
    suspect->count = kept;
}

void inquiry_note_success(struct inquiry *inquiry, int64_t job, int64_t task)
{
    struct tracked_run *run = track_find(&inquiry->record, job, task);
    if (!run)
        return;
    run->fate = FATE_SUCCEEDED;
    struct suspect *suspect = find_suspect(inquiry, run->host);
    if (suspect)
        drop_failures_until(suspect, run->start);
}

static void describe(const struct drover_failed_run *run, char *account)
{
    char task[sizeof ".9223372036854775807 "] = "";
    char status[sizeof "status -9223372036854775807"];
    if (run->is_array)
        snprintf(task, sizeof task, ".%" PRId64, run->task);
    snprintf(status, sizeof status, "status %" PRId64, run->exit_status);
    snprintf(account, ACCOUNT_SIZE, "%" PRId64 "%s of %.24s (%.80s)", run->job, task, run->owner,
             run->reason ? run->reason : status);
}

void inquiry_note_failure(struct inquiry *inquiry, const struct drover_failed_run *run, double now)
{
    struct tracked_run *tracked = track_find(&inquiry->record, run->job, run->task);
    if (tracked)
        tracked->fate = FATE_FAILED;
    struct suspect *suspect = find_suspect(inquiry, host_key(run->host));
    if (!suspect)
        suspect = add_suspect(inquiry, run->host);
    if (now - suspect->last_time > STREAK_SECONDS)
        suspect->count = 0;
    if (suspect->count == MAX_FAILURES)
        memmove(suspect->failures, suspect->failures + 1,
                (size_t)--suspect->count * sizeof *suspect->failures);
    suspect->last_time = now;
    struct failure *failure = &suspect->failures[suspect->count++];
    failure->kind = kind_of(run->owner, run->name);
    failure->start = tracked ? tracked->start : now;
    describe(run, failure->account);
}

void inquiry_forget(struct inquiry *inquiry, const char *host)
{
    struct suspect *suspect = find_suspect(inquiry, host_key(host));
    if (suspect)
        suspect->count = 0;
    for (int i = 0; i < MAX_VERDICTS; i++)
        if (strcmp(inquiry->verdicts[i].name, host) == 0)
            inquiry->verdicts[i] = (struct verdict){ 0 };
}

static struct testimony testify(struct session *session, const struct suspect *suspect,
                                uint64_t kind)
{
    session->testimonies++;
    return track_testify(&session->inquiry->record, kind, suspect->host, session->now,
                         session->inspection->quick_seconds);
}

static void weigh(struct hearing *hearing, const struct failure *failure,
                  const struct testimony *testimony)
{
    int doubt = WORKING_FOR_EACH_FAILING * testimony->failing;
    hearing->is_open = hearing->is_open || testimony->working + testimony->undecided > doubt;
    if (testimony->working <= doubt)
        return;
    if (!hearing->first_telling) {
        hearing->first_telling = failure;
        hearing->testimony = *testimony;
    }
    size_t length = strlen(hearing->accounts);
    if (hearing->telling++ < ACCOUNTS_IN_EVIDENCE)
        snprintf(hearing->accounts + length, sizeof hearing->accounts - length, "%s%s",
                 length ? ", " : "", failure->account);
}

static struct hearing hear(struct session *session, struct suspect *suspect)
{
    struct hearing hearing = { 0 };
    uint64_t kind = suspect->failures[0].kind;
    struct testimony testimony = testify(session, suspect, kind);
    drop_failures_until(suspect, testimony.last_good_start_here);
    for (int i = 0; i < suspect->count; i++) {
        if (suspect->failures[i].kind != kind) {
            kind = suspect->failures[i].kind;
            testimony = testify(session, suspect, kind);
        }
        weigh(&hearing, &suspect->failures[i], &testimony);
    }
    return hearing;
}

/*
 * If a kind fails on a second host, and has worked nowhere since it failed on the first, then it is
 * the job that has gone bad, as when the rest of an array has no input. Returns whether it has.
 */
static bool overturn(struct session *session, const struct suspect *suspect,
                     const struct hearing *hearing)
{
    const struct drover_inspection *inspection = session->inspection;
    for (int i = 0; i < MAX_VERDICTS; i++) {
        struct verdict *verdict = &session->inquiry->verdicts[i];
        if (!*verdict->name || verdict->kind != hearing->first_telling->kind ||
            hearing->testimony.last_good_start > verdict->since - inspection->quick_seconds)
            continue;
        char reason[EVIDENCE_SIZE];
        snprintf(reason, sizeof reason, "such jobs now fail on %s too, so the fault is theirs",
                 suspect->name);
        inspection->resume(inspection->context, verdict->name, reason);
        *verdict = (struct verdict){ 0 };
        return true;
    }
    return false;
}

static bool may_drain(const struct session *session)
{
    int64_t bad = session->inspection->bad_hosts + session->drained;
    int64_t in_service = session->inspection->hosts_in_service - session->drained;
    return in_service > 1 && bad < MAX(1, (bad + in_service) / HOSTS_FOR_EACH_BAD_ONE);
}

static void condemn(struct session *session, const struct suspect *suspect,
                    const struct hearing *hearing)
{
    struct inquiry *inquiry = session->inquiry;
    char evidence[EVIDENCE_SIZE];
    snprintf(evidence, sizeof evidence,
             "%d jobs in a row failed at once here, while such jobs work on %d other host%s: %s",
             hearing->telling, hearing->testimony.working,
             hearing->testimony.working == 1 ? "" : "s", hearing->accounts);
    session->inspection->drain(session->inspection->context, suspect->name, evidence);
    session->drained++;
    track_forgive(&inquiry->record, suspect->host);
    struct verdict *verdict = &inquiry->verdicts[inquiry->next_verdict];
    inquiry->next_verdict = (inquiry->next_verdict + 1) % MAX_VERDICTS;
    memcpy(verdict->name, suspect->name, sizeof verdict->name);
    verdict->kind = hearing->first_telling->kind;
    verdict->since = hearing->first_telling->start;
}

static void judge(struct session *session, struct suspect *suspect)
{
    struct hearing hearing = hear(session, suspect);
    bool is_accused = hearing.first_telling && hearing.telling >= session->inspection->failures;
    if (is_accused && !overturn(session, suspect, &hearing) && may_drain(session))
        condemn(session, suspect, &hearing);
    else if (is_accused || !hearing.is_open)
        session->inspection->acquit(session->inspection->context, suspect->name);
    if (is_accused)
        suspect->count = 0;
}

bool inquiry_inspect(struct inquiry *inquiry, const struct drover_inspection *inspection,
                     double now)
{
    struct session session = { .inquiry = inquiry, .inspection = inspection, .now = now };
    double attention = ATTENTION_IN_QUICK_TIMES * inspection->quick_seconds;
    bool has_work = false;
    for (int i = 0; i < MAX_SUSPECTS && session.testimonies < TESTIMONIES_AT_ONCE; i++) {
        struct suspect *suspect = &inquiry->suspects[inquiry->next_suspect];
        inquiry->next_suspect = (inquiry->next_suspect + 1) % MAX_SUSPECTS;
        if (suspect->count && now - suspect->last_time < attention) {
            judge(&session, suspect);
            has_work = true;
        }
    }
    return has_work;
}
