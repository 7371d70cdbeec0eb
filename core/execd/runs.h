/* The runs on this host, from the master's START until its FORGET. */
#ifndef DROVER_EXECD_RUNS_H
#define DROVER_EXECD_RUNS_H

#include "execd/execd.h"

/* Takes over what an earlier execd left in the spool. */
int runs_recover(struct execd *execd, struct drover_error *err);
/* Lets go of every run. Their shepherds go on. */
/* Whether any shepherd may still be at work. */
bool runs_have_shepherds(const struct execd *execd);
void runs_stop(struct execd *execd);

void runs_list(const struct execd *execd, struct integers *ids);
void runs_resend_results(struct execd *execd);

/* Takes over what `start` owns, unless the run is here already. */
void runs_start(struct execd *execd, struct start *start);
void runs_order(struct execd *execd, const struct order *order);
/* Removes a run whose result the master has committed. */
void runs_forget(struct execd *execd, int64_t id);

/* Takes over the link of a shepherd that an earlier execd started. Returns -1 if it is unwanted. */
int runs_adopt(struct execd *execd, int64_t id, struct link *shepherd);
/* The link to a run's shepherd, or NULL. */
struct link *runs_find_shepherd(const struct execd *execd, int64_t id);

#endif
