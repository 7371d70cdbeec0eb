#include "shepherd/scratch.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/xattr.h>
#include <unistd.h>

#include "base/files.h"
#include "base/log.h"
#include "base/paths.h"
#include "shepherd/identity.h"

#define SCRATCH_MODE 0700

static bool is_as_new(const char *path, const struct login *owner)
{
    int fd = open(path, O_RDONLY | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC);
    DIR *directory = fd < 0 ? NULL : fdopendir(fd);
    if (!directory) {
        close_fd(&fd);
        return false;
    }
    struct stat status;
    bool untouched = fstat(fd, &status) == 0 && status.st_uid == owner->uid &&
                     (status.st_mode & ALLPERMS) == SCRATCH_MODE &&
                     fgetxattr(fd, "system.posix_acl_default", NULL, 0) <= 0;
    for (const struct dirent *entry; untouched && (entry = readdir(directory));)
        untouched = strcmp(entry->d_name, ".") == 0 || strcmp(entry->d_name, "..") == 0;
    closedir(directory);
    return untouched;
}

/* In a tmpdir that others can write to, such as /tmp, a spare could be replaced. */
static bool keeps_spares(const struct start *start)
{
    return strcmp(start->tmpdir, PATH_TMP) == 0;
}

/* The rename fails if the name is taken. */
static bool use_spare(struct spare *spare, const char *path, const struct start *start)
{
    bool used = spare->path && keeps_spares(start) && spare->uid == start->login.uid &&
                spare->gid == start->login.gid &&
                renameat2(AT_FDCWD, spare->path, AT_FDCWD, path, RENAME_NOREPLACE) == 0;
    if (used)
        text_replace(&spare->path, NULL);
    scratch_discard(spare);
    return used;
}

char *scratch_create(const char *root, const struct start *start, struct spare *spare,
                     struct drover_error *err)
{
    char *parent = path_join(root, start->tmpdir);
    char *path = xformat("%s/%" PRId64 ".%" PRId64 ".%s", parent, start->job.id, start->task,
                         start_grant(start)->queue);
    free(parent);
    if (use_spare(spare, path, start))
        return path;
    bool made = mkdir(path, SCRATCH_MODE) == 0;
    if (!made && errno == EEXIST) {
        /* It is another cluster's, or another user's, or was left by a crash: never ours to use. */
        char *taken = path;
        path = xformat("%s.XXXXXX", taken);
        free(taken);
        made = mkdtemp(path) != NULL;
    }
    if (made &&
        (geteuid() != 0 || lchown(path, (uid_t)start->login.uid, (gid_t)start->login.gid) == 0))
        return path;
    error_set(err, DROVER_ERROR_FAILED, "cannot create the temporary directory %s: %m", path);
    if (made)
        rmdir(path);
    free(path);
    return NULL;
}

static void remove_contents(const void *path)
{
    remove_tree(path);
}

static bool remove_if_empty(const char *path)
{
    return rmdir(path) == 0 || errno == ENOENT;
}

void scratch_remove(const char *path, const struct login *owner)
{
    if (remove_if_empty(path))
        return;
    identity_run_as(owner, remove_contents, path);
    if (!remove_if_empty(path))
        log_warning("cannot remove %s: %m", path);
}

void scratch_discard(struct spare *spare)
{
    if (spare->path)
        scratch_remove(spare->path, &(struct login){ .uid = spare->uid, .gid = spare->gid });
    text_replace(&spare->path, NULL);
}

void scratch_release(const char *path, const struct start *start, struct spare *spare)
{
    const struct login *owner = &start->login;
    char *name = xformat("%s.spare", path);
    if (keeps_spares(start) && is_as_new(path, owner) &&
        renameat2(AT_FDCWD, path, AT_FDCWD, name, RENAME_NOREPLACE) == 0)
        *spare = (struct spare){ xstrdup(name), owner->uid, owner->gid };
    else
        scratch_remove(path, owner);
    free(name);
}
