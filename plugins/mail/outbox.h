/*
 * Letters that wait for the mailer, within limits. What is over a user's rate, or finds the queue
 * full, is gathered into a digest of subjects, which goes out when that user's minute is over.
 * This has no lock and no clock: times are seconds on any clock that is never set.
 */
#ifndef DROVER_MAIL_OUTBOX_H
#define DROVER_MAIL_OUTBOX_H

#include <stdbool.h>

#include "letter.h"

enum {
    OUTBOX_MAX_WAITING = 10000,
    OUTBOX_PERIOD_SECONDS = 60,
    OUTBOX_MAX_DIGESTS = 10, /* of one user at a time: one for each list of recipients */
    OUTBOX_MAX_SUBJECTS = 100,
};

struct outbox {
    const struct drover_services *core;
    STAILQ_HEAD(, letter) queue;
    size_t waiting;
    LIST_HEAD(, ration) rations;
};

void outbox_init(struct outbox *outbox, const struct drover_services *core);
/* Takes over a letter about a job of `owner`. A `rate` of 0 is no limit. */
void outbox_add(struct outbox *outbox, struct letter *letter, const char *owner, int64_t rate,
                int64_t now);
/* The next letter, for the caller to destroy; or NULL. With INT64_MAX, every digest is due. */
struct letter *outbox_take(struct outbox *outbox, int64_t now);
/* Whether nothing can come out until more is added. */
bool outbox_is_idle(const struct outbox *outbox);

#endif
