/*
 * Keeps the output of methods that do not write to the job's files themselves: those of another
 * user, whom a full disk or a FIFO of the owner's must not affect, and those of interactive jobs.
 */
#ifndef DROVER_SHEPHERD_TRANSCRIPT_H
#define DROVER_SHEPHERD_TRANSCRIPT_H

#include "shepherd/relay.h"

/* Makes the run's transcript, unless it has one. */
int transcript_open(struct shepherd *shepherd, struct drover_error *err);
/* In a child: makes the transcript its standard output and error, which `user` may open again. */
int transcript_join(const struct transcript *transcript, const struct login *user,
                    struct drover_error *err);

/* These accept NULL. */
void transcript_watch(const struct transcript *transcript, struct poll_set *set);
void transcript_read(struct transcript *transcript);
void transcript_destroy(struct transcript *transcript);

/*
 * Passes what has gathered to the job's qrsh, or to its files. The files are written by a process
 * of the owner's, as the shepherd's `method`; returns whether that was started.
 */
bool transcript_deliver(struct shepherd *shepherd);

#endif
