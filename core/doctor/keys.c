/* The key that this host shares with the master, and the hosts that lack one. */
#include <errno.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/paths.h"
#include "doctor/checks.h"
#include "net/key_file.h"

static void propose_joining(const char *host, struct report *report)
{
    report_remedy(report,
                  "get a token from \"drover host add %s\" on the master's host, and give it to "
                  "\"drover join\" on %s while its daemons are stopped",
                  host, host);
}

static void check_key_file(const struct exam *exam, const char *path, struct report *report)
{
    struct stat file;
    struct bytes key = { 0 };
    struct drover_error err;
    if (stat(path, &file) == 0 && (file.st_mode & (S_IRWXG | S_IRWXO))) {
        report_add(report, LEVEL_ERROR, "other users can get at %s", path);
        report_command(report, "chmod 600", path);
    } else if (access(path, R_OK) < 0 && errno == EACCES) {
        report_add(report, LEVEL_SKIPPED, "only the cluster's owner can read %s", path);
    } else if (key_file_load(exam->root, &key, &err) < 0) {
        report_add(report, LEVEL_ERROR, "%s is %s", path,
                   err.code == DROVER_ERROR_NOT_FOUND ? "missing" : "damaged");
        propose_joining(exam->host, report);
    }
    bytes_clear(&key);
}

static void check_own_key(const struct exam *exam, struct report *report)
{
    char *path = path_join(exam->root, PATH_HOST_KEY);
    check_key_file(exam, path, report);
    free(path);
    if (exam->execd.status.fault_code != DROVER_ERROR_DENIED)
        return;
    report_add(report, LEVEL_ERROR, "the master refuses this host's key");
    propose_joining(exam->host, report);
}

static void check_member(const struct member_row *member, struct report *report)
{
    bool has_expired = text_equal(member->state, "expired");
    if (!has_expired && !text_equal(member->state, "keyless"))
        return;
    report_add(report, LEVEL_WARNING, "host %s has no key%s", member->name,
               has_expired ? ", and its token has expired" : "");
    propose_joining(member->name, report);
}

void check_keys(const struct exam *exam, struct report *report)
{
    if (exam->is_joined)
        check_own_key(exam, report);
    ARRAY_EACH(member, &exam->members)
        check_member(member, report);
    report_pass(report, "%s", exam->is_joined ? "this host's is sound" : "this host needs none");
}
