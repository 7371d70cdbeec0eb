/* What a user has set about their terminal, and wants to find again on the job's. */
#ifndef DROVER_WIRE_TERMINAL_MODES_H
#define DROVER_WIRE_TERMINAL_MODES_H

#include <termios.h>

#include "wire/host_messages.h"

/* Fills in empty modes. The caller clears them. */
void terminal_modes_read(struct terminal_modes *modes, const struct termios *settings);
/* Empty modes change nothing. */
void terminal_modes_apply(const struct terminal_modes *modes, struct termios *settings);

#endif
