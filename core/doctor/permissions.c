/* The cluster's directory: that it is there, and who can do what in it. */
#include <errno.h>
#include <string.h>
#include <sys/stat.h>

#include "base/paths.h"
#include "doctor/checks.h"

#define OTHERS_WRITE (S_IWGRP | S_IWOTH)
#define OTHERS_ANYTHING (S_IRWXG | S_IRWXO)
#define OTHERS_PASS (S_IXGRP | S_IXOTH)
#define OTHERS_READ (S_IRGRP | S_IROTH)

enum presence {
    OPTIONAL,
    EVERYWHERE,
    WITH_MASTER
};

struct rule {
    const char *name;
    enum presence presence;
    mode_t forbidden;
    mode_t needed; /* by the users of a cluster of root's */
};

static const struct rule rules[] = {
    { CELL_NAME, EVERYWHERE, OTHERS_WRITE, OTHERS_PASS },
    { PATH_COMMON, EVERYWHERE, OTHERS_WRITE, OTHERS_PASS },
    { PATH_RUN, EVERYWHERE, OTHERS_WRITE, OTHERS_PASS },
    { PATH_SPOOL, EVERYWHERE, OTHERS_WRITE, OTHERS_PASS },
    { PATH_TMP, EVERYWHERE, OTHERS_WRITE, OTHERS_PASS },
    { PATH_LOG, EVERYWHERE, OTHERS_WRITE, 0 },
    { PATH_STORE, WITH_MASTER, OTHERS_ANYTHING, 0 },
    { PATH_KEPT, OPTIONAL, OTHERS_ANYTHING, 0 },
    { PATH_CACHE, OPTIONAL, OTHERS_WRITE, 0 },
    { PATH_SITE_FILE, OPTIONAL, OTHERS_WRITE, 0 },
    { PATH_MASTERS, OPTIONAL, OTHERS_WRITE, 0 },
    { PATH_HOST_NAME, OPTIONAL, OTHERS_WRITE, OTHERS_READ },
    { PATH_MASTER_NAME, OPTIONAL, OTHERS_WRITE, OTHERS_READ },
    { PATH_SETTINGS, OPTIONAL, OTHERS_WRITE, OTHERS_READ },
    { PATH_SITE_REQUEST, OPTIONAL, OTHERS_WRITE, OTHERS_READ },
    { PATH_SITE_QSTAT, OPTIONAL, OTHERS_WRITE, OTHERS_READ },
    { PATH_ACCOUNTING, OPTIONAL, OTHERS_WRITE, 0 },
};

void check_cluster(const struct exam *exam, struct report *report)
{
    if (!exam->host && exam->no_host.code == DROVER_ERROR_NOT_FOUND) {
        report_add(report, LEVEL_ERROR, "there is no cluster in %s", exam->root);
        report_remedy(report, "set DROVER_ROOT, or run \"drover init\" or \"drover join\"");
    } else if (!exam->host) {
        report_add(report, LEVEL_ERROR, "%s", exam->no_host.message);
        report_remedy(report, "run \"drover doctor\" as the cluster's owner");
    } else if (exam->site_fault.code) {
        report_add(report, LEVEL_ERROR, "%s", exam->site_fault.message);
        report_remedy(report, "correct " PATH_SITE_FILE "; until then no daemon can start");
    }
    report_pass(report, "%s, in which this host is %s", exam->root, text_or(exam->host, ""));
}

static void propose_mode(mode_t mode, const char *path, struct report *report)
{
    report_command(report, label_format("chmod %o", mode & ALLPERMS).text, path);
}

static void check_mode(const struct exam *exam, const struct rule *rule, const char *path,
                       mode_t mode, struct report *report)
{
    mode_t needed = exam->owner == 0 ? rule->needed : 0;
    if (mode & rule->forbidden)
        report_add(report, LEVEL_ERROR, "other users can %s %s",
                   mode & OTHERS_WRITE ? "change" : "get at", path);
    else if (needed & ~mode)
        report_add(report, LEVEL_ERROR, "%s is closed to the cluster's users", path);
    else
        return;
    propose_mode((mode | needed) & ~rule->forbidden, path, report);
}

