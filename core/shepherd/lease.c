#include "shepherd/lease.h"

#include <sys/param.h>

#include "base/clock.h"
#include "wire/contact.h"

/* Deadlines stand still while the machine sleeps, and leases do not. */
#define LONGEST_PAUSE (5 * MS_PER_SECOND)

void lease_check(struct shepherd *shepherd)
{
    int64_t lease = shepherd->start.lease;
    if (!lease || shepherd->stage > STAGE_POST)
        return;
    int64_t left = contact_read(shepherd->site->root) + lease - clock_since_boot();
    if (left > 0) {
        shepherd->due.lease = clock_monotonic() + MIN(left, LONGEST_PAUSE);
        return;
    }
    char *reason = xformat("killed because its host could not reach the master for %s, after which "
                           "it may be run elsewhere",
                           format_duration((double)lease / MS_PER_SECOND).text);
    shepherd_kill(shepherd, FAILURE_LOST, reason, KILL_BY_FORCE);
    free(reason);
}
