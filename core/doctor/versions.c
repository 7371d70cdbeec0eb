/* Whether the daemons run what is installed, which they do not between an upgrade and a restart. */
#include <inttypes.h>
#include <limits.h>
#include <string.h>
#include <unistd.h>

#include "base/paths.h"
#include "doctor/checks.h"

#define REPLACED " (deleted)" /* what the kernel appends to the name of a program that is gone */

static const char *version_of(const struct status *status)
{
    return text_or(status->version, "an earlier version");
}

static void propose_restart(enum daemon_kind kind, struct report *report)
{
    const struct daemon_info *daemon = &daemons[kind];
    report_remedy(report,
                  "\"systemctl restart %s\", or without systemd \"drover stop %s && drover start "
                  "%s\"; jobs go on",
                  daemon->program, daemon->word, daemon->word);
}

static bool runs_replaced_program(const struct exam *exam, enum daemon_kind kind)
{
    pid_t pid;
    char program[PATH_MAX] = "";
    if (!daemon_is_running(exam->root, kind, &pid) ||
        readlink(label_format("/proc/%d/exe", (int)pid).text, program, sizeof program - 1) < 0)
        return false;
    return text_equal(strrchr(program, ' '), REPLACED);
}

static void check_local(const struct exam *exam, enum daemon_kind kind, struct report *report)
{
    const struct daemon_answer *answer = exam_local_daemon(exam, kind);
    if (answer && answer->came && !text_equal(answer->status.version, PACKAGE_VERSION)) {
        report_add(report, LEVEL_WARNING, "%s runs %s, but " PACKAGE_VERSION " is installed",
                   daemons[kind].program, version_of(&answer->status));
        propose_restart(kind, report);
    } else if (runs_replaced_program(exam, kind)) {
        report_add(report, LEVEL_WARNING, "%s has been replaced since it started",
                   daemons[kind].program);
        propose_restart(kind, report);
    }
}

void check_versions(const struct exam *exam, struct report *report)
{
    const struct status *leader = &exam->leader.status;
    for (enum daemon_kind kind = 0; kind < DAEMON_COUNT; kind++)
        check_local(exam, kind, report);
    if (!exam->leader.came) {
        report_add(report, LEVEL_SKIPPED, "no master tells its version");
    } else if (exam->is_joined && !text_equal(leader->version, PACKAGE_VERSION)) {
        report_add(report, LEVEL_WARNING,
                   "the master on %s runs %s, and this host has " PACKAGE_VERSION, leader->host,
                   version_of(leader));
        report_remedy(report, "install one version on all hosts, the masters' first");
    }
    report_pass(report, "the daemons run " PACKAGE_VERSION);
}
