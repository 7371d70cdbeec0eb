#include "sched/sieve.h"

#include <sys/param.h>

#include "sched/job_scope.h"
#include "sched/ranking.h"

/* Long enough for a difference that rounding does not spoil, and short beside any real wait. */
#define PROBED_SECONDS 16

struct mesh {
    size_t scope;
    double *merits;    /* by claimant */
    double per_second; /* that a job has waited */
};

static double score_of(const struct sieve *sieve, const struct drover_job *job)
{
    struct drover_rating unwanted;
    return ranking_score(sieve->backlog, job, sieve->now, &unwanted);
}

/* It is measured on the oldest job, so that both moments lie within the range of the survey. */
static double merit_of_waiting(const struct sieve *sieve, const struct shape *shape)
{
    const struct drover_job *oldest = bucket_head(shape_oldest_bucket(shape));
    struct drover_job newer = *oldest;
    newer.submit_time = MIN(oldest->submit_time + PROBED_SECONDS * MS_PER_SECOND, sieve->now);
    double seconds = (double)(newer.submit_time - oldest->submit_time) / MS_PER_SECOND;
    return seconds > 0 ? (score_of(sieve, oldest) - score_of(sieve, &newer)) / seconds : 0;
}

static void weave(const struct sieve *sieve, struct mesh *mesh, const struct shape *shape)
{
    const struct claimants *claimants = &sieve->backlog->claimants;
    const struct drover_job *model = bucket_head(shape->seats.items->bucket);
    size_t count = claimants->by_index.count;
    mesh->merits = xalloc(count * sizeof *mesh->merits);
    for (size_t i = 0; i < count; i++) {
        struct supposition supposed;
        if (claimants->by_index.items[i])
            mesh->merits[i] =
                score_of(sieve, suppose(&supposed, model, claimants->by_index.items[i]));
    }
    mesh->per_second = merit_of_waiting(sieve, shape);
}

static const struct mesh *mesh_for(struct sieve *sieve, const struct shape *shape)
{
    const struct cluster *cluster = sieve->backlog->cluster;
    size_t scope = cluster->scopes.count ? job_scope((const struct drover_config *)cluster,
                                                     bucket_head(shape->seats.items->bucket))
                                         : 0;
    ARRAY_EACH(mesh, &sieve->meshes)
        if (mesh->scope == scope)
            return mesh;
    struct mesh *mesh = ARRAY_PUSH(&sieve->meshes);
    mesh->scope = scope;
    weave(sieve, mesh, shape);
    return mesh;
}

struct seat *sieve_pick(struct sieve *sieve, struct shape *shape, bool all)
{
    if (shape->seats.count == 0)
        return NULL;
    const struct mesh *mesh = mesh_for(sieve, shape);
    int64_t now = sieve->now / MS_PER_SECOND;
    struct seat *best = NULL;
    double best_merit = 0;
    ARRAY_EACH(seat, &shape->seats) {
        double merit =
            mesh->merits[seat->claimant] + mesh->per_second * (double)(now - seat->submit_second);
        if (best && (merit < best_merit || (merit == best_merit && seat->job > best->job)))
            continue;
        if (seat->is_offered || (seat->is_parked && !all) ||
            seat->shortest >= shape->trial.too_long)
            continue;
        best = seat;
        best_merit = merit;
    }
    return best;
}

void sieve_clear(struct sieve *sieve)
{
    ARRAY_EACH(mesh, &sieve->meshes)
        free(mesh->merits);
    ARRAY_CLEAR(&sieve->meshes);
}
