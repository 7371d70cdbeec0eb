#include "sched/claimant.h"

#include <inttypes.h>
#include <string.h>

static char *key_of(const struct job_record *job)
{
    const struct job_spec *spec = &job->spec;
    return xformat("%" PRId64 " %" PRId64 " %" PRId64 " %" PRId64 "\n%s\n%s\n%s", spec->priority,
                   spec->share, spec->override_tickets, spec->deadline, job->owner.name,
                   text_or(job->owner.group, ""), text_or(spec->project, ""));
}

static size_t take_index(struct claimants *claimants)
{
    if (claimants->gaps.count)
        return (size_t)claimants->gaps.items[--claimants->gaps.count];
    *ARRAY_PUSH(&claimants->by_index) = NULL;
    return claimants->by_index.count - 1;
}

struct claimant *claimants_intern(struct claimants *claimants, const struct cluster *cluster,
                                  struct drover_ledger *ledger, const struct job_record *job)
{
    char *key = key_of(job);
    struct claimant *claimant = map_get_text(&claimants->by_key, key);
    if (claimant) {
        free(key);
        return claimant;
    }
    claimant = xalloc(sizeof *claimant);
    *claimant =
        (struct claimant){ .account = ledger_account(ledger, job->owner.name, job->spec.project),
                           .priority = (int)job->spec.priority,
                           .share = job->spec.share,
                           .override_tickets = job->spec.override_tickets,
                           .deadline = job->spec.deadline,
                           .key = key,
                           .index = take_index(claimants) };
    record_copy(&owner_schema, &claimant->owner, &job->owner);
    account_set_department(claimant->account,
                           membership_department(&cluster->membership, &job->owner));
    claimants->by_index.items[claimant->index] = claimant;
    map_put_text(&claimants->by_key, key, claimant);
    return claimant;
}

void claimants_remove(struct claimants *claimants, struct claimant *claimant)
{
    map_remove(&claimants->by_key, claimant->key, strlen(claimant->key));
    claimants->by_index.items[claimant->index] = NULL;
    *ARRAY_PUSH(&claimants->gaps) = (int64_t)claimant->index;
    record_clear(&owner_schema, &claimant->owner);
    free(claimant->key);
    free(claimant);
}

void claimants_clear(struct claimants *claimants)
{
    map_clear(&claimants->by_key);
    ARRAY_CLEAR(&claimants->by_index);
    ARRAY_CLEAR(&claimants->gaps);
}
