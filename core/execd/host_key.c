#include "execd/host_key.h"

#include <sys/stat.h>

#include "base/files.h"
#include "base/hex.h"
#include "base/paths.h"

#define KEY_MODE 0600

static int read_key(const char *path, struct bytes *key, struct drover_error *err)
{
    struct stat file;
    if (stat(path, &file) == 0 && (file.st_mode & (S_IRWXG | S_IRWXO)))
        return DENIED(err, "other users can get at %s; mend that with chmod 600", path);
    struct buffer text = { 0 };
    int status = read_file(path, KIB, &text, err);
    if (status == 0 && (hex_decode(buffer_text(&text), key) < 0 || key->size != KEY_SIZE))
        status =
            FAIL(err, "%s is damaged; join again, with a token from \"drover host add\"", path);
    buffer_clear(&text);
    return status;
}

int host_key_load(struct execd *execd, struct drover_error *err)
{
    if (!execd->site.master.port)
        return FAIL(err, "%s/" PATH_SITE_FILE " needs a line master = \"ADDRESS:PORT\";",
                    execd->daemon.root);
    char *path = path_join(execd->daemon.root, PATH_HOST_KEY);
    int status = read_key(path, &execd->key, err);
    free(path);
    return status;
}

int host_key_save(const char *root, const struct bytes *key, struct drover_error *err)
{
    char *path = path_join(root, PATH_HOST_KEY);
    char *digits = hex_encode(key);
    int status = replace_file(path, digits, KEY_MODE, err);
    free(digits);
    free(path);
    return status;
}

struct call *host_key_call_master(struct execd *execd, tls_done *done, void *owner)
{
    char *identity = xformat(IDENTITY_OF_HOST "%s", execd->daemon.host);
    struct call *call =
        call_place(&execd->daemon.loop, &execd->site.master, identity, &execd->key, done, owner);
    free(identity);
    return call;
}

void host_key_explain(const struct execd *execd, struct drover_error *err)
{
    if (!execd->key.size)
        return;
    char *address = address_format(&execd->site.master);
    if (err->code == DROVER_ERROR_DENIED)
        error_set(err, DROVER_ERROR_DENIED,
                  "the qmaster at %s refuses the key of host %s; if that was revoked, join again "
                  "with a token from \"drover host add\"",
                  address, execd->daemon.host);
    else
        error_add_context(err, "cannot reach %s", address);
    free(address);
}
