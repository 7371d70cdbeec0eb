/* Carries a step's streams to and from its qrsh, through pipes or a pseudo-terminal. */
#ifndef DROVER_SHEPHERD_RELAY_H
#define DROVER_SHEPHERD_RELAY_H

#include "shepherd/shepherd.h"

/* The relay owns the client's socket. */
struct relay *relay_create(int client) NEVER_NULL;
void relay_destroy(struct relay *relay);

/*
 * Makes the step's three streams, and its X display if the client offers one. The caller closes the
 * step's ends, even after a failure.
 */
int relay_open_streams(struct relay *relay, const struct attachment *attachment,
                       const struct login *owner, int step_ends[3], struct drover_error *err);
/* The step's X display, or NULL. */
const struct display *relay_display(const struct relay *relay);
/* Each answers the client's ATTACH. Refusing also destroys the relay. */
void relay_accept(struct relay *relay);
void relay_refuse(struct relay *relay, const struct drover_error *err);
/* Sends output that is not the step's own. A client `on_terminal` needs carriage returns. */
void relay_tell(struct relay *relay, int stream, const struct buffer *text, bool on_terminal);

/* Adds what the relay waits for. */
void relay_watch(const struct relay *relay, struct poll_set *set);
/*
 * Moves what it can without waiting. Once the step is `over` and its output is through, sends its
 * result. Returns false when that is done, or the client is gone.
 */
bool relay_pump(struct relay *relay, const struct step *step, bool over);

#endif
