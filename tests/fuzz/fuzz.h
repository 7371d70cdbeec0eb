/* What the fuzz targets share. A target gives one input to a parser, and uses what comes out. */
#ifndef DROVER_TESTS_FUZZ_H
#define DROVER_TESTS_FUZZ_H

#include "model/config.h"

/* Under this name read_file gives the input. It finds no other file. */
#define INPUT_NAME "input"
#define SAMPLE_HOST "node1"
#define SAMPLE_NOW INT64_C(1900000000000)

/* Ends the run as a finding unless the condition holds. */
#define EXPECT(condition) ((condition) ? (void)0 : fail_expectation(#condition, __FILE__, __LINE__))

struct catalog;
struct submission;

/* A NUL follows the input, so it is a string too. Its seeds are in seeds/NAME. */
struct fuzz_target {
    const char *name;
    void (*run)(const struct buffer *input);
};

/* Each list ends with a target that has no name. */
extern const struct fuzz_target wire_targets[], job_targets[], config_targets[], report_targets[],
    sensor_targets[], lsf_targets[];

/* For errors that nobody reads. */
extern struct drover_error ignored;

_Noreturn void fail_expectation(const char *condition, const char *file, int line);
/* Returns its argument, and counts it: a target that accepts no input tests little. */
bool is_accepted(bool accepted);
/* A path at which the present input can be opened. */
const char *input_path(void);
/* Gives the input's first line, which the caller frees, and points `rest` at the others. */
char *first_line(const struct buffer *input, const char **rest) NEVER_NULL;
/* A new cluster's configuration, which is never freed. */
const struct config *sample_config(void);

/* The same as options see it. */
struct catalog *sample_catalog(void);
/* Checks and prints a job, as verifiers and the master would. */
void judge_job(struct submission *submission);

#endif
