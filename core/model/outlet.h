/* Where a job's files are: its output, and what it stages. */
#ifndef DROVER_MODEL_OUTLET_H
#define DROVER_MODEL_OUTLET_H

#include "model/job.h"

enum {
    STAGING_MAX_PATHS = 200,     /* in each direction */
    STAGING_MAX_SIZE = 16 * 1024 /* of those together */
};

struct outlet {
    bool is_session; /* so it has no files */
    bool is_staged;  /* all paths are then on the host that the job came from */
    char *origin;    /* that host; NULL for the master's */
    char *directory; /* NULL for the owner's home */
    char *stdout_path;
    char *stderr_path;
    bool merge_stderr;
    char *name;             /* that the files have, if the job was renamed while it ran; or NULL */
    struct dialect dialect; /* as much as paths depend on */
};

extern const struct schema outlet_schema;

/* It borrows from the job. */
struct outlet outlet_of(const struct job_record *job);

/* Whether the job works in $TMPDIR, with files copied in and out. */
bool job_stages_files(const struct job_spec *spec);
/* The name that a staged path has in $TMPDIR. The caller frees it. */
char *staging_name(const char *path) NEVER_NULL;
/* Checks -stagein and -stageout. */
int staging_check(const struct job_spec *spec, struct drover_error *err);

#endif
