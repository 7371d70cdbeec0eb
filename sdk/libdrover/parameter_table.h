/* Which part of a job each of the parameters in parameters.h is, for showing and for changing it.
 */
#ifndef DROVER_LIBDROVER_PARAMETER_TABLE_H
#define DROVER_LIBDROVER_PARAMETER_TABLE_H

#include "libdrover/parameters.h"

#define ARGUMENT_COUNT "CMDARGS"
#define ARGUMENT_PREFIX "CMDARG"

enum {
    VERIFICATION_LETTER_COUNT = VERIFY_ONLY_NOW + 1
};

enum parameter_type {
    AS_TEXT,
    AS_NAME,
    AS_COMMAND,
    AS_FLAG,
    AS_OPPOSITE, /* of the flag that is stored */
    AS_ANSWER,
    AS_NUMBER,
    AS_DATE,
    AS_HOLD,
    AS_OCCASIONS,
    AS_VERIFICATION,
    AS_NAMES,
    AS_PAIRS,
    AS_FORMULAS,
};

struct parameter {
    const char *name;
    enum parameter_type type;
    size_t offset; /* in the submission */
    bool is_fixed; /* the client has acted on it already */
    bool stays;    /* -clearp may not name it */
    bool is_added;
};

extern const struct parameter parameter_table[];
extern const size_t parameter_count;
/* The values of "w", by what they stand for. Some are NULL. */
extern const char *const verification_letters[VERIFICATION_LETTER_COUNT];

/* NULL if there is none of that name. */
const struct parameter *parameter_find(const char *name);
/* Appends each item of a list of either type, as it is shown. */
void parameter_show_items(enum parameter_type type, const void *list, struct texts *shown);

#endif
