/* Handing text and failures to the caller. */
#ifndef DROVER_DRMAA_DIAGNOSIS_H
#define DROVER_DRMAA_DIAGNOSIS_H

#include <drmaa.h>

#include "base/error.h"

/* The caller's buffer for a sentence. It may be NULL. */
struct diagnosis {
    char *text;
    size_t size;
};

/* In a function of drmaa.h. */
#define DIAGNOSIS ((struct diagnosis){ diagnosis, diagnosis_size })

/* Writes the sentence, and is worth `code`. */
#define REFUSE(out, code, ...) (diagnose(out, __VA_ARGS__), (code))
#define REFUSE_NULL(out) \
    REFUSE(out, DRMAA_ERRNO_INVALID_ARGUMENT, "an argument of %s is NULL", __func__)
void diagnose(struct diagnosis out, const char *format, ...) PRINTF_LIKE(2);
/* Passes on an error. Returns the code for its kind, or `otherwise` if DRMAA has none for that. */
int refuse_for(struct diagnosis out, const struct drover_error *err, int otherwise);

/* Copies as much as fits into a buffer, which may be NULL. */
void copy_out(char *buffer, size_t size, const char *text);

#endif
