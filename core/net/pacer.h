/*
 * A line of dear steps, of which each turn of the loop takes only a millisecond's worth. Thousands
 * of hosts that call at once would otherwise keep the loop from everyone else for seconds.
 */
#ifndef DROVER_NET_PACER_H
#define DROVER_NET_PACER_H

#include <stdbool.h>
#include <sys/queue.h>
#include <uv.h>

#include "base/memory.h"

/* Its owner embeds it, zeroed but for `take`. */
struct paced_step {
    void (*take)(struct paced_step *step);
    struct pacer *pacer; /* while it is in line */
    TAILQ_ENTRY(paced_step) in_line;
};

struct pacer *pacer_create(uv_loop_t *loop) NEVER_NULL;
/* No step is in line. */
void pacer_destroy(struct pacer *pacer);

void pacer_add(struct pacer *pacer, struct paced_step *step, bool goes_first);
/* Does nothing to a step that is not in line. */
void pacer_remove(struct paced_step *step);

#endif
