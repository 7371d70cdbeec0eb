#include "model/standing.h"

#include <inttypes.h>

enum {
    PHASE_MASK = 0x0f,
    POST_FAILED = 0x10,
    STATUS_SHIFT = 8,
    STATUS_MASK = 0xffff
};

int64_t standing_from_flags(int64_t flags)
{
    if (flags & TASK_RUNNING)
        return flags & TASK_SUSPENDED ? PHASE_SUSPENDED : PHASE_RUNNING;
    return flags & TASK_MANUAL_HOLDS ? PHASE_HELD : PHASE_PENDING;
}

static enum phase phase_after(const struct step_result *result)
{
    if (result->failed == FAILURE_BEFORE_JOB && !result->start_time)
        return PHASE_DELETED;
    if (result->failed)
        return PHASE_FAILED;
    return result->exit_status ? PHASE_EXITED : PHASE_DONE;
}

int64_t standing_from_result(const struct step_result *result)
{
    return phase_after(result) | (result->post_status ? POST_FAILED : 0) |
           (result->exit_status & STATUS_MASK) << STATUS_SHIFT;
}

enum phase standing_phase(int64_t standing)
{
    return (enum phase)(standing & PHASE_MASK);
}

bool standing_has_ended(int64_t standing)
{
    return standing_phase(standing) >= PHASE_DONE;
}

int64_t standing_exit_status(int64_t standing)
{
    return standing >> STATUS_SHIFT;
}

bool standing_post_failed(int64_t standing)
{
    return standing & POST_FAILED;
}

struct label standing_describe(int64_t standing)
{
    static const char *const words[] = {
        [PHASE_PENDING] = "is waiting",
        [PHASE_HELD] = "is held",
        [PHASE_RUNNING] = "is running",
        [PHASE_SUSPENDED] = "is suspended",
        [PHASE_DONE] = "ended",
        [PHASE_EXITED] = "ended",
        [PHASE_FAILED] = "was killed or lost,",
        [PHASE_DELETED] = "was deleted before it ran",
    };
    enum phase phase = standing_phase(standing);
    if (!standing_has_ended(standing) || phase == PHASE_DELETED)
        return label_format("%s", words[phase]);
    return label_format("%s with status %" PRId64 "%s", words[phase],
                        standing_exit_status(standing),
                        standing_post_failed(standing) ? ", and its -post command failed" : "");
}
