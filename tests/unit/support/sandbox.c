#include "support/sandbox.h"

#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/files.h"
#include "base/units.h"
#include "support/test.h"

#define LARGEST_FILE (64 * MIB)

static char *directory;

const char *sandbox_enter(void)
{
    char *made = freed_later(xformat("%s/drover-unit-XXXXXX", text_or(getenv("TMPDIR"), P_tmpdir)));
    REQUIRE(mkdtemp(made) && chdir(made) == 0, "cannot make %s: %m", made);
    directory = getcwd(NULL, 0);
    REQUIRE(directory, "cannot tell the working directory: %m");
    return directory;
}

int sandbox_leave(void)
{
    if (!directory)
        return 0;
    int status = chdir("/") == 0 ? remove_tree(directory) : -1;
    text_replace(&directory, NULL);
    return status;
}

void put_directory(const char *path)
{
    REQUIRE(mkdir(path, S_IRWXU) == 0, "cannot make %s: %m", path);
}

void put_bytes(const char *path, const void *data, size_t size)
{
    int fd = open(path, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, S_IRUSR | S_IWUSR);
    REQUIRE(fd >= 0 && write_all(fd, data, size) == 0, "cannot write %s: %m", path);
    close(fd);
}

void put_text(const char *path, const char *text)
{
    put_bytes(path, text, strlen(text));
}

struct bytes file_contents(const char *path)
{
    struct buffer contents = { 0 };
    assert_succeeds(read_file(path, LARGEST_FILE, &contents, &test_error));
    return (struct bytes){ freed_later(contents.data), contents.size };
}
