#include "signals.h"

#include <signal.h>
#include <stdlib.h>
#include <unistd.h>

#include "container.h"
#include "group.h"

/* A process may fork while it is being stopped, so stopping goes round until all are still. */
enum {
    MAX_STOP_ROUNDS = 10,
    STOP_ROUND_MICROSECONDS = 1000
};

struct round {
    int number;
    bool skips_members;  /* the freezer sees to them */
    struct pids members; /* sorted */
    bool *is_descendant; /* for each member */
    bool found_running;
};

static int compare_pids(const void *a, const void *b)
{
    return *(const pid_t *)a - *(const pid_t *)b;
}

static void signal_descendant(const struct drover_process *process, void *context)
{
    struct round *round = context;
    const struct pids *members = &round->members;
    const pid_t *member = members->count ? bsearch(&process->pid, members->items, members->count,
                                                   sizeof *member, compare_pids)
                                         : NULL;
    if (member)
        round->is_descendant[member - members->items] = true;
    if ((member && round->skips_members) || (round->number == SIGSTOP && process->stopped))
        return;
    if (kill(process->pid, round->number) == 0)
        round->found_running = true;
}

/* No process gets the signal twice. Returns whether any descendant got it. */
static bool go_round(const struct container *container, int number, bool skips_members)
{
    struct round round = { .number = number, .skips_members = skips_members };
    struct pids *members = &round.members;
    group_list(container->of[FREEZER], members);
    round.is_descendant = calloc(members->count + 1, sizeof *round.is_descendant);
    if (!round.is_descendant)
        members->count = 0;
    if (members->count)
        qsort(members->items, members->count, sizeof *members->items, compare_pids);
    container->services->each_process(signal_descendant, &round);
    for (size_t i = 0; i < members->count && !skips_members && !container->spares_strangers; i++)
        if (!round.is_descendant[i])
            kill(members->items[i], number);
    free(round.is_descendant);
    free(members->items);
    return round.found_running;
}

void signals_send(void *self, int number)
{
    struct container *container = self;
    if (number == SIGKILL && !container->spares_strangers) {
        group_kill(container->of[FREEZER]);
        container->was_killed = true;
    }
    go_round(container, number, false);
    if (number == SIGKILL && container->is_frozen) {
        group_freeze(container->of[FREEZER], false);
        container->is_frozen = false;
    }
}

void signals_suspend(void *self)
{
    struct container *container = self;
    container->is_frozen = container->freezes;
    if (container->is_frozen)
        group_freeze(container->of[FREEZER], true);
    for (int i = 0; i < MAX_STOP_ROUNDS && go_round(container, SIGSTOP, container->is_frozen); i++)
        usleep(STOP_ROUND_MICROSECONDS);
}

void signals_resume(void *self)
{
    struct container *container = self;
    go_round(container, SIGCONT, container->is_frozen);
    if (container->is_frozen)
        group_freeze(container->of[FREEZER], false);
    container->is_frozen = false;
}
