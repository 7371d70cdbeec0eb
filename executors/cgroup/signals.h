/*
 * Reaches a run's processes. They are those in its group, whoever put them there, and the
 * shepherd's other descendants: the site's methods, and whatever root has moved out.
 */
#ifndef DROVER_CGROUP_SIGNALS_H
#define DROVER_CGROUP_SIGNALS_H

/* These are the executor's operations `signal`, `suspend` and `resume`. */
void signals_send(void *self, int number);
void signals_suspend(void *self);
void signals_resume(void *self);

#endif
