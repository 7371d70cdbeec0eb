#include "wire/terminal_modes.h"

/* The order on the wire, since the places in c_cc differ between processors. It only grows. */
static const int key_places[] = { VINTR, VQUIT, VERASE, VKILL,    VEOF,   VSTART,
                                  VSTOP, VSUSP, VLNEXT, VREPRINT, VWERASE };

void terminal_modes_read(struct terminal_modes *modes, const struct termios *settings)
{
    for (size_t i = 0; i < LENGTH_OF(key_places); i++)
        *ARRAY_PUSH(&modes->keys) = settings->c_cc[key_places[i]];
    modes->is_utf8 = settings->c_iflag & IUTF8;
    modes->passes_stop_key = !(settings->c_iflag & IXON);
}

void terminal_modes_apply(const struct terminal_modes *modes, struct termios *settings)
{
    for (size_t i = 0; i < LENGTH_OF(key_places) && i < modes->keys.count; i++)
        settings->c_cc[key_places[i]] = (cc_t)modes->keys.items[i];
    if (modes->is_utf8)
        settings->c_iflag |= IUTF8;
    if (modes->passes_stop_key)
        settings->c_iflag &= ~(tcflag_t)IXON;
}
