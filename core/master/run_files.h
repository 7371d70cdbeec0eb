/*
 * A run's files stay where they were when it began, whatever qalter does to its job. It costs
 * nothing until that happens.
 */
#ifndef DROVER_MASTER_RUN_FILES_H
#define DROVER_MASTER_RUN_FILES_H

#include "master/state.h"

/* Call it before `altered` takes the place of the job's spec `old`. */
void run_files_keep(struct state *state, struct job *job, const struct job_spec *old,
                    const struct job_spec *altered);
/* As job_read_record, but with the name and the paths that the run began with. */
void run_files_read_job(const struct run *run, struct job_record *job);

#endif
