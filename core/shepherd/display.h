/* The X display that a step sees: a port on the loopback address, whose connections go to qrsh. */
#ifndef DROVER_SHEPHERD_DISPLAY_H
#define DROVER_SHEPHERD_DISPLAY_H

#include "wire/tunnels.h"

struct display;

/* Listens as the first display that is free; or gives NULL. */
struct display *display_create(struct drover_error *err);
/* This and the next three accept NULL, and then do nothing. Messages for qrsh go to `out`. */
void display_destroy(struct display *display);
/* While qrsh has no room for more, new connections wait. */
void display_watch(const struct display *display, bool has_room, struct poll_set *set);
void display_hear(struct display *display, const struct message *message, struct buffer *out);
void display_pump(struct display *display, bool has_room, struct buffer *out);

/* Writes an authority file in `directory`, and sets DISPLAY and XAUTHORITY. Call it as the user. */
int display_announce(const struct display *display, const struct x11_offer *offer,
                     const char *directory, struct texts *environment, struct drover_error *err);

#endif
