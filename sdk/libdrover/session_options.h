/* Which of qsub's options go with -I, and which need it. */
#ifndef DROVER_LIBDROVER_SESSION_OPTIONS_H
#define DROVER_LIBDROVER_SESSION_OPTIONS_H

#include "libdrover/mentions.h"

/* Whether -I is among them. */
bool session_options_ask_for_session(const struct mentions *words);
/* Refuses the first option that does not suit a job of this kind. */
int session_options_check(const struct mentions *mentions, bool is_interactive,
                          struct drover_error *err);
/* -I overrides what directives and defaults say about a batch job's files and reruns. */
void session_options_override(struct job_options *options);

#endif
