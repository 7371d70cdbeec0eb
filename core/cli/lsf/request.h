/*
 * The request that bsub's options add up to. LSF counts memory and time for the whole job and
 * Drover for each slot, so no option can be translated without the others.
 */
#ifndef DROVER_CLI_LSF_REQUEST_H
#define DROVER_CLI_LSF_REQUEST_H

#include "cli/lsf/site.h"

/*
 * Fills an empty request from a dialect's `typed`. Without -n, the job has `usual_slots`. After a
 * failure, `*culprit` is the option at fault, or NULL. The caller clears the request, always.
 */
int lsf_derive_request(const struct lsf_site *site, const struct settings *typed,
                       int64_t usual_slots, struct request *request, const struct setting **culprit,
                       struct drover_error *err);
/* Changes in a request what differs between two derived ones, and keeps what came from elsewhere.
 */
void lsf_update_request(struct request *request, const struct request *before,
                        const struct request *after);

#endif
