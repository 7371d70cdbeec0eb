/* The way from a fresh child of the shepherd to a step's command. */
#ifndef DROVER_SHEPHERD_LAUNCH_H
#define DROVER_SHEPHERD_LAUNCH_H

#include "shepherd/shepherd.h"

struct launch {
    const struct shepherd *shepherd;
    const struct attachment *attachment; /* NULL for a batch job, whose streams are files */
    int streams[3];                      /* with an attachment */
    const struct display *display;       /* likewise, if X11 is forwarded */
    const struct procedure *procedure;   /* in place of a step */
    const char *user;                    /* the procedure's USER@, or NULL */
    int hook;                            /* a hook's end of its channel */
    int report;
};

/* What the child writes to `report` if it cannot run the command. */
struct launch_failure {
    enum failure code;
    struct drover_error error;
};

/* Takes a struct launch. Becomes the job's owner, and runs the command. */
_Noreturn void launch_enter(void *argument);
/* The same for a procedure, as the user that it names if it names one. */
_Noreturn void launch_procedure(void *argument);

/* The first step of any child: a session of its own, and signals as a program expects them. */
void launch_detach(void);
/* Tells the shepherd why the child cannot run its command, and exits. */
_Noreturn void launch_give_up(const struct launch *launch, enum failure code,
                              const struct drover_error *err);

#endif
