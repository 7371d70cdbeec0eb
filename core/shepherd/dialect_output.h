/* What LSF and PBS do to a job's output files around its run. Each acts with the owner's rights. */
#ifndef DROVER_SHEPHERD_DIALECT_OUTPUT_H
#define DROVER_SHEPHERD_DIALECT_OUTPUT_H

#include "shepherd/shepherd.h"

/* Empties the files that the job is to overwrite. Once is enough, as every stage appends. */
void dialect_empty_output(const struct shepherd *shepherd);
/* Appends LSF's report on a job that has ended, if it wants one. */
void dialect_write_report(const struct shepherd *shepherd);

#endif
