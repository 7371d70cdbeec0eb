/* The Standard Workload Format: a job on each line, as 18 numbers, with -1 for the unknown. */
#include <stdio.h>
#include <string.h>
#include <sys/param.h>

#include "base/clock.h"
#include "base/saved_text.h"
#include "simulator/workload.h"

#define MAX_SIZE GIB
#define MAX_LINE MIB
#define BLANKS " \t"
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
    const char *path;
    FILE *file;
    int64_t size; /* so far */
    struct buffer line;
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
        int length = (int)strcspn(line, BLANKS);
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
    if (*line == ';' || !*line)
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

/* Takes a line with any end, or as much as shows that it is too long. False after the last. */
static bool fetch_line(struct reader *reader)
{
    struct buffer *line = &reader->line;
    buffer_clear(line);
    int c = getc_unlocked(reader->file);
    for (; c != EOF && c != '\n' && c != '\r' && line->size <= MAX_LINE;
         c = getc_unlocked(reader->file))
        buffer_add_char(line, (char)c);
    int next = c == '\r' ? getc_unlocked(reader->file) : '\n';
    if (next != '\n')
        ungetc(next, reader->file);
    reader->size += (int64_t)line->size + 1;
    return c != EOF || line->size > 0;
}

static int check_line(struct reader *reader, size_t number, struct drover_error *err)
{
    struct buffer *line = &reader->line;
    if (number == 1 && saved_text_normalise(line, reader->path, err) < 0)
        return -1;
    if (strlen(buffer_text(line)) != line->size)
        return INVALID(err, "%s is not text; if it is compressed, unpack it first", reader->path);
    if (line->size > MAX_LINE)
        return INVALID(err, "%s:%zu: the line is longer than the limit of %s", reader->path, number,
                       format_memory(MAX_LINE, 0).text);
    if (reader->size > MAX_SIZE)
        return INVALID(err, "%s is larger than the limit of %s", reader->path,
                       format_memory(MAX_SIZE, 0).text);
    return 0;
}

static int read_lines(struct reader *reader, struct drover_error *err)
{
    for (size_t number = 1; fetch_line(reader); number++) {
        if (check_line(reader, number, err) < 0)
            return -1;
        saved_text_make_plain(&reader->line);
        if (read_line(reader, buffer_text(&reader->line), err) < 0)
            return FAIL_IN(err, "%s:%zu", reader->path, number);
    }
    return ferror(reader->file) ? FAIL(err, "cannot read %s: %m", reader->path) : 0;
}

int workload_read_swf(struct workload *workload, const char *path, struct drover_error *err)
{
    struct reader reader = {
        .workload = workload, .start = DEFAULT_START, .path = path, .file = fopen(path, "re")
    };
    if (!reader.file)
        return FAIL(err, "cannot read %s: %m", path);
    int status = read_lines(&reader, err);
    buffer_clear(&reader.line);
    fclose(reader.file);
    return status;
}
