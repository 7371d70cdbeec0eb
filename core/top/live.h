/* The live view. A thread asks the master, so that the keys work even when that hangs. */
#ifndef DROVER_TOP_LIVE_H
#define DROVER_TOP_LIVE_H

#include "top/survey.h"

/* Surveys every `interval` milliseconds until the user quits. The result is the exit status. */
int live_run(struct survey *survey, int interval);

#endif
