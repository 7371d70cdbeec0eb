/*
 * qrsh's end of X11 forwarding. The job gets a cookie that is made up for the session, and the
 * user's own takes its place here, so that it never reaches the job's host.
 */
#ifndef DROVER_CLI_QRSH_X11_H
#define DROVER_CLI_QRSH_X11_H

#include "wire/channel.h"

struct x11;

/* NULL if `display` cannot be reached. */
struct x11 *x11_create(const char *display, struct drover_error *err);

/* The rest accept NULL, and then do nothing. Messages for the shepherd go to `out`. */
void x11_destroy(struct x11 *x11);
/* What the shepherd needs to know. It borrows. */
struct x11_offer x11_offer(const struct x11 *x11);
/* Takes the messages about tunnels, and ignores the others. */
void x11_hear(struct x11 *x11, const struct message *message, struct buffer *out);
void x11_watch(const struct x11 *x11, struct poll_set *set);
/* Moves what it can without waiting. */
void x11_pump(struct x11 *x11, struct buffer *out);

#endif
