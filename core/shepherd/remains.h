/* Clears up after a run whose shepherd was killed. */
#ifndef DROVER_SHEPHERD_REMAINS_H
#define DROVER_SHEPHERD_REMAINS_H

#include "wire/host_messages.h"

/*
 * Kills what is left of the run, and removes its temporary directory, with its owner's rights. The
 * spawner usually has killed it all, but may have been killed too; so processes are recognised by
 * that directory's name in their environment.
 */
void remains_clear(const char *tmpdir, const struct login *owner);

#endif
