/* What the history keeps of a job that was written for LSF or PBS. */
#ifndef DROVER_CLI_OUTLINE_H
#define DROVER_CLI_OUTLINE_H

#include "model/accounting.h"
#include "model/job.h"

/* Fills an empty spec, which the caller clears. It stays empty for any other job. */
void outline_read(const struct accounting *record, struct job_spec *spec);

#endif
