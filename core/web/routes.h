/* Which function answers which path. */
#ifndef DROVER_WEB_ROUTES_H
#define DROVER_WEB_ROUTES_H

#include "web/desk.h"
#include "web/watch.h"

/* Reports have a desk of their own, so that a slow one holds up no job's page. */
enum desk_name {
    DESK_JOBS,
    DESK_REPORTS,
    DESK_COUNT
};

struct sources {
    struct watch watch;
    struct desk *desks[DESK_COUNT];
};

/* Fills an empty answer to /metrics or a path of the API. Safe from any thread. */
void routes_answer(struct sources *sources, struct question *question, struct web_answer *answer);

#endif
