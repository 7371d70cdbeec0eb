/* What the end of each stage means for the run: its outcome, its `failed` code and its reason. */
#ifndef DROVER_SHEPHERD_VERDICT_H
#define DROVER_SHEPHERD_VERDICT_H

#include "shepherd/shepherd.h"

/* Judges the present stage's method, which has ended or could not start. */
void verdict_on_method(struct shepherd *shepherd, const struct procedure *procedure);
/* Judges the job, once its processes are gone or it is clear that it will have none. */
void verdict_on_job(struct shepherd *shepherd);
/* "exited with status 3", to follow a method's name. The caller frees it. */
char *verdict_describe(const struct step_result *result) NEVER_NULL;

#endif
