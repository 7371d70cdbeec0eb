#include "wire/contact.h"

#include <fcntl.h>
#include <unistd.h>

#include "base/files.h"
#include "base/paths.h"

#define CONTACT_MODE 0600

static int open_contact(const char *root, int flags)
{
    char *path = path_join(root, PATH_CONTACT);
    int fd = open(path, flags | O_CLOEXEC, CONTACT_MODE);
    free(path);
    return fd;
}

/* It is overwritten in place, which works on a full disk too. */
int contact_note(const char *root, int64_t moment, struct drover_error *err)
{
    int fd = open_contact(root, O_WRONLY | O_CREAT);
    bool written = fd >= 0 && write_all(fd, &moment, sizeof moment) == 0;
    close_fd(&fd);
    return written ? 0 : FAIL(err, "cannot write %s/" PATH_CONTACT ": %m", root);
}

int64_t contact_read(const char *root)
{
    int fd = open_contact(root, O_RDONLY);
    int64_t moment;
    bool is_read = fd >= 0 && read(fd, &moment, sizeof moment) == sizeof moment;
    close_fd(&fd);
    return is_read ? moment : 0;
}
