/* Reading the lines of Grid Engine's accounting file. */
#include <signal.h>
#include <string.h>

#include "base/clock.h"
#include "model/accounting.h"
#include "model/job.h"

#define STAND_IN_FOR_COLON '\xff' /* Grid Engine's, in a category */
#define LARGEST_AMOUNT 1e18
/* A time beyond this, in the year 5138, is in milliseconds, as Univa's are. */
#define LATEST_SECOND 1e11

/* The fields that are read, by their place in a line. */
enum column {
    COLUMN_QUEUE,
    COLUMN_HOST,
    COLUMN_GROUP,
    COLUMN_OWNER,
    COLUMN_NAME,
    COLUMN_JOB,
    COLUMN_ACCOUNT,
    COLUMN_PRIORITY,
    COLUMN_SUBMIT_TIME,
    COLUMN_START_TIME,
    COLUMN_END_TIME,
    COLUMN_FAILED,
    COLUMN_EXIT_STATUS,
    COLUMN_USER_SECONDS = 14,
    COLUMN_SYSTEM_SECONDS,
    COLUMN_MAX_RESIDENT_KB,
    COLUMN_MINOR_FAULTS = 21,
    COLUMN_MAJOR_FAULTS,
    COLUMN_BLOCKS_IN = 24,
    COLUMN_BLOCKS_OUT,
    COLUMN_VOLUNTARY_SWITCHES = 29,
    COLUMN_INVOLUNTARY_SWITCHES,
    COLUMN_PROJECT,
    COLUMN_DEPARTMENT,
    COLUMN_PE,
    COLUMN_SLOTS,
    COLUMN_TASK,
    COLUMN_CPU,
    COLUMN_MEMORY,
    COLUMN_IO,
    COLUMN_CATEGORY,
    COLUMN_IO_WAIT,
    COLUMN_STEP,
    COLUMN_MAX_VIRTUAL,
    COLUMN_RESERVATION, /* this and the next came with version 6.2 */
    COLUMN_RESERVATION_TIME,
    COLUMN_COUNT
};

struct reading {
    char *fields[COLUMN_COUNT];
    size_t count;
    struct drover_error *err;
    bool has_failed; /* the error is about the first field that is wrong */
};

static bool ends_category(const char *colon)
{
    char *end;
    (void)strtod(colon + 1, &end);
    if (end == colon + 1 || *end != ':')
        return false;
    /*
     * The next field has a fraction, which no part of a time such as 1:00:00 has. If awk or a
     * spreadsheet has dropped that, the field after it tells.
     */
    return memchr(colon, '.', (size_t)(end - colon)) || text_starts_with(end, ":NONE:");
}

/* Only the category can hold colons. Fields that later versions add are left out. */
static void split(struct reading *reading, char *line)
{
    while (line && reading->count < COLUMN_COUNT) {
        char *colon = strchr(line, ':');
        while (reading->count == COLUMN_CATEGORY && colon && !ends_category(colon))
            colon = strchr(colon + 1, ':');
        reading->fields[reading->count++] = line;
        if (colon)
            *colon = '\0';
        line = colon ? colon + 1 : NULL;
    }
}

static double number_in(struct reading *reading, enum column column, double min, double max)
{
    const char *text = text_or(reading->fields[column], "0");
    char *end;
    double number = strtod(text, &end);
    if (end > text && !*end && number >= min && number <= max)
        return number;
    if (!reading->has_failed)
        error_set(reading->err, DROVER_ERROR_INVALID,
                  "field %d is \"%.40s\", and not a number from %.0f to %.0f", column + 1, text,
                  min, max);
    reading->has_failed = true;
    return min;
}

static double amount_in(struct reading *reading, enum column column)
{
    return number_in(reading, column, 0, LARGEST_AMOUNT);
}

static int64_t count_in(struct reading *reading, enum column column)
{
    return (int64_t)amount_in(reading, column);
}

static int64_t moment_in(struct reading *reading, enum column column)
{
    double time = number_in(reading, column, 0, LATEST_SECOND * MS_PER_SECOND);
    return (int64_t)(time > LATEST_SECOND ? time : time * MS_PER_SECOND);
}

/* NULL if the field holds the word that stands for nothing. */
static char *text_in(const struct reading *reading, enum column column, const char *nothing)
{
    const char *text = reading->fields[column];
    return text_equal(text, nothing) || !*text ? NULL : xstrdup(text);
}

static const char *failure_reason(int64_t failed)
{
    static const char *const reasons[] = {
        [FAILURE_BEFORE_JOB] = "before the job started",
        [FAILURE_PROLOG] = "in the prolog",
        [FAILURE_PE_START] = "in start_proc_args",
        [FAILURE_PE_STOP] = "in stop_proc_args",
        [FAILURE_EPILOG] = "in the epilog",
        [FAILURE_LOST] = "no exit status was left",
        [FAILURE_MIGRATED] = "migrated",
        [FAILURE_REQUEUED] = "requeued",
        [FAILURE_STREAM] = "opening an input or output file",
        [FAILURE_SHELL] = "looking for the shell",
        [FAILURE_DIRECTORY] = "changing to the working directory",
        [FAILURE_APPLICATION] = "the job asked for the error state",
        [FAILURE_LIMIT] = "killed at a limit",
        [FAILURE_KILLED] = "killed",
    };
    return text_or((size_t)failed < LENGTH_OF(reasons) ? reasons[failed] : NULL, "in Grid Engine");
}

