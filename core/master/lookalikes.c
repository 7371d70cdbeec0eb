#include "master/lookalikes.h"

/*
 * A circle is all that decides a job's shape besides its request. Jobs of many users are in one,
 * and each is kept once.
 */
struct terms_example {
    const struct piece *terms;
    struct claimant *claimant;
    const struct bytes *circle;
};

struct request_example {
    struct request_key {
        const struct piece *request;
        const struct bytes *circle;
    } key;
    struct likeness likeness;
};

static const struct bytes *circle_of(struct lookalikes *lookalikes, const struct cluster *cluster,
                                     const struct job_record *record)
{
    /* With a selection, the host that the job came from counts too. */
    struct request bare = { .select = { (char *[]){ "" }, 1 } };
    struct bytes key = need_key(cluster, &bare, record);
    struct bytes *circle = map_get(&lookalikes->circles, key.data, key.size);
    if (circle) {
        bytes_clear(&key);
        return circle;
    }
    circle = xalloc(sizeof *circle);
    *circle = key;
    map_put(&lookalikes->circles, key.data, key.size, circle);
    return circle;
}

static struct terms_example *find_terms(const struct lookalikes *lookalikes, const struct job *job)
{
    return map_get(&lookalikes->by_terms, &job->dossier->terms, sizeof(struct piece *));
}

static struct request_example *find_request(const struct lookalikes *lookalikes,
                                            const struct job *job, const struct bytes *circle)
{
    struct request_key key = { job->dossier->request, circle };
    return map_get(&lookalikes->by_request, &key, sizeof key);
}

static void add_as_example(struct lookalikes *lookalikes, struct backlog *backlog, struct job *job)
{
    struct job_record record;
    job_read_record(job, &record);
    backlog_add(backlog, &job->sched, &record);
    struct terms_example *terms = find_terms(lookalikes, job);
    if (!terms) {
        terms = xalloc(sizeof *terms);
        *terms = (struct terms_example){ job->dossier->terms, job->sched.bucket->claimant,
                                         circle_of(lookalikes, backlog->cluster, &record) };
        map_put(&lookalikes->by_terms, &terms->terms, sizeof(struct piece *), terms);
    }
    if (!find_request(lookalikes, job, terms->circle)) {
        struct request_example *request = xalloc(sizeof *request);
        *request = (struct request_example){ { job->dossier->request, terms->circle },
                                             backlog_likeness(&job->sched) };
        map_put(&lookalikes->by_request, &request->key, sizeof request->key, request);
    }
    record_clear(&job_record_schema, &record);
}

void lookalikes_add(struct lookalikes *lookalikes, struct backlog *backlog, struct job *job)
{
    const struct terms_example *terms = find_terms(lookalikes, job);
    const struct request_example *request =
        terms ? find_request(lookalikes, job, terms->circle) : NULL;
    if (request)
        backlog_add_like(backlog, &job->sched, terms->claimant, &request->likeness);
    else
        add_as_example(lookalikes, backlog, job);
}

void lookalikes_clear(struct lookalikes *lookalikes)
{
    size_t position = 0;
    for (struct bytes *circle; (circle = map_next(&lookalikes->circles, &position));)
        bytes_clear(circle);
    map_clear_and_free(&lookalikes->circles);
    map_clear_and_free(&lookalikes->by_terms);
    map_clear_and_free(&lookalikes->by_request);
}
