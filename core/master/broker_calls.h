/* The requests of `drover license`, which the broker answers when it can. */
#ifndef DROVER_MASTER_BROKER_CALLS_H
#define DROVER_MASTER_BROKER_CALLS_H

#include "master/session.h"

/* The services behind `answer` and `refuse` in drover/broker.h. */
void broker_calls_answer(int64_t id, const char *text);
void broker_calls_refuse(int64_t id, enum drover_error_code code, const char *message);

/* Tells the broker if the session, which is being closed, still waited for an answer. */
void broker_calls_leave(struct session *session);

#endif
