#include "drmaa/outcome.h"

#include <inttypes.h>
#include <sys/param.h>

#include "base/clock.h"
#include "drmaa/lists.h"

/* A status is these flags, and above them the exit status or the signal. A lost task has none. */
enum {
    STATUS_ABORTED = 1 << 0,
    STATUS_EXITED = 1 << 1,
    STATUS_SIGNALED = 1 << 2,
    STATUS_DUMPED_CORE = 1 << 3,
    NUMBER_SHIFT = 4,
    NUMBER_MASK = 0xff,
    FOUR_DECIMALS = 10000,
};

int outcome_status(const struct ending *ending)
{
    const struct step_result *result = &ending->result;
    if (!result->start_time)
        return STATUS_ABORTED;
    if (result->failed == FAILURE_LOST)
        return 0;
    if (result->signal)
        return STATUS_SIGNALED | (result->dumped_core ? STATUS_DUMPED_CORE : 0) |
               (int)(result->signal & NUMBER_MASK) << NUMBER_SHIFT;
    return STATUS_EXITED | (int)(result->exit_status & NUMBER_MASK) << NUMBER_SHIFT;
}

/* With a point, whatever the program's locale would have printf write. */
static char *format_amount(const char *name, double amount)
{
    double size = amount < 0 ? -amount : amount;
    int64_t whole = (int64_t)size;
    int fraction = (int)((size - (double)whole) * FOUR_DECIMALS);
    return xformat("%s=%s%" PRId64 ".%04d", name, amount < 0 ? "-" : "", whole, fraction);
}

static double whole_seconds(int64_t moment)
{
    int64_t seconds = moment / MS_PER_SECOND;
    return (double)seconds;
}

drmaa_attr_values_t *outcome_usage(const struct ending *ending)
{
    const struct step_result *result = &ending->result;
    const struct usage *usage = &result->usage;
    int64_t wall = result->start_time ? MAX(result->end_time - result->start_time, 0) : 0;
    const struct {
        const char *name;
        double amount;
    } items[] = {
        { "submission_time", whole_seconds(ending->submit_time) },
        { "start_time", whole_seconds(result->start_time) },
        { "end_time", whole_seconds(result->end_time) },
        { "priority", (double)ending->priority },
        { "exit_status", (double)result->exit_status },
        { "signal", (double)result->signal },
        { "failed", (double)result->failed },
        { "cpu", usage_cpu_seconds(usage) },
        { "mem", usage->memory_gb_seconds },
        { "io", usage_io_bytes(usage) / GIB },
        { "vmem", (double)usage->virtual_bytes },
        { "maxvmem", (double)usage->max_virtual_bytes },
        { "acct_cpu", usage_cpu_seconds(usage) },
        { "acct_mem", usage->memory_gb_seconds },
        { "acct_io", usage_io_bytes(usage) / GIB },
        { "acct_maxvmem", (double)usage->max_virtual_bytes },
        { "ru_wallclock", (double)wall / MS_PER_SECOND },
        { "ru_utime", usage->user_seconds },
        { "ru_stime", usage->system_seconds },
        { "ru_maxrss", (double)usage->max_resident_bytes / KIB },
        { "ru_minflt", (double)usage->minor_faults },
        { "ru_majflt", (double)usage->major_faults },
        { "ru_inblock", (double)usage->blocks_in },
        { "ru_oublock", (double)usage->blocks_out },
        { "ru_nvcsw", (double)usage->voluntary_switches },
        { "ru_nivcsw", (double)usage->involuntary_switches },
    };
    /* Programs look these up, though Linux does not count them. */
    static const char *const uncounted[] = { "iow",       "acct_iow",   "ru_ixrss", "ru_ismrss",
                                             "ru_idrss",  "ru_isrss",   "ru_nswap", "ru_msgsnd",
                                             "ru_msgrcv", "ru_nsignals" };
    struct texts values = { 0 };
    for (size_t i = 0; i < LENGTH_OF(items); i++)
        texts_adopt(&values, format_amount(items[i].name, items[i].amount));
    for (size_t i = 0; i < LENGTH_OF(uncounted); i++)
        texts_adopt(&values, format_amount(uncounted[i], 0));
    return list_of_values(values);
}

static int number_in(int status, int flag)
{
    return status & flag ? status >> NUMBER_SHIFT & NUMBER_MASK : 0;
}

static int give(int *place, int value, struct diagnosis out)
{
    if (!place)
        return REFUSE(out, DRMAA_ERRNO_INVALID_ARGUMENT, "the place for the answer is NULL");
    *place = value;
    return DRMAA_ERRNO_SUCCESS;
}

int drmaa_wifexited(int *exited, int status, char *diagnosis, size_t diagnosis_size)
{
    return give(exited, (status & STATUS_EXITED) != 0, DIAGNOSIS);
}

int drmaa_wexitstatus(int *exit_status, int status, char *diagnosis, size_t diagnosis_size)
{
    /* Programs that look at nothing else must not take another ending for a success. */
    int value = EXIT_FAILURE;
    if (status & STATUS_EXITED)
        value = number_in(status, STATUS_EXITED);
    if (status & STATUS_SIGNALED)
        value = EXIT_SIGNAL_BASE + number_in(status, STATUS_SIGNALED);
    return give(exit_status, value, DIAGNOSIS);
}

int drmaa_wifsignaled(int *signaled, int status, char *diagnosis, size_t diagnosis_size)
{
    return give(signaled, (status & STATUS_SIGNALED) != 0, DIAGNOSIS);
}

int drmaa_wtermsig(char *name, size_t name_size, int status, char *diagnosis, size_t diagnosis_size)
{
    if (!name)
        return REFUSE_NULL(DIAGNOSIS);
    int number = number_in(status, STATUS_SIGNALED);
    copy_out(name, name_size, number ? signal_name(number).text : "");
    return DRMAA_ERRNO_SUCCESS;
}

int drmaa_wcoredump(int *dumped, int status, char *diagnosis, size_t diagnosis_size)
{
    return give(dumped, (status & STATUS_DUMPED_CORE) != 0, DIAGNOSIS);
}

int drmaa_wifaborted(int *aborted, int status, char *diagnosis, size_t diagnosis_size)
{
    return give(aborted, (status & STATUS_ABORTED) != 0, DIAGNOSIS);
}
