/* The queues and hosts of bsub -q and -m. */
#ifndef DROVER_CLI_LSF_PLACES_H
#define DROVER_CLI_LSF_PLACES_H

#include "cli/lsf/site.h"

/* Puts the queues of -q in an empty request. */
int places_take_queues(struct request *request, const struct lsf_site *site, const char *list,
                       struct drover_error *err);
/* Then narrows those, or all, to the hosts of -m, and puts its preferences first in the order. */
int places_take_hosts(struct request *request, const struct lsf_site *site, const char *list,
                      struct drover_error *err);

#endif
