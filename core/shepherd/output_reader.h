/* A courier's part in `drover logs`. */
#ifndef DROVER_SHEPHERD_OUTPUT_READER_H
#define DROVER_SHEPHERD_OUTPUT_READER_H

#include "wire/channel.h"

/*
 * Waits for READ_OUTPUT, and sends the job's output files as DATA. If it is to follow them, it does
 * so until the client says DONE, and then sends the rest.
 */
int output_reader_serve(struct channel *client, const struct start *start,
                        struct drover_error *err);

#endif
