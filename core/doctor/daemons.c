/* Whether the daemons serve, and what the execd can enforce. */
#include <inttypes.h>

#include "base/paths.h"
#include "doctor/checks.h"

static void report_silence(const struct exam *exam, enum daemon_kind kind,
                           const struct daemon_answer *answer, struct report *report)
{
    const struct daemon_info *daemon = &daemons[kind];
    report_add(report, LEVEL_ERROR, "%s does not serve: %s", daemon->program,
               answer->error.message);
    if (answer->error.code == DROVER_ERROR_DENIED)
        report_remedy(report, "run \"drover doctor\" as the cluster's owner");
    else if (answer->error.code == DROVER_ERROR_AGAIN || daemon_is_running(exam->root, kind, NULL))
        report_remedy(report, "its log says why: \"journalctl -u %s\", or %s/%s", daemon->program,
                      exam->root, daemon->log);
    else
        report_remedy(report, "\"systemctl start %s\", or without systemd \"drover start %s\"",
                      daemon->program, daemon->word);
}

static void check_own_master(const struct exam *exam, struct report *report)
{
    const struct daemon_answer *master = exam_local_daemon(exam, DAEMON_MASTER);
    if (!master || master->came)
        return;
    bool stands_by = master->error.code == DROVER_ERROR_AGAIN && exam->leader.came;
    if (!stands_by)
        report_silence(exam, DAEMON_MASTER, master, report);
}

static void check_execd(const struct exam *exam, struct report *report)
{
    const struct status *execd = &exam->execd.status;
    if (!exam->execd.came) {
        report_silence(exam, DAEMON_EXECD, &exam->execd, report);
        return;
    }
    bool only_submits = execd->fault_code == DROVER_ERROR_NOT_FOUND;
    bool is_explained = !exam->is_joined && !exam->leader.came;
    if (is_explained || (exam->leader.came && (execd->connected || only_submits)))
        return;
    report_add(report, LEVEL_ERROR, "drover-execd has not joined the master: %s",
               text_or(execd->fault, "it is still trying"));
    report_remedy(report, "run \"drover doctor\" on the master's host, and see that no firewall "
                          "closes the port of its \"listen\"");
}

static void check_leader(const struct exam *exam, struct report *report)
{
    const struct status *leader = &exam->leader.status;
    if (leader->fault) {
        report_add(report, LEVEL_ERROR, "the master takes no changes: %s", leader->fault);
        report_remedy(report, "make room on its disk, or mend its database; it resumes by itself");
    }
    if (leader->hosts > 1 && leader->hosts_up < leader->hosts) {
        report_add(report, LEVEL_WARNING, "only %" PRId64 " of %" PRId64 " hosts are up",
                   leader->hosts_up, leader->hosts);
        report_remedy(report, "\"drover host list\" names the others; run \"drover doctor\" there");
    }
}

void check_daemons(const struct exam *exam, struct report *report)
{
    check_own_master(exam, report);
    check_execd(exam, report);
    check_leader(exam, report);
    report_pass(report, "the master on %s and this host's execd serve",
                text_or(exam->leader.status.host, ""));
}

void check_cgroups(const struct exam *exam, struct report *report)
{
    const struct status *execd = &exam->execd.status;
    if (!execd->executor) {
        report_add(report, LEVEL_SKIPPED, "no executor is at work on this host");
    } else if (execd->unenforced) {
        report_add(report, LEVEL_WARNING, "the executor is %s; it %s", execd->executor,
                   execd->unenforced);
        report_remedy(report, "use cgroup v2, with the settings executor and cgroup_path at their "
                              "defaults; start drover-execd through its systemd unit, or name an "
                              "empty group of its own in DROVER_CGROUP");
    }
    report_pass(report, "the executor is %s, and lacks nothing", text_or(execd->executor, ""));
}
