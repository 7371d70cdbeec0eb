/* Queue instances and hosts, as qstat, qhost and qselect choose and read them. */
#ifndef DROVER_CLI_QUEUES_H
#define DROVER_CLI_QUEUES_H

#include "base/map.h"
#include "cli/cli.h"

struct queue_filter {
    struct request request;
    char *states; /* letters of which an instance must have one; NULL for any state */
};

/* Each takes the argument of the flag of that name. */
int queue_filter_pe(struct queue_filter *filter, const char *list);
int queue_filter_states(struct queue_filter *filter, const char *letters, struct drover_error *err);
void queue_filter_clear(struct queue_filter *filter);

/* Appends the instances that pass the filter. */
int queues_fetch(struct drover_client *client, const struct queue_filter *filter,
                 struct queue_rows *rows, struct drover_error *err);
/* "0/2/4": reserved, used and all slots. */
struct label queue_slots_label(const struct queue_row *row);

/* A task as it shows in one of its queue instances. It borrows. */
struct task_share {
    struct task_row row; /* with that queue, host and number of slots */
    bool has_script;
};

/* Gives each share in turn, and then false. `*position` starts at 0. */
bool task_next_share(const struct task_row *task, size_t *position, struct task_share *share);
/* Whether a task runs in a queue instance. If so, `*share` is its share there. */
bool task_is_in(const struct task_row *task, const struct queue_row *queue,
                struct task_share *share);
/* MASTER or SLAVE, for a slot that is counted from 0. */
const char *task_share_role(const struct task_share *share, int64_t slot);

/* The positions of rows in some array, by their hosts. A zeroed one is empty. It borrows names. */
struct by_host {
    struct map lists;
};

/* Positions are added in rising order. A task is listed under each host on which it runs. */
void by_host_add(struct by_host *index, const char *host, size_t position);
void by_host_add_task(struct by_host *index, const struct task_row *task, size_t position);
const struct integers *by_host_get(const struct by_host *index, const char *host) NEVER_NULL;
void by_host_clear(struct by_host *index);

/* The offer of that name, or NULL. */
const struct offer_row *offers_find(const struct offer_rows *offers, const char *name);
/* Turns the names of a -F into full ones. An empty list stands for all. */
int offers_choose(struct drover_client *client, struct texts *wanted, struct drover_error *err);
bool offer_is_wanted(const struct offer_row *offer, const struct texts *wanted);

#endif
