/* Filling a new store, while no master runs: from a backup, or from the cluster's present store. */
#ifndef DROVER_MASTER_RELOCATION_H
#define DROVER_MASTER_RELOCATION_H

#include "wire/daemon.h"

/* In place of a boot id, for a run that may have ended since its backup was taken. */
#define BOOT_ID_RESTORED "restored"

/* Fills the cluster's empty store, and names its host as in the backup. `first_job` may be 0. */
int relocation_restore(const struct daemon *daemon, const char *path, int64_t first_job,
                       struct drover_error *err);
/* Fills the store of PATH_NEW_STORE, and swaps the two directories. */
int relocation_migrate(const struct daemon *daemon, struct drover_error *err);

#endif
