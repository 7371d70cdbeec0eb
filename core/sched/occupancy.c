#include "sched/occupancy.h"

/* Of two jobs of unknown length, not even one that starts at the same moment ends as soon. */
static int64_t expected_end(const struct occupant *occupant)
{
    int64_t duration = occupant->allocation->duration;
    bool is_known = duration > 0 && duration < UNKNOWN_DURATION;
    return occupant->entry.start_time + (is_known ? duration : UNKNOWN_DURATION - 1);
}

void occupancy_begin(struct backlog *backlog, struct occupant *occupant, struct drover_job *job,
                     const struct allocation *allocation, int64_t start_time)
{
    *occupant = (struct occupant){ .job = job,
                                   .allocation = allocation,
                                   .entry = { .account = job->bucket->claimant->account,
                                              .start_time = start_time,
                                              .slots = allocation_slots(allocation) } };
    occupancy_enter(backlog, occupant);
}

void occupancy_enter(struct backlog *backlog, struct occupant *occupant)
{
    cluster_charge(backlog->cluster, occupant->allocation, occupant->entry.start_time);
    timeline_mark_release(&backlog->timeline, backlog->cluster, occupant->allocation,
                          expected_end(occupant), 1);
    occupant->entry.allocation = occupant->allocation;
    occupant->entry.scopes = &backlog->cluster->scopes;
    occupant->entry.job_share = occupant->job->bucket->claimant->share;
    ledger_enter(&occupant->entry);
}

void occupancy_lift(struct backlog *backlog, struct occupant *occupant)
{
    cluster_release(backlog->cluster, occupant->allocation, occupant->entry.start_time);
    timeline_mark_release(&backlog->timeline, backlog->cluster, occupant->allocation,
                          expected_end(occupant), -1);
    ledger_withdraw(&occupant->entry);
    backlog_wake(backlog, WAIT_FOR_SLOTS);
}

void occupancy_settle(struct backlog *backlog, struct occupant *occupant, const struct usage *usage,
                      int64_t end_time, bool was_cut_short)
{
    ledger_report(&occupant->entry, usage);
    ledger_settle(&occupant->entry, end_time);
    struct drover_ending ending = { sizeof ending, occupant->entry.start_time, end_time,
                                    was_cut_short };
    ARRAY_EACH(policy, &backlog->policies.all)
        if (policy->ops->ended)
            policy->ops->ended(policy->self, occupant->job, &ending);
}
