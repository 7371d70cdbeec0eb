/* The Standard Workload Format: a job on each line, as 18 numbers, with -1 for the unknown. */
#include <string.h>
#include <sys/param.h>

#include "base/clock.h"
#include "base/files.h"
#include "libdrover/words.h"
#include "simulator/workload.h"

#define MAX_SIZE GIB
#define BLANKS " \t\r"
#define PROCESSORS_HEADER "MaxProcs:"
#define START_HEADER "UnixStartTime:"
#define LARGEST_FIELD 1e11
/* Even if all jobs are this long and run in turn, the clock does not overflow. */
#define LONGEST_RUN_SECONDS 1e8
/* A trace with no start of its own begins on a Monday, since 0 stands for "never". */
#define DEFAULT_START INT64_C(345600)

enum field_index {
    JOB_NUMBER = 0,
    SUBMIT_TIME = 1,
    RUN_TIME = 3,
    PROCESSORS_USED = 4,
    PROCESSORS_REQUESTED = 7,
    TIME_REQUESTED = 8,
    USER = 11,
    EXECUTABLE = 13,
    FIELD_COUNT = 18
};

struct reader {
    struct workload *workload;
    int64_t start; /* in seconds */
};

static void read_header(struct reader *reader, const char *line)
{
    line += strspn(line, ";" BLANKS);
    if (strncasecmp(line, PROCESSORS_HEADER, strlen(PROCESSORS_HEADER)) == 0)
        reader->workload->processors = strtoll(line + strlen(PROCESSORS_HEADER), NULL, 10);
    if (strncasecmp(line, START_HEADER, strlen(START_HEADER)) == 0) {
        int64_t start = strtoll(line + strlen(START_HEADER), NULL, 10);
        reader->start = start > 0 && start < (int64_t)LARGEST_FIELD ? start : DEFAULT_START;
    }
}

static int read_fields(const char *line, double *fields, struct drover_error *err)
{
    for (int i = 0; i < FIELD_COUNT; i++) {
        line += strspn(line, BLANKS);
        int length = (int)strcspn(line, BLANKS "\n");
        if (length == 0)
            return INVALID(err, "a job has %d fields, and this line only %d", FIELD_COUNT, i);
        char *end;
        fields[i] = strtod(line, &end);
        if (end != line + length || !(fields[i] < LARGEST_FIELD && fields[i] > -LARGEST_FIELD))
            return INVALID(err, "field %d, \"%.*s\", is not a number of up to 11 digits", i + 1,
                           MIN(length, 40), line);
        line = end;
    }
    return 0;
}

/* A job that outran its request is cut off there, as h_rt would do. */
static void add_job(struct reader *reader, const double *fields)
{
    int64_t slots =
        (int64_t)fields[fields[PROCESSORS_REQUESTED] > 0 ? PROCESSORS_REQUESTED : PROCESSORS_USED];
    if (slots < 1 || slots > SLOTS_MAX || fields[RUN_TIME] < 0 || fields[SUBMIT_TIME] < 0) {
        reader->workload->skipped++;
        return;
    }
    struct traced_job *job = ARRAY_PUSH(&reader->workload->jobs);
    *job = (struct traced_job){
        .submit_time = (int64_t)(((double)reader->start + fields[SUBMIT_TIME]) * MS_PER_SECOND),
        .id = (int64_t)fields[JOB_NUMBER],
        .task = (int64_t)reader->workload->jobs.count,
        .run_time = (int64_t)(fields[RUN_TIME] * MS_PER_SECOND),
        .slots = slots,
        .name = xformat("app%.0f", MAX(fields[EXECUTABLE], 0)),
        .user = xformat("user%.0f", MAX(fields[USER], 0)),
    };
    if (slots > 1)
        job->request =
            (struct request){ .pe = xstrdup("*"), .min_slots = slots, .max_slots = slots };
    int64_t requested = (int64_t)(fields[TIME_REQUESTED] * MS_PER_SECOND);
    if (requested > 0) {
        traced_job_request_time(job, requested);
        job->run_time = MIN(job->run_time, requested);
    }
}

static int read_line(struct reader *reader, const char *line, struct drover_error *err)
{
    line += strspn(line, BLANKS);
    double fields[FIELD_COUNT];
    if (*line == ';')
        read_header(reader, line);
    if (*line == ';' || *line == '\n' || !*line)
        return 0;
    if (reader->workload->jobs.count == WORKLOAD_MAX_TASKS)
        return INVALID(err, "a trace may have at most %d jobs", WORKLOAD_MAX_TASKS);
    if (read_fields(line, fields, err) < 0)
        return -1;
    if (fields[RUN_TIME] > LONGEST_RUN_SECONDS)
        return INVALID(err, "field %d, the run time, may be at most %.0f seconds", RUN_TIME + 1,
                       LONGEST_RUN_SECONDS);
    add_job(reader, fields);
    return 0;
}

static int read_text(const char *path, struct buffer *text, struct drover_error *err)
{
    if (read_file(path, MAX_SIZE, text, err) < 0)
        return -1;
    if (words_normalise(text, path, err) < 0)
        return -1;
    if (strlen(buffer_text(text)) != text->size)
        return INVALID(err, "%s is not text; if it is compressed, unpack it first", path);
    return 0;
}

int workload_read_swf(struct workload *workload, const char *path, struct drover_error *err)
{
    struct reader reader = { workload, DEFAULT_START };
    struct buffer text = { 0 };
    int status = read_text(path, &text, err);
    size_t number = 1;
    for (const char *line = text.data; status == 0 && line; line = words_next_line(line), number++)
        if (read_line(&reader, line, err) < 0)
            status = FAIL_IN(err, "%s:%zu", path, number);
    buffer_clear(&text);
    return status;
}
