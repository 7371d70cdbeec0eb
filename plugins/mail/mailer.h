/* Running the site's mailer. */
#ifndef DROVER_MAIL_MAILER_H
#define DROVER_MAIL_MAILER_H

#include "letter.h"

/* Runs `MAILER -s SUBJECT ADDRESS...`, for 30 seconds at most, and logs any failure. */
void mailer_send(const struct drover_services *core, const struct letter *letter);

#endif
