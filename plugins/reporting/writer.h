/* The thread that writes the reporting file. Nothing here blocks, but writer_finish. */
#ifndef DROVER_REPORTING_WRITER_H
#define DROVER_REPORTING_WRITER_H

#include <stdbool.h>

#include <drover/plugin.h>

#include "file.h"

struct writer;

/*
 * Starts one for the cluster in `directory`. It goes on from its bookmark, or else from the event
 * `newest`. NULL if memory runs out.
 */
struct writer *writer_start(const struct drover_services *core, const char *directory,
                            int64_t newest);
/* The event that it goes on from; NO_POSITION until it has read its bookmark. */
int64_t writer_origin(struct writer *writer);
/*
 * Takes over the text of the events up to `position`, which may be NULL, or NO_POSITION when
 * reporting is turned off. Returns false, and takes nothing, while other text is waiting.
 */
bool writer_offer(struct writer *writer, char *text, int64_t position, struct rotation rotation);
/* Tells it to end once it has written what it has. */
void writer_stop(struct writer *writer);
/* Waits for that, and frees it. */
void writer_finish(struct writer *writer);

#endif
