#include "logins.h"

#include <errno.h>
#include <signal.h>
#include <stdbool.h>
#include <stdio.h>
#include <sys/stat.h>
#include <utmpx.h>

/* A session that crashed leaves its entry behind. */
static bool is_live(const struct utmpx *entry)
{
    return entry->ut_type == USER_PROCESS && entry->ut_pid > 0 &&
           (kill(entry->ut_pid, 0) == 0 || errno == EPERM);
}

static time_t last_input(const struct utmpx *entry)
{
    char path[sizeof "/dev/" + sizeof entry->ut_line];
    snprintf(path, sizeof path, "/dev/%.*s", (int)sizeof entry->ut_line, entry->ut_line);
    struct stat terminal;
    return stat(path, &terminal) == 0 && S_ISCHR(terminal.st_mode) ? terminal.st_atime : 0;
}

struct logins logins_read(void)
{
    struct logins logins = { 0 };
    setutxent();
    for (const struct utmpx *entry; (entry = getutxent());) {
        if (!is_live(entry))
            continue;
        logins.count++;
        time_t input = last_input(entry);
        if (input > logins.last_input)
            logins.last_input = input;
    }
    endutxent();
    return logins;
}
