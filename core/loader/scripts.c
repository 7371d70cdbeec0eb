#include "loader/scripts.h"

#include <ctype.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/files.h"
#include "base/log.h"
#include "base/paths.h"
#include "base/text.h"
#include "base/units.h"

#define MAX_SIZE MIB
#define BYTE_ORDER_MARK "\xef\xbb\xbf"
#define CACHE_MODE 0755
#define KEPT_DIRECTORY_MODE 0700
#define KEPT_MODE 0600

enum {
    LONGEST_FILE_NAME = 200
};

struct drover_script {
    char *path;
    char *purpose;
    bool has_looked;
    struct stat seen; /* the file, when it was last read */
    bool is_loaded;
    struct drover_error fault; /* why it is not */
};

static char *kept_root;
static bool trusts_all;

void scripts_keep_in(const char *root)
{
    text_replace(&kept_root, root);
}

void scripts_trust_all(void)
{
    trusts_all = true;
}

struct drover_script *script_open(const char *path, const char *purpose)
{
    struct drover_script *script = xalloc(sizeof *script);
    script->path = xstrdup(path);
    script->purpose = xstrdup(purpose);
    return script;
}

void script_close(struct drover_script *script)
{
    if (!script)
        return;
    free(script->path);
    free(script->purpose);
    free(script);
}

/* In a sticky directory, such as /tmp, nobody can replace what is another's. */
static int check_entry(const char *path, struct drover_error *err)
{
    struct stat entry;
    if (lstat(path, &entry) < 0)
        return 0;
    if (entry.st_uid != 0 && entry.st_uid != geteuid())
        return DENIED(err, "%s belongs to user id %u; chown it to %s", path, entry.st_uid,
                      geteuid() == 0 ? "root" : "the cluster's owner");
    bool is_shielded =
        S_ISLNK(entry.st_mode) || (S_ISDIR(entry.st_mode) && (entry.st_mode & S_ISVTX));
    if (!is_shielded && (entry.st_mode & (S_IWGRP | S_IWOTH)))
        return DENIED(err, "others can write to %s; chmod go-w it", path);
    return 0;
}

static int check_way_to(const char *path, struct drover_error *err)
{
    char *part = xstrdup(path);
    int status = check_entry(part, err);
    for (char *slash; status == 0 && (slash = strrchr(part, '/')) && slash != part;) {
        *slash = '\0';
        status = check_entry(part, err);
    }
    free(part);
    return status;
}

/* `*real` has no links, which could be changed between the check and the reading. */
static int check_writers(const char *path, char **real, struct drover_error *err)
{
    *real = realpath(path, NULL);
    if (trusts_all || (check_way_to(path, err) == 0 && (!*real || check_way_to(*real, err) == 0)))
        return 0;
    return FAIL_IN(err, "%s is refused, since it would run with the daemons' rights", path);
}

/* The end of the path tells files apart for people, and a hash of all of it for certain. */
static char *kept_path(const struct drover_script *script)
{
    uint64_t hash = UINT64_C(14695981039346656037);
    for (const char *c = script->path; *c; c++)
        hash = (hash ^ (unsigned char)*c) * UINT64_C(1099511628211);
    return xformat("%s/" PATH_KEPT_SCRIPTS "/%016llx.%s.%.*s", kept_root, (unsigned long long)hash,
                   script->purpose, LONGEST_FILE_NAME, basename(script->path));
}

static void keep(const struct drover_script *script, const char *source)
{
    char *path = kept_path(script);
    char *cache = path_join(kept_root, PATH_CACHE);
    char *directory = path_join(kept_root, PATH_KEPT_SCRIPTS);
    struct buffer old = { 0 };
    struct drover_error err;
    bool is_kept =
        read_file(path, MAX_SIZE, &old, &err) == 0 && text_equal(buffer_text(&old), source);
    char *own = xformat("%s.%d", path, getpid()); /* many jobs may be doing this at once */
    if (!is_kept && (make_directory(cache, CACHE_MODE, &err) < 0 ||
                     make_directory(directory, KEPT_DIRECTORY_MODE, &err) < 0 ||
                     replace_file(own, source, KEPT_MODE, &err) < 0 || rename(own, path) < 0))
        log_warning("cannot keep a copy of %s in %s", script->path, directory);
    buffer_clear(&old);
    free(own);
    free(directory);
    free(cache);
    free(path);
}

static int load_file(const struct drover_script *script, const char *file, drover_script_load *load,
                     void *context, struct buffer *source, struct drover_error *err)
{
    if (read_file(file, MAX_SIZE, source, err) < 0)
        return -1;
    if (text_starts_with(buffer_text(source), BYTE_ORDER_MARK))
        buffer_consume(source, strlen(BYTE_ORDER_MARK));
    if (strlen(buffer_text(source)) != source->size)
        return INVALID(err, "%s is not plain text; save it as UTF-8", script->path);
    return load(context, script->path, buffer_text(source), err);
}

static bool load_kept(const struct drover_script *script, drover_script_load *load, void *context)
{
    char *path = kept_path(script);
    struct buffer source = { 0 };
    struct drover_error ignored;
    bool loaded = load_file(script, path, load, context, &source, &ignored) == 0;
    buffer_clear(&source);
    free(path);
    return loaded;
}

static void reload(struct drover_script *script, const char *real, drover_script_load *load,
                   void *context)
{
    struct buffer source = { 0 };
    if (load_file(script, text_or(real, script->path), load, context, &source, &script->fault) ==
        0) {
        script->is_loaded = true;
        if (kept_root)
            keep(script, buffer_text(&source));
    } else if (script->is_loaded || (kept_root && load_kept(script, load, context))) {
        script->is_loaded = true;
        log_error("%s; its last good version goes on", script->fault.message);
    }
    buffer_clear(&source);
}

static bool same_file(const struct stat *a, const struct stat *b)
{
    return a->st_dev == b->st_dev && a->st_ino == b->st_ino && a->st_size == b->st_size &&
           a->st_ctim.tv_sec == b->st_ctim.tv_sec && a->st_ctim.tv_nsec == b->st_ctim.tv_nsec;
}

int script_refresh(struct drover_script *script, drover_script_load *load, void *context,
                   struct drover_error *err)
{
    struct stat now;
    if (stat(script->path, &now) < 0)
        now = (struct stat){ 0 };
    if (!script->has_looked || !same_file(&now, &script->seen)) {
        char *real;
        int status = check_writers(script->path, &real, err);
        if (status == 0)
            reload(script, real, load, context);
        free(real);
        script->has_looked = status == 0;
        script->seen = now;
        if (status < 0)
            return -1;
    }
    if (script->is_loaded)
        return 0;
    *err = script->fault;
    return -1;
}
