/* Giving up root, and the master's share of the processors. */
#ifndef DROVER_WEB_PRIVILEGES_H
#define DROVER_WEB_PRIVILEGES_H

#include "base/error.h"

/*
 * Root becomes `user` for good, or nobody if that is NULL; others stay who they are. Call it
 * before there are threads.
 */
int privileges_drop(const char *user, struct drover_error *err);

#endif
