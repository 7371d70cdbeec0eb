/*
 * A run has a part on each of its hosts, with a shepherd of its own. The script runs in the first.
 * When any part ends the others are told to, and the run ends once all have. Until then the hosts
 * keep their results, so nothing of this has to be stored.
 */
#ifndef DROVER_MASTER_PARTS_H
#define DROVER_MASTER_PARTS_H

#include "master/state.h"

/* Makes a new run's parts from its allocation, and frees them. */
void parts_create(struct state *state, struct run *run);
void parts_clear(struct run *run);
/* Frees the index of parts by host, once no run is left. */
void parts_forget_hosts(struct state *state);

/* By a name in any letter case. NULL if the run has no part there. */
struct part *parts_find(const struct run *run, const char *host);
/* One of the parts on a host, from which `on_host` leads to the others; or NULL. */
const struct part *parts_first_on(const struct state *state, const char *host);
/* The runs with a part on a host: by number, so that the caller may end them as it goes. */
struct integers parts_list_runs_on(const struct state *state, const char *host);
size_t parts_count_runs_on(const struct state *state, const char *host);
/* That of the part's host, when the run was sent there. */
const char *part_boot_id(const struct run *run, const struct part *part);
/* The first part that has ended for a fault of its own, which the run cannot outlive; or NULL. */
const struct part *parts_find_culprit(const struct run *run);
bool parts_have_ended(const struct run *run);

/* Keeps a part's latest usage, and brings the run's up to date. */
void part_note_usage(struct run *run, struct part *part, const struct usage *usage);
/* The result of a run whose parts have all ended. The caller clears it. */
struct run_result parts_merge_results(const struct run *run);

#endif
