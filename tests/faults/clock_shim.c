/*
 * Preloaded into a process, this shifts its clocks by the seconds in the file $CLOCK_CONTROL, which
 * holds a `struct shifts` and may change at any time. The machine's own clock is never touched.
 */
#include <fcntl.h>
#include <stdint.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <sys/time.h>
#include <time.h>
#include <unistd.h>

enum {
    NS_PER_MICROSECOND = 1000
};

struct shifts {
    int64_t wall;
    int64_t since_boot; /* as after the machine has slept */
};

static const volatile struct shifts *shift;

__attribute__((constructor)) static void map_shift(void)
{
    const char *path = getenv("CLOCK_CONTROL");
    int fd = path ? open(path, O_RDONLY | O_CLOEXEC) : -1;
    if (fd < 0)
        return;
    void *mapped = mmap(NULL, sizeof *shift, PROT_READ, MAP_SHARED, fd, 0);
    if (mapped == MAP_FAILED)
        abort();
    shift = mapped;
    close(fd);
}

int clock_gettime(clockid_t clock_id, struct timespec *tp)
{
    int status = (int)syscall(SYS_clock_gettime, clock_id, tp);
    if (status == 0 && shift && (clock_id == CLOCK_REALTIME || clock_id == CLOCK_REALTIME_COARSE))
        tp->tv_sec += shift->wall;
    if (status == 0 && shift && clock_id == CLOCK_BOOTTIME)
        tp->tv_sec += shift->since_boot;
    return status;
}

int gettimeofday(struct timeval *restrict tv, void *restrict tz)
{
    (void)tz;
    struct timespec now;
    clock_gettime(CLOCK_REALTIME, &now);
    *tv = (struct timeval){ .tv_sec = now.tv_sec, .tv_usec = now.tv_nsec / NS_PER_MICROSECOND };
    return 0;
}

time_t time(time_t *timer)
{
    struct timespec now;
    clock_gettime(CLOCK_REALTIME, &now);
    if (timer)
        *timer = now.tv_sec;
    return now.tv_sec;
}
