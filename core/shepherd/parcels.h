/*
 * Files and directories on a channel. A tree goes as a PARCEL for each entry, with DATA after each
 * file. Every name is one component, so a sender cannot lead the receiver out of the tree.
 * All of this blocks, and is for processes that have become the job's owner.
 */
#ifndef DROVER_SHEPHERD_PARCELS_H
#define DROVER_SHEPHERD_PARCELS_H

#include "wire/channel.h"

/* A broken channel gives DROVER_ERROR_UNREACHABLE, and a refusal from the peer its own error. */

/* Sends what is at `path`, following a link there but none below. It may be absent. */
int parcels_send(struct channel *channel, const char *path, struct drover_error *err);
/*
 * Puts a tree at `path`. Each file appears whole, and directories are merged. If the sender had
 * none, the error is DROVER_ERROR_NOT_FOUND and the channel is good for the next.
 */
int parcels_receive(struct channel *channel, const char *path, struct drover_error *err);
/* Copies one plain file to a descriptor. Nothing is copied if the sender had none. */
int parcels_receive_file(struct channel *channel, int fd, struct drover_error *err);
/* Waits for the peer's DONE. */
int parcels_await_done(struct channel *channel, struct drover_error *err);

#endif
