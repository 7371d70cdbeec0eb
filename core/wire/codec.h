/*
 * Records as msgpack: a map from field numbers to values, with empty fields left out. Unknown
 * fields are skipped, which is what lets old and new programs, and old stores, work together.
 */
#ifndef DROVER_WIRE_CODEC_H
#define DROVER_WIRE_CODEC_H

#include "base/error.h"
#include "base/record.h"

/* Appends the encoding of a record. */
void codec_encode(const struct schema *schema, const void *record, struct buffer *out);
/* The encoding alone. The caller frees the result. */
struct bytes codec_encode_bytes(const struct schema *schema, const void *record);
/*
 * Fills `*record`, whose old contents are ignored, from untrusted bytes. The caller clears it.
 * After a failure it is empty.
 */
int codec_decode(const struct schema *schema, const void *data, size_t size, void *record,
                 struct drover_error *err);
/* The same with no limit on the number of values: whatever was written has to be read again. */
int codec_decode_stored(const struct schema *schema, const void *data, size_t size, void *record,
                        struct drover_error *err);
/* Adds the fields of an encoding that has been decoded before to a record that has none of them. */
void codec_decode_more(const struct schema *schema, const void *data, size_t size, void *record);

#endif
