#include "shepherd/settling.h"

#include <signal.h>

#include "base/clock.h"
#include "shepherd/processes.h"

enum {
    FIRST_INTERVAL_MS = 1,
    LAST_INTERVAL_MS = 4096 /* a child that takes longer to its exec is stopped where it is */
};

void settling_begin(struct shepherd *shepherd)
{
    if (shepherd->start.containment.freezes && shepherd->site->abilities & DROVER_CAN_FREEZE)
        return;
    shepherd->suspension.settle_ms = FIRST_INTERVAL_MS;
    shepherd->due.settle = clock_monotonic() + FIRST_INTERVAL_MS;
}

/* Every other process has SIGSTOP pending, so a released child's parent starts nothing more. */
void settling_check(struct shepherd *shepherd, int64_t now)
{
    struct suspension *suspension = &shepherd->suspension;
    if (!deadline_has_come(&shepherd->due.settle, now) || !suspension->frozen)
        return;
    struct stragglers stragglers = processes_find_stragglers();
    bool is_last = suspension->settle_ms >= LAST_INTERVAL_MS;
    if (stragglers.any)
        shepherd->site->executor->suspend(shepherd->container);
    if (stragglers.any && !is_last) {
        ARRAY_EACH(child, &stragglers.vforked)
            kill((pid_t)*child, SIGCONT);
        suspension->settle_ms *= 2;
        shepherd->due.settle = clock_monotonic() + suspension->settle_ms;
    }
    ARRAY_CLEAR(&stragglers.vforked);
}
