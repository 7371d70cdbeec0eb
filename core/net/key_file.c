#include "net/key_file.h"

#include <sys/stat.h>

#include "base/files.h"
#include "base/hex.h"
#include "base/paths.h"
#include "wire/farm_messages.h"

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

int key_file_load(const char *root, struct bytes *key, struct drover_error *err)
{
    char *path = path_join(root, PATH_HOST_KEY);
    int status = read_key(path, key, err);
    free(path);
    return status;
}

int key_file_save(const char *root, const struct bytes *key, struct drover_error *err)
{
    char *path = path_join(root, PATH_HOST_KEY);
    char *digits = hex_encode(key);
    int status = replace_file(path, digits, KEY_MODE, err);
    free(digits);
    free(path);
    return status;
}
