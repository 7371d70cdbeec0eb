/* Measures the cluster for the rules of its alerts, and shows them to an observer each second. */
#ifndef DROVER_MASTER_ALERTING_H
#define DROVER_MASTER_ALERTING_H

#include "master/master.h"

/* Refuses rules that nothing would act on. */
int alerting_check(const struct master *master, const struct cluster *cluster,
                   struct drover_error *err);
/* Takes up the rules of the configuration in force. They outlast the state, if the store fails. */
void alerting_follow_config(struct master *master);
/* Frees them. */
void alerting_close(struct master *master);

#endif
