/* Telling people that an alert is raised, or has cleared. */
#ifndef DROVER_ALERTS_NOTICE_H
#define DROVER_ALERTS_NOTICE_H

#include <drover/observer.h>

/* Logs it, and has its command and mailer run off the master's loop. `state` is one word. */
void notice_give(const struct drover_observer_services *services, const struct drover_alert *alert,
                 const char *state);

#endif
