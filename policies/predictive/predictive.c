/*
 * Puts the jobs first that are likely to be short, by how long their owners' last jobs took. A job
 * that has waited for predictive_max_wait goes before them. This only orders: reservations and
 * limits go by what jobs ask for, so a wrong guess breaks no promise and kills nothing.
 */
#include <math.h>
#include <stdlib.h>

#include <drover/policy.h>

#include "experience.h"

#define MS_PER_SECOND 1000.0
/* Shorter runs count as this long, or one that failed at once would outweigh all others. */
#define SHORTEST_SECONDS 10.0
/* The guess for a job with no limit, from a user of whom nothing is known. */
#define TYPICAL_SECONDS 3600.0
/*
 * In its bucket, a job gives way to later ones for this many times its run time, but for no more
 * than this part of predictive_max_wait.
 */
#define YIELD_FACTOR 10.0
#define YIELD_PART 0.25

/* The groups that a job belongs to, from the widest to the narrowest. */
enum likeness {
    SAME_USER,
    SAME_LIMIT,
    SAME_NAME_AND_SLOTS,
    LIKENESS_COUNT
};

struct predictive {
    const struct drover_policy_services *core;
    double weight;
    double max_wait; /* in seconds */
    struct experience experience;
};

static int create(const struct drover_policy_services *core, const struct drover_config *config,
                  void **self, struct drover_error *err)
{
    double max_wait = core->setting_number(config, "scheduler", NULL, "predictive_max_wait");
    if (!isfinite(max_wait))
        return core->core->fail(err, "predictive_max_wait must be a time, such as 36:00:00, or "
                                     "long jobs could wait for ever");
    struct predictive *predictive = calloc(1, sizeof *predictive);
    if (!predictive)
        return core->core->fail(err, "out of memory");
    predictive->core = core;
    predictive->weight = core->setting_number(config, "scheduler", NULL, "weight_predictive");
    predictive->max_wait = max_wait;
    *self = predictive;
    return 0;
}

static void label_job(const struct drover_policy_services *core, const struct drover_job *job,
                      uint64_t labels[LIKENESS_COUNT])
{
    labels[SAME_USER] = label_with_text(0, core->job_account(job)->user);
    labels[SAME_LIMIT] = label_with_number(labels[SAME_USER], core->job_run_time(job));
    uint64_t named = label_with_text(labels[SAME_LIMIT], core->job_name(job));
    labels[SAME_NAME_AND_SLOTS] = label_with_number(named, core->job_slots(job));
}

/*
 * Run times are averaged as their brevity, in which short runs count for more than long ones: a
 * short job that is taken for a long one loses far more than the other way round.
 */
static double brevity_of(double seconds)
{
    return 1 / sqrt(fmax(seconds, SHORTEST_SECONDS));
}

/* In seconds. The job's limit and each group that has run before get one vote each. */
static double predict(const struct predictive *predictive, const struct drover_job *job)
{
    double limit = (double)predictive->core->job_run_time(job);
    double sum = limit > 0 ? brevity_of(limit) : 0;
    int votes = limit > 0;
    uint64_t labels[LIKENESS_COUNT];
    label_job(predictive->core, job, labels);
    for (int i = 0; i < LIKENESS_COUNT; i++) {
        double brevity = experience_recall(&predictive->experience, labels[i]);
        sum += brevity;
        votes += brevity > 0;
    }
    double seconds = votes ? (votes / sum) * (votes / sum) : TYPICAL_SECONDS;
    return limit > 0 ? fmin(seconds, limit) : seconds;
}

static void ended(void *self, const struct drover_job *job, const struct drover_ending *ending)
{
    if (ending->was_cut_short)
        return;
    struct predictive *predictive = self;
    double brevity = brevity_of((double)(ending->end_time - ending->start_time) / MS_PER_SECOND);
    uint64_t labels[LIKENESS_COUNT];
    label_job(predictive->core, job, labels);
    for (int i = 0; i < LIKENESS_COUNT; i++)
        experience_add(&predictive->experience, labels[i], brevity);
}

/* Only the first of a bucket is scored, so an overdue job must get there by its key alone. */
static double key(void *self, const struct drover_job *job)
{
    const struct predictive *predictive = self;
    double yield = fmin(YIELD_FACTOR * predict(predictive, job), YIELD_PART * predictive->max_wait);
    double submitted = (double)predictive->core->job_submit_time(job) / MS_PER_SECOND;
    return predictive->weight > 0 ? submitted + yield : 0;
}

/* Falls from 1 towards 0 as the seconds grow from 0. */
static double fade(double seconds)
{
    return TYPICAL_SECONDS / (TYPICAL_SECONDS + seconds);
}

/*
 * Overdue jobs have the upper half of the weight, oldest first, and the others the lower half. A
 * wide job holds up more than a narrow one, but has fewer chances to be backfilled, so its slots
 * count by their square root.
 */
static double score(void *self, const struct drover_job *job, int64_t now,
                    const struct drover_rating *rating)
{
    (void)rating;
    const struct predictive *predictive = self;
    const struct drover_policy_services *core = predictive->core;
    double waited = (double)(now - core->job_submit_time(job)) / MS_PER_SECOND;
    if (waited >= predictive->max_wait)
        return predictive->weight * (1 - fade(waited) / 2);
    double cost = predict(predictive, job) * sqrt((double)core->job_slots(job));
    return predictive->weight * fade(cost) / 2;
}

static size_t save(void *self, void *data, size_t capacity)
{
    const struct predictive *predictive = self;
    return experience_save(&predictive->experience, data, capacity);
}

static void restore(void *self, const void *data, size_t size)
{
    struct predictive *predictive = self;
    if (!experience_restore(&predictive->experience, data, size))
        predictive->core->core->log(DROVER_LOG_WARNING,
                                    "predictive cannot read what it had learnt, and starts afresh");
}

DROVER_EXPORT const struct drover_policy_ops drover_plugin = {
    .head = DROVER_PLUGIN_HEAD(struct drover_policy_ops, DROVER_KIND_POLICY, "predictive"),
    .create = create,
    .destroy = free,
    .key = key,
    .score = score,
    .ended = ended,
    .save = save,
    .restore = restore,
};
