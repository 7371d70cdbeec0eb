#include "sched/screen.h"

#include "sched/refusals.h"
#include "sched/room.h"
#include "sched/suitability.h"

/* Explanations want every reason, and other rules hold for reservations and for an idle cluster. */
static bool takes_shortcuts(const struct match *match)
{
    return !match->is_exhaustive && !match->obstacles && !match->when_idle &&
           !match->is_reservation && !match->need->reservation;
}

struct screen screen_create(struct attempt *attempt)
{
    const struct match *match = attempt->match;
    bool is_eventual = match->stretch.from >= END_OF_TIME;
    struct screen screen = { .attempt = attempt,
                             .least = attempt_least_portion(attempt),
                             .is_for_their_time =
                                 is_eventual || match->stretch.from <= match->stretch.now };
    /* What a selection says of the host that the job came from is no matter of the instance's. */
    if (!takes_shortcuts(match) || match->need->local)
        return screen;
    screen.refusals = is_eventual ? &match->need->notes->eventual : &match->need->notes->present;
    if (screen.refusals->pe != attempt->pe)
        refusals_clear(screen.refusals);
    screen.refusals->pe = attempt->pe;
    return screen;
}

bool screen_is_shut(const struct screen *screen)
{
    if (!takes_shortcuts(screen->attempt->match))
        return false;
    int refusal = room_check_shared(screen->attempt, &screen->least);
    screen->attempt->wait |= refusal;
    return refusal;
}

uint64_t screen_open_in(const struct screen *screen, size_t block)
{
    const struct changes *changes = &screen->attempt->match->cluster->changes;
    uint64_t open = changes_whole_block(changes, block);
    if (screen->refusals)
        open &= ~refusals_recall(screen->refusals, changes, block, !screen->is_for_their_time,
                                 &screen->attempt->wait);
    return open;
}

int screen_check_master_queue(const struct match *match, const struct instance *instance)
{
    if (queue_names_include(&match->need->master_queues, instance))
        return 0;
    return match_refuse(match, WAIT_FOR_SETUP, instance, NULL,
                        "the job's script may run only in its -masterq");
}

static int check_suits(const struct attempt *attempt, const struct instance *instance)
{
    int refusal = suitability_check(attempt->match, instance, attempt->pe);
    if (!refusal && attempt_rule(attempt) == RULE_ONE_HOST)
        refusal = screen_check_master_queue(attempt->match, instance);
    return refusal;
}

static int check_fits(const struct screen *screen, const struct instance *instance)
{
    const struct attempt *attempt = screen->attempt;
    const struct match *match = attempt->match;
    int refusal = attempt->quotas ? quota_check_requests(match, attempt->quotas, instance) : 0;
    if (!refusal && match->cluster->reservations.count) {
        struct stretch stretch = attempt_stretch(attempt, instance);
        refusal = reserved_check_place(match, attempt->reservation, instance, &stretch);
    }
    return refusal ? refusal : room_check(attempt, instance, &screen->least);
}

/*
 * Most hosts of a busy farm are full, and that is the quickest thing to ask. It is asked first only
 * for a need that waits for room anyway, or one that could never run would wake whenever a job
 * ends.
 */
static int check_if_full(const struct screen *screen, const struct instance *instance)
{
    const struct match *match = screen->attempt->match;
    if (!screen->refusals || !match->need->notes->has_lacked_room)
        return 0;
    return room_check_slots(screen->attempt, instance, &screen->least);
}

/* A refusal is kept only if it holds whatever the job's owner, its length and the bookings are. */
bool screen_passes(const struct screen *screen, size_t index)
{
    struct attempt *attempt = screen->attempt;
    const struct cluster *cluster = attempt->match->cluster;
    const struct instance *instance = &cluster->instances.items[index];
    bool takes_note = screen->refusals && screen->is_for_their_time;
    attempt->match->need->notes->screenings++;
    int refusal = check_if_full(screen, instance);
    if (!refusal)
        refusal = check_suits(attempt, instance);
    bool may_be_too_long = instance->rules->calendar && (refusal & WAIT_FOR_PLAN);
    int lasting = may_be_too_long ? 0 : refusal;
    if (!refusal) {
        refusal = check_fits(screen, instance);
        lasting = refusal && takes_note ? room_check_own(attempt, instance, &screen->least) : 0;
    }
    if (lasting && takes_note) {
        refusals_note(screen->refusals, &cluster->changes, index, lasting);
        attempt->match->need->notes->has_lacked_room |= (lasting & WAIT_FOR_SLOTS) != 0;
    }
    attempt->wait |= lasting ? lasting : refusal;
    return !refusal;
}