static void read_usage(struct reading *reading, struct usage *usage)
{
    usage->user_seconds = amount_in(reading, COLUMN_USER_SECONDS);
    usage->system_seconds = amount_in(reading, COLUMN_SYSTEM_SECONDS);
    usage->max_resident_bytes =
        (int64_t)number_in(reading, COLUMN_MAX_RESIDENT_KB, 0, LARGEST_AMOUNT / KIB) * KIB;
    usage->minor_faults = count_in(reading, COLUMN_MINOR_FAULTS);
    usage->major_faults = count_in(reading, COLUMN_MAJOR_FAULTS);
    usage->blocks_in = count_in(reading, COLUMN_BLOCKS_IN);
    usage->blocks_out = count_in(reading, COLUMN_BLOCKS_OUT);
    usage->voluntary_switches = count_in(reading, COLUMN_VOLUNTARY_SWITCHES);
    usage->involuntary_switches = count_in(reading, COLUMN_INVOLUNTARY_SWITCHES);
    usage->memory_gb_seconds = amount_in(reading, COLUMN_MEMORY);
    usage->max_virtual_bytes = count_in(reading, COLUMN_MAX_VIRTUAL);
}

static void read_result(struct reading *reading, struct step_result *result)
{
    result->start_time = moment_in(reading, COLUMN_START_TIME);
    result->end_time = moment_in(reading, COLUMN_END_TIME);
    result->failed = count_in(reading, COLUMN_FAILED);
    result->exit_status = (int64_t)number_in(reading, COLUMN_EXIT_STATUS, INT32_MIN, UINT32_MAX);
    if (result->failed)
        result->reason = xstrdup(failure_reason(result->failed));
    int64_t signal = result->exit_status - EXIT_SIGNAL_BASE;
    if (result->failed && signal > 0 && signal < NSIG)
        result->signal = signal;
    read_usage(reading, &result->usage);
}

static void read_names(const struct reading *reading, struct accounting *record)
{
    record->queue = text_in(reading, COLUMN_QUEUE, "UNKNOWN");
    record->host = record->queue ? xstrdup(reading->fields[COLUMN_HOST]) : NULL;
    record->group = xstrdup(reading->fields[COLUMN_GROUP]);
    record->owner = xstrdup(reading->fields[COLUMN_OWNER]);
    record->name = xstrdup(reading->fields[COLUMN_NAME]);
    record->account = text_in(reading, COLUMN_ACCOUNT, DEFAULT_ACCOUNT);
    record->project = text_in(reading, COLUMN_PROJECT, "NONE");
    record->department = text_in(reading, COLUMN_DEPARTMENT, DEFAULT_DEPARTMENT);
    record->pe = text_in(reading, COLUMN_PE, "NONE");
    record->category = text_in(reading, COLUMN_CATEGORY, "NONE");
    for (char *c = record->category; c && *c; c++)
        if (*c == STAND_IN_FOR_COLON)
            *c = ':';
}

static void read_numbers(struct reading *reading, struct accounting *record)
{
    record->job = (int64_t)number_in(reading, COLUMN_JOB, 1, ACCOUNTING_MAX_JOB);
    record->priority = (int64_t)number_in(reading, COLUMN_PRIORITY, INT32_MIN, UINT32_MAX);
    record->submit_time = moment_in(reading, COLUMN_SUBMIT_TIME);
    read_result(reading, &record->result);
    record->slots = (int64_t)number_in(reading, COLUMN_SLOTS, 0, SLOTS_MAX);
    /* Some versions write -1 for a job that is no array. */
    int64_t task = (int64_t)number_in(reading, COLUMN_TASK, -1, TASK_MAX);
    record->array = task > 0;
    record->tasks = task_range_single(record->array ? task : 1);
    record->step = (int64_t)(strtoul(reading->fields[COLUMN_STEP], NULL, 10) & INT32_MAX);
    record->stated.cpu_seconds = amount_in(reading, COLUMN_CPU);
    record->stated.io_gb = amount_in(reading, COLUMN_IO);
    record->stated.io_wait_seconds = amount_in(reading, COLUMN_IO_WAIT);
    record->reservation = count_in(reading, COLUMN_RESERVATION);
    record->reservation_time = moment_in(reading, COLUMN_RESERVATION_TIME);
    record->interim =
        record->result.failed == FAILURE_REQUEUED || record->result.failed == FAILURE_MIGRATED;
}

int accounting_parse_line(const char *line, struct accounting *record, struct drover_error *err)
{
    *record = (struct accounting){ .uid = -1, .is_from_file = true };
    char *copy = xformat("%s", line);
    struct reading reading = { .err = err };
    split(&reading, copy);
    if (reading.count == COLUMN_COUNT || reading.count == COLUMN_RESERVATION) {
        read_names(&reading, record);
        read_numbers(&reading, record);
    } else {
        error_set(err, DROVER_ERROR_INVALID,
                  "it has %zu fields, and not the %d of an accounting record", reading.count,
                  COLUMN_COUNT);
        reading.has_failed = true;
    }
    free(copy);
    return reading.has_failed ? -1 : 0;
}
