#include "master/ratings.h"

#define PRIORITY_SPAN (2.0 * JOB_MAX_PRIORITY)

struct task_rating ratings_of_task(const struct backlog *backlog, const struct outlook *outlook,
                                   const struct drover_job *job, int64_t flags)
{
    bool is_running = flags & TASK_RUNNING;
    if (!is_running && (flags & TASK_HOLDS))
        return (struct task_rating){ 0 };
    struct drover_rating rating;
    double score = ranking_report(backlog, outlook, job, is_running, &rating);
    return (struct task_rating){
        .score = score,
        .priority_rank = (job->bucket->claimant->priority + JOB_MAX_PRIORITY) / PRIORITY_SPAN,
        .ticket_rank = rating.ticket_rank,
        .urgency_rank = rating.urgency_rank,
        .share_tickets = rating.share_tickets,
        .functional_tickets = rating.functional_tickets,
        .override_tickets = rating.override_tickets,
        .share = rating.share,
        .resource_urgency = rating.resource_urgency,
        .waiting_urgency = rating.waiting_urgency,
        .deadline_urgency = rating.deadline_urgency,
    };
}

struct contributions ratings_of_requests(const struct backlog *backlog,
                                         const struct drover_job *job)
{
    struct contributions contributions = { 0 };
    ARRAY_EACH(item, &job->bucket->shape->need.request.hard) {
        double urgency = 0;
        ARRAY_EACH(policy, &backlog->policies.all)
            if (policy->ops->request_urgency)
                urgency += policy->ops->request_urgency(policy->self, job, item->name);
        if (urgency != 0)
            *ARRAY_PUSH(&contributions) = (struct contribution){ item->name, urgency };
    }
    return contributions;
}
