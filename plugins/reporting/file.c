#include "file.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <limits.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/param.h>
#include <sys/stat.h>
#include <unistd.h>

#define HEADER "# Drover's reporting, in Grid Engine's format.\n"
#define FILE_MODE 0644
#define BOOKMARK_MODE 0600

enum {
    BOOKMARK_SIZE = 64, /* always, so that one write replaces the last */
    COMPARED_AT_ONCE = 4096
};

/* Closes a descriptor, and returns `status` with errno as it was. */
static int close_with(int fd, int status)
{
    int cause = errno;
    close(fd);
    errno = cause;
    return status;
}

static struct bookmark parse_bookmark(char *text)
{
    struct bookmark bookmark;
    bookmark.position = strtoll(text, &text, 10);
    bookmark.inode = strtoll(text, &text, 10);
    bookmark.offset = strtoll(text, &text, 10);
    bool is_whole = *text == '\n' && bookmark.offset >= 0 && bookmark.position >= 0;
    return is_whole ? bookmark : (struct bookmark){ .position = NO_POSITION };
}

int report_file_open(struct report_file *file)
{
    int fd = open(file->bookmark_path, O_RDWR | O_CREAT | O_CLOEXEC, BOOKMARK_MODE);
    if (fd < 0)
        return -1;
    char text[BOOKMARK_SIZE + 1] = "";
    if (flock(fd, LOCK_EX) < 0 || pread(fd, text, BOOKMARK_SIZE, 0) < 0)
        return close_with(fd, -1);
    file->bookmark_fd = fd;
    file->bookmark = parse_bookmark(text);
    return 0;
}

static int save_bookmark(const struct report_file *file, const struct bookmark *bookmark)
{
    char text[BOOKMARK_SIZE + 1];
    snprintf(text, sizeof text, "%20" PRId64 " %20" PRId64 " %21" PRId64 "\n", bookmark->position,
             bookmark->inode, bookmark->offset);
    return pwrite(file->bookmark_fd, text, BOOKMARK_SIZE, 0) < 0 ? -1
                                                                 : fdatasync(file->bookmark_fd);
}

static int write_whole(int fd, const char *text, size_t size)
{
    for (ssize_t written = 0; size > 0; size -= (size_t)written) {
        written = write(fd, text, size);
        if (written < 0)
            return -1;
        text += written;
    }
    return 0;
}

/* Goes on at the end of a file, after a header if it is empty, and never amid a line. */
static int move_to_end(struct report_file *file, int fd, const struct stat *status)
{
    char last = '\n';
    if (status->st_size > 0 && pread(fd, &last, 1, status->st_size - 1) < 0)
        return -1;
    const char *opening = last == '\n' ? "" : "\n";
    if (status->st_size == 0)
        opening = HEADER;
    struct bookmark moved = { .position = file->bookmark.position,
                              .inode = (int64_t)status->st_ino,
                              .offset = status->st_size + (int64_t)strlen(opening) };
    if (write_whole(fd, opening, strlen(opening)) < 0 || fdatasync(fd) < 0 ||
        save_bookmark(file, &moved) < 0)
        return -1;
    file->bookmark = moved;
    return 0;
}

static bool holds_text(int fd, off_t offset, const char *text, size_t size)
{
    char found[COMPARED_AT_ONCE];
    for (size_t done = 0; done < size; done += sizeof found) {
        size_t length = MIN(size - done, sizeof found);
        if (pread(fd, found, length, offset + (off_t)done) != (ssize_t)length ||
            memcmp(found, text + done, length) != 0)
            return false;
    }
    return true;
}

static int append(struct report_file *file, int fd, const char *text, size_t size)
{
    struct stat status;
    if (fstat(fd, &status) < 0)
        return -1;
    const struct bookmark *bookmark = &file->bookmark;
    bool is_same_file =
        (int64_t)status.st_ino == bookmark->inode && status.st_size >= bookmark->offset;
    size_t present = is_same_file ? MIN(size, (size_t)(status.st_size - bookmark->offset)) : 0;
    if (!is_same_file || !holds_text(fd, bookmark->offset, text, present)) {
        present = 0;
        if (move_to_end(file, fd, &status) < 0)
            return -1;
    }
    return write_whole(fd, text + present, size - present);
}

/* The file is opened each time, so that it can be rotated by renaming it. */
int report_file_append(struct report_file *file, const char *text, size_t size, int64_t position)
{
    int fd = open(file->path, O_RDWR | O_APPEND | O_CREAT | O_CLOEXEC, FILE_MODE);
    if (fd < 0)
        return -1;
    if (close_with(fd, append(file, fd, text, size)) < 0)
        return -1;
    file->bookmark.offset += (int64_t)size;
    file->bookmark.position = position;
    return 0;
}

int report_file_save(const struct report_file *file)
{
    int fd = open(file->path, O_RDONLY | O_CLOEXEC);
    if (fd >= 0 && close_with(fd, fdatasync(fd)) < 0)
        return -1;
    return save_bookmark(file, &file->bookmark);
}

/* The name with this suffix; -1 stands for the file itself. Returns false if that is too long. */
static bool name_rotated(char name[PATH_MAX], const char *path, int64_t suffix)
{
    int length = suffix < 0 ? snprintf(name, PATH_MAX, "%s", path)
                            : snprintf(name, PATH_MAX, "%s.%" PRId64, path, suffix);
    errno = ENAMETOOLONG;
    return length < PATH_MAX;
}

/* Files move only up to the first gap, so a rotation that was cut short costs none. */
static int shift_files(const char *path, int64_t kept)
{
    char from[PATH_MAX];
    char to[PATH_MAX];
    int64_t gap = 0;
    while (gap < kept - 1 && name_rotated(to, path, gap) && access(to, F_OK) == 0)
        gap++;
    for (; gap >= 0; gap--)
        if (!name_rotated(to, path, gap) || !name_rotated(from, path, gap - 1) ||
            rename(from, to) < 0)
            return -1;
    return 0;
}

/*
 * The bookmark is saved first, so a crash repeats nothing in the new file. A file that is longer
 * than the bookmark says holds text that is yet to be offered again, and stays.
 */
int report_file_rotate(struct report_file *file, struct rotation rotation)
{
    struct stat status;
    if (!rotation.size || file->bookmark.offset < rotation.size || stat(file->path, &status) < 0 ||
        status.st_size != file->bookmark.offset)
        return 0;
    if (report_file_save(file) < 0 || shift_files(file->path, rotation.kept) < 0)
        return -1;
    return report_file_append(file, "", 0, file->bookmark.position);
}

void report_file_close(struct report_file *file)
{
    close(file->bookmark_fd);
}
