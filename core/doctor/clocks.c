/* This host's clock against the master's. A job's record holds moments from both. */
#include <inttypes.h>
#include <sys/param.h>

#include "base/clock.h"
#include "doctor/checks.h"

enum {
    TOLERATED_SECONDS = 2
};

void check_clocks(const struct exam *exam, struct report *report)
{
    const struct daemon_answer *leader = &exam->leader;
    if (!leader->status.time) {
        report_add(report, LEVEL_SKIPPED, "no master tells its time");
        return;
    }
    /* It read its clock at some moment between question and answer. */
    int64_t behind = leader->status.time - leader->answered_at;
    int64_t ahead = leader->asked_at - leader->status.time;
    int64_t skew = MAX(behind, ahead);
    if (skew > TOLERATED_SECONDS * MS_PER_SECOND) {
        report_add(report, LEVEL_WARNING,
                   "this host's clock is %" PRId64 " s %s that of the master on %s, so jobs' "
                   "times and waits are recorded wrongly",
                   (skew + MS_PER_SECOND / 2) / MS_PER_SECOND, ahead > 0 ? "ahead of" : "behind",
                   leader->status.host);
        report_remedy(report, "keep both by NTP, as with \"timedatectl set-ntp true\"");
    }
    report_pass(report, "this host's is within %d s of the master's", TOLERATED_SECONDS);
}
