/* Logins, from a utmp file of the test's own. */
#include "load/logins.h"

#include <limits.h>
#include <sys/stat.h>
#include <unistd.h>
#include <utmpx.h>

#include "base/files.h"
#include "support/test.h"

TEST(only_live_sessions_count_and_their_terminals_tell_the_last_input)
{
    const struct utmpx entries[] = {
        { .ut_type = USER_PROCESS, .ut_pid = getpid(), .ut_line = "null" },
        { .ut_type = USER_PROCESS, .ut_pid = getpid(), .ut_line = ":0" },
        { .ut_type = USER_PROCESS, .ut_pid = INT_MAX, .ut_line = "zero" },
        { .ut_type = DEAD_PROCESS, .ut_pid = getpid(), .ut_line = "zero" },
    };
    char path[] = "/tmp/drover-utmp.XXXXXX";
    int fd = mkstemp(path);
    assert_int_equal(write_all(fd, entries, sizeof entries), 0);
    close_fd(&fd);
    utmpxname(path);
    struct logins logins = logins_read();
    unlink(path);

    struct stat terminal;
    assert_int_equal(stat("/dev/null", &terminal), 0);
    assert_int_equal(logins.count, 2);
    assert_int_equal(logins.last_input, terminal.st_atime);
    assert_int_equal(logins_read().count, 0);
}