static void check_absence(const struct exam *exam, const struct rule *rule, const char *path,
                          struct report *report)
{
    if (errno != ENOENT) {
        report_add(report, LEVEL_SKIPPED, "cannot look at %s: %m", path);
    } else if (rule->presence == EVERYWHERE) {
        report_add(report, LEVEL_ERROR, "%s is missing", path);
        report_command(report, rule->needed ? "mkdir -m 755" : "mkdir -m 700", path);
    } else if (rule->presence == WITH_MASTER && cluster_has_master(exam->root)) {
        report_add(report, LEVEL_ERROR, "%s is missing", path);
        report_remedy(report, "mount its disk, or make the cluster anew with \"drover restore\"");
    }
}

static void check_entry(const struct exam *exam, const struct rule *rule, const char *path,
                        struct report *report)
{
    struct stat file;
    if (stat(path, &file) < 0) {
        check_absence(exam, rule, path, report);
        return;
    }
    if (file.st_uid != exam->owner) {
        report_add(report, LEVEL_ERROR, "%s belongs to user id %u, and the cluster to %u", path,
                   file.st_uid, exam->owner);
        report_command(report, label_format("chown %u", exam->owner).text, path);
    }
    check_mode(exam, rule, path, file.st_mode, report);
}

/* Whoever can rename what is in a directory above the cluster can put another in its place. */
static void check_swapping(const struct exam *exam, const char *path, const struct stat *directory,
                           struct report *report)
{
    mode_t writers = directory->st_mode & S_ISVTX ? 0 : directory->st_mode & OTHERS_WRITE;
    if (writers & S_IWOTH) {
        report_add(report, LEVEL_ERROR, "every user can swap the cluster for another in %s", path);
        report_command(report, "chmod +t", path);
    } else if (writers && exam->owner == 0 && directory->st_gid != 0) {
        report_add(report, LEVEL_WARNING, "group id %u can swap the cluster for another in %s",
                   directory->st_gid, path);
        report_command(report, "chmod +t", path);
    }
    if (directory->st_uid != 0 && directory->st_uid != exam->owner) {
        report_add(report, LEVEL_WARNING, "user id %u can swap the cluster for another in %s",
                   directory->st_uid, path);
        report_remedy(report, "move the cluster to where only root and its owner own what is "
                              "above it, with \"drover backup\" and \"drover restore\"");
    }
}

static void check_ancestor(const struct exam *exam, const char *path, struct report *report)
{
    struct stat directory;
    if (stat(path, &directory) < 0)
        return;
    check_swapping(exam, path, &directory, report);
    if (exam->owner == 0 && !(directory.st_mode & S_IXOTH)) {
        report_add(report, LEVEL_WARNING, "not every user can pass %s to reach the cluster", path);
        report_command(report, "chmod go+x", path);
    }
}

static void check_ancestors(const struct exam *exam, struct report *report)
{
    char *path = realpath(exam->root, NULL);
    for (char *slash; path && (slash = strrchr(path, '/')) && slash > path;) {
        *slash = '\0';
        check_ancestor(exam, path, report);
    }
    free(path);
}

void check_permissions(const struct exam *exam, struct report *report)
{
    static const struct rule top = { "", EVERYWHERE, OTHERS_WRITE, OTHERS_PASS };
    check_entry(exam, &top, exam->root, report);
    for (size_t i = 0; i < LENGTH_OF(rules); i++) {
        char *path = path_join(exam->root, rules[i].name);
        check_entry(exam, &rules[i], path, report);
        free(path);
    }
    check_ancestors(exam, report);
    report_pass(report, "only the cluster's owner can change its files, or read its store");
}
