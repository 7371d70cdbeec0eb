/* Opening a damaged plugin can end or hang a process, so a child tries it first. */
#ifndef DROVER_LOADER_REHEARSAL_H
#define DROVER_LOADER_REHEARSAL_H

#include "base/buffer.h"
#include "base/error.h"
#include "base/text.h"

/* What the child does with the file. It may append to `report`. */
typedef void rehearsal_act(const char *path, struct buffer *report);

/*
 * Runs `act` in a child, and appends what it reports. Fails with DROVER_ERROR_INVALID if the child
 * crashed, exited or hung first, and with another code if there could be no child.
 */
int rehearse(const char *path, rehearsal_act *act, struct buffer *report, struct drover_error *err);

/* Fails only if the child did not survive, and skips a file that has passed and not changed. */
int rehearse_once(const char *path, rehearsal_act *act, struct drover_error *err);
/* Tries several files in one child. If it survives, all have passed; otherwise none has. */
void rehearse_together(const struct texts *paths, rehearsal_act *act);

#endif
