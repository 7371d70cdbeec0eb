#include "shepherd/scratch.h"

#include <errno.h>
#include <inttypes.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/files.h"
#include "base/log.h"
#include "base/paths.h"
#include "shepherd/identity.h"

#define SCRATCH_MODE 0700

char *scratch_create(const char *root, const struct start *start, struct drover_error *err)
{
    char *parent = path_join(root, start->tmpdir);
    char *path = xformat("%s/%" PRId64 ".%" PRId64 ".%s", parent, start->job.id, start->task,
                         start->allocation.grants.items->queue);
    free(parent);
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
