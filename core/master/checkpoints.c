#include "master/checkpoints.h"

#include "master/apply.h"

void checkpoints_add_plan(struct start *start, const struct run *run,
                          const struct instance *instance)
{
    start->checkpoint = checkpoint_plan_create(&instance->host->cluster->config,
                                               &instance->rules->settings, &start->job.spec);
    start->checkpoint.has_checkpoint =
        start->checkpoint.name && (run->record.flags & TASK_CHECKPOINTED);
}

void checkpoints_note_taken(struct state *state, struct run *run)
{
    if (!(run->record.flags & TASK_CHECKPOINTED))
        state_apply(state,
                    &(struct change){ .type = EVENT_CHECKPOINTED, .job = run->job, .run = run });
}
