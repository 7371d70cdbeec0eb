/* The file systems that the cluster writes to. */
#include <inttypes.h>
#include <linux/magic.h>
#include <sys/stat.h>
#include <sys/statvfs.h>
#include <sys/vfs.h>

#include "base/paths.h"
#include "doctor/checks.h"

#define LEAST_BYTES (64 * MIB)
#define AMPLE_BYTES GIB
#define LARGE_LOG_BYTES GIB

/* Those that linux/magic.h lacks, or lacked until lately. */
#define CIFS_MAGIC 0xff534d42
#define SMB2_MAGIC 0xfe534d42
#define LUSTRE_MAGIC 0x0bd00bd0
#define GPFS_MAGIC 0x47504653

#define IN_MEMORY "memory, so a reboot loses every job"
#define ON_NETWORK "a network file system, on which its locks and syncs are not safe"

enum {
    LEAST_FILES = 100
};

static const struct {
    uint32_t type;
    const char *drawback;
} unfit_for_store[] = {
    { TMPFS_MAGIC, IN_MEMORY }, { RAMFS_MAGIC, IN_MEMORY }, { NFS_SUPER_MAGIC, ON_NETWORK },
    { CIFS_MAGIC, ON_NETWORK }, { SMB2_MAGIC, ON_NETWORK }, { LUSTRE_MAGIC, ON_NETWORK },
    { GPFS_MAGIC, ON_NETWORK },
};

static void check_room(const char *path, const struct statfs *disk, struct report *report)
{
    double bytes = (double)disk->f_bavail * (double)disk->f_frsize;
    if (disk->f_flags & ST_RDONLY) {
        report_add(report, LEVEL_ERROR, "%s is on a read-only file system", path);
        report_remedy(report, "see \"dmesg\" for faults of the disk, and mount it for writing");
    } else if (disk->f_blocks && bytes < AMPLE_BYTES) {
        report_add(report, bytes < LEAST_BYTES ? LEVEL_ERROR : LEVEL_WARNING,
                   "only %s is free for %s", format_memory(bytes, 1).text, path);
        report_remedy(report, "make room there; history_days keeps the store from growing for "
                              "ever, and nothing empties " PATH_KEPT "/");
    }
    if (disk->f_files && disk->f_ffree < LEAST_FILES) {
        report_add(report, LEVEL_ERROR, "only %" PRIu64 " more files can be made in %s",
                   (uint64_t)disk->f_ffree, path);
        report_remedy(report, "remove files there; \"du --inodes\" finds where they are");
    }
}

static bool is_new_device(struct integers *seen, dev_t device)
{
    ARRAY_EACH(known, seen)
        if (*known == (int64_t)device)
            return false;
    *ARRAY_PUSH(seen) = (int64_t)device;
    return true;
}

static void check_file_systems(const char *root, struct report *report)
{
    static const char *const names[] = { PATH_STORE, PATH_SPOOL, PATH_TMP,
                                         PATH_LOG,   PATH_RUN,   CELL_NAME };
    struct integers seen = { 0 };
    for (size_t i = 0; i < LENGTH_OF(names); i++) {
        char *path = path_join(root, names[i]);
        struct stat directory;
        struct statfs disk;
        if (stat(path, &directory) == 0 && statfs(path, &disk) == 0 &&
            is_new_device(&seen, directory.st_dev))
            check_room(path, &disk, report);
        free(path);
    }
    ARRAY_CLEAR(&seen);
}

static void check_store(const char *root, struct report *report)
{
    char *path = path_join(root, PATH_STORE);
    struct statfs disk;
    uint32_t type = statfs(path, &disk) == 0 ? (uint32_t)disk.f_type : 0;
    for (size_t i = 0; i < LENGTH_OF(unfit_for_store); i++) {
        if (type != unfit_for_store[i].type)
            continue;
        report_add(report, LEVEL_WARNING, "%s is kept in %s", path, unfit_for_store[i].drawback);
        report_remedy(report, "move the cluster to a local disk, with \"drover backup\" and "
                              "\"drover restore\"");
    }
    free(path);
}

static void check_log(const char *root, const char *name, struct report *report)
{
    char *path = path_join(root, name);
    struct stat log;
    if (stat(path, &log) == 0 && log.st_size > LARGE_LOG_BYTES) {
        report_add(report, LEVEL_WARNING, "%s has grown to %s", path,
                   format_memory((double)log.st_size, 1).text);
        report_remedy(report, "name it in /etc/logrotate.d/drover");
    }
    free(path);
}

void check_disk(const struct exam *exam, struct report *report)
{
    check_file_systems(exam->root, report);
    if (cluster_has_master(exam->root))
        check_store(exam->root, report);
    for (enum daemon_kind kind = 0; kind < DAEMON_COUNT; kind++)
        check_log(exam->root, daemons[kind].log, report);
    if (exam->site.log[0] == '/')
        check_log(exam->root, exam->site.log, report);
    report_pass(report, "it is local, with at least %s free", format_memory(AMPLE_BYTES, 0).text);
}
