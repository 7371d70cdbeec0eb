/* Queue instances and hosts, as qstat, qhost and qselect choose and read them. */
#ifndef DROVER_CLI_QUEUES_H
#define DROVER_CLI_QUEUES_H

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
bool task_is_in(const struct task_row *task, const struct queue_row *queue);

/* The offer of that name, or NULL. */
const struct offer_row *offers_find(const struct offer_rows *offers, const char *name);
/* Turns the names of a -F into full ones. An empty list stands for all. */
int offers_choose(struct drover_client *client, struct texts *wanted, struct drover_error *err);
bool offer_is_wanted(const struct offer_row *offer, const struct texts *wanted);

#endif
