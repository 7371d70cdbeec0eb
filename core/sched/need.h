/* A request, parsed once for one cluster, with what else about its job decides where it may run. */
#ifndef DROVER_SCHED_NEED_H
#define DROVER_SCHED_NEED_H

#include "model/binding.h"
#include "model/queue_names.h"
#include "sched/refusals.h"

struct formulas {
    ARRAY_MEMBERS(struct formula *);
};

struct need {
    struct request request;
    struct texts user_sets; /* of the owner */
    char *project;
    bool is_job; /* otherwise it is a filter for a listing */
    bool immediate;
    int64_t reservation; /* -ar, or 0 */

    struct resource_values hard;
    struct resource_values soft;
    struct claims claims; /* with the most of each licence that any alternative needs */
    char *licenses;       /* as a broker gets them, or NULL */
    struct core_binding binding;
    enum memory_binding mbind;
    bool wants_pieces; /* it has either of those, or claims an RSMAP */
    struct queue_names hard_queues;
    struct queue_names soft_queues;
    struct queue_names master_queues;
    struct spread spread; /* if the request has one */
    struct formulas selections;
    struct formulas order;
    const struct host *local; /* where the job came from, if a selection may ask */
    char *fault;              /* set if the configuration has lost something that it names */
    struct notes *notes;      /* which the matcher changes */
};

/* Copies a normalised request. `job` is NULL for a filter. The cluster outlives the need. */
void need_init(struct need *need, const struct cluster *cluster, const struct request *request,
               const struct job_record *job);
void need_clear(struct need *need);

/* Bytes that are equal exactly when the needs of these two would be. The caller frees them. */
struct bytes need_key(const struct cluster *cluster, const struct request *request,
                      const struct job_record *job);

#endif
