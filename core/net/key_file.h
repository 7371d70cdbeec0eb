/* The file that holds a host's key. */
#ifndef DROVER_NET_KEY_FILE_H
#define DROVER_NET_KEY_FILE_H

#include "base/buffer.h"
#include "base/error.h"

/* Refuses one that other users can get at. The caller clears the key. */
int key_file_load(const char *root, struct bytes *key, struct drover_error *err);
int key_file_save(const char *root, const struct bytes *key, struct drover_error *err);

#endif
