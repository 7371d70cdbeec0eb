/* Reads what `lmutil lmstat -a` prints. No I/O. */
#ifndef DROVER_FLEXLM_LMSTAT_H
#define DROVER_FLEXLM_LMSTAT_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* All strings but features' names point into the text that was read. */

struct lmstat_checkout {
    const char *who;    /* the user, the host and any display: all three may hold spaces */
    const char *handle; /* "lic1/27000 101" */
    const char *start;  /* "Mon 3/2 9:05" */
    int64_t seats;
    bool lingers; /* the server keeps it for a while after the program has ended */
};

/* A feature, over all its pools and servers. */
struct lmstat_feature {
    const char *name;
    /* The first about it that is an error or unreadable; then nothing counts. */
    const char *bad_line;
    bool is_uncounted; /* only if it has no counted seats beside those */
    int64_t issued;
    int64_t in_use; /* with reservations, even idle ones */
    struct lmstat_checkout *checkouts;
    size_t checkout_count;
    const char **servers; /* the headings under which it was listed */
    size_t server_count;
};

struct lmstat {
    struct lmstat_feature *features;
    size_t feature_count;
    const char *complaint; /* the last line about a server's trouble, or NULL */
    const char *last_line; /* that is not blank, or NULL */
};

/* Cuts `text` up, and fills in a zeroed `report`. Returns -1 only if memory runs out. */
int lmstat_read(char *text, struct lmstat *report);
/* By its name in any letter case; or NULL. */
struct lmstat_feature *lmstat_find(const struct lmstat *report, const char *name);
void lmstat_clear(struct lmstat *report);

#endif
