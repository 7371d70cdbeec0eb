/*
 * The hosts that may lead. Each has a key like any other, and its execd calls whoever leads, even
 * if that is beside it. So no execd has to care which host's master that is.
 */
#ifndef DROVER_MASTER_MASTERS_H
#define DROVER_MASTER_MASTERS_H

#include "master/master.h"

/* Whether a host is one, by a name in any letter case. */
bool masters_include(const struct state *state, const char *host);
/* Appends the addresses of all. */
void masters_list_addresses(const struct state *state, struct texts *addresses);
/* Whether there is more than one. */
bool masters_are_several(const struct state *state);

/* Gives the first host a key and its name in the directory, if its cluster can have others. */
int masters_prepare_first(struct master *master, struct drover_error *err);
/* Fails if this host may not lead. The first host's key goes into the store here. */
int masters_check_own_key(struct master *master, struct drover_error *err);
/* Brings this host's addresses in the store up to date with drover.conf. */
void masters_note_own_addresses(struct master *master);
/* Checks that `heir`, or if that is NULL any other host, could take over. */
int masters_check_heir(const struct master *master, const char *heir, struct drover_error *err);

#endif
