#include "master/demands.h"

#include <string.h>
#include <sys/param.h>

#include "base/clock.h"
#include "base/random.h"
#include "master/broker.h"
#include "model/license.h"

enum {
    /* Enough for the broker to weigh a demand against others when many seats come free at once. */
    MOST_TICKETS = 16,
    ANSWER_MS = 1000,
    /* How long a grant first waits for a place. That doubles, so that no job is always too late. */
    FIRST_HOLD_MS = 30000,
    MOST_DOUBLINGS = 7,
};

enum ticket_state {
    TICKET_UNANSWERED,
    TICKET_DEFERRED,
    TICKET_GRANTED
};

struct open_ticket {
    int64_t id;
    struct demand *demand;
    enum ticket_state state;
    int64_t since;  /* in that state, on the monotonic clock */
    int64_t starts; /* of its demand, when it was opened */
    int64_t behind; /* as the broker was last told */
    char *granted;
};

struct demand {
    char *key;
    char *request;
    char *project;
    int64_t ready_tasks;
    int64_t starts;
    int lapses;                             /* grants in a row that found no place in time */
    ARRAY_OF(struct open_ticket *) tickets; /* oldest first */
    LIST_ENTRY(demand) in_acquiring;        /* while it has any */
};

static struct demand *intern_demand(struct state *state, const struct need *need)
{
    const char *project = text_or(need->project, "");
    char *key = xformat("%s %s", need->licenses, project);
    struct demand *demand = map_get_text(&state->demands, key);
    if (demand) {
        free(key);
        return demand;
    }
    demand = xalloc(sizeof *demand);
    *demand = (struct demand){ .key = key,
                               .request = xstrdup(need->licenses),
                               .project = xstrdup(project) };
    map_put_text(&state->demands, key, demand);
    return demand;
}

static void free_if_idle(struct state *state, struct demand *demand)
{
    if (demand->ready_tasks || demand->tickets.count)
        return;
    map_remove(&state->demands, demand->key, strlen(demand->key));
    ARRAY_CLEAR(&demand->tickets);
    free(demand->key);
    free(demand->request);
    free(demand->project);
    free(demand);
}

void demands_count_job(struct state *state, struct job *job, bool is_ready)
{
    const struct need *need = &job->sched.bucket->shape->need;
    struct demand *old = job_extras(job)->demand;
    if (!old && !need->licenses)
        return;
    struct job_extras *extras = job_make_extras(job);
    if (old)
        old->ready_tasks -= extras->demanding_tasks;
    extras->demand = is_ready && need->licenses ? intern_demand(state, need) : NULL;
    extras->demanding_tasks = extras->demand ? job_count_startable(job) : 0;
    if (extras->demand)
        extras->demand->ready_tasks += extras->demanding_tasks;
    if (old)
        free_if_idle(state, old);
}

static void add_ticket(struct state *state, struct demand *demand, const struct broker *broker)
{
    struct open_ticket *ticket = xalloc(sizeof *ticket);
    *ticket = (struct open_ticket){
        .id = random_id(), .demand = demand, .since = clock_monotonic(), .starts = demand->starts
    };
    if (demand->tickets.count == 0)
        LIST_INSERT_HEAD(&state->acquiring, demand, in_acquiring);
    *ARRAY_PUSH(&demand->tickets) = ticket;
    map_put_id(&state->tickets, &ticket->id, ticket);
    broker->ops->acquire(broker->self, ticket->id, demand->request, demand->project);
}

static void remove_ticket(struct state *state, struct demand *demand, size_t index)
{
    struct open_ticket *ticket = demand->tickets.items[index];
    ARRAY_REMOVE(&demand->tickets, &demand->tickets.items[index]);
    if (demand->tickets.count == 0) {
        LIST_REMOVE(demand, in_acquiring);
        /* Its jobs are parked, and only a pass can find out whether to ask again. */
        backlog_wake(state->backlog, WAIT_FOR_GRANT);
    }
    map_remove_id(&state->tickets, ticket->id);
    free(ticket->granted);
    free(ticket);
}

/* Withdraws the newest tickets, until so many are left. */
static void trim(struct state *state, struct demand *demand, size_t count)
{
    while (demand->tickets.count > count) {
        broker_release(demand->tickets.items[demand->tickets.count - 1]->id);
        remove_ticket(state, demand, demand->tickets.count - 1);
    }
}

static size_t count_wanted(const struct state *state, const struct demand *demand)
{
    int64_t most = MIN(MAX(state->cluster->free_slots, 1), MOST_TICKETS);
    return (size_t)MIN(demand->ready_tasks, most);
}

static void top_up(struct state *state, struct demand *demand)
{
    while (demand->tickets.count < count_wanted(state, demand) && broker_use())
        add_ticket(state, demand, broker_use());
}

/* The index of the first ticket in a state, or their count. */
static size_t find_ticket(const struct demand *demand, enum ticket_state wanted)
{
    size_t index = 0;
    while (index < demand->tickets.count && demand->tickets.items[index]->state != wanted)
        index++;
    return index;
}

static bool has_ticket(const struct demand *demand, enum ticket_state wanted)
{
    return find_ticket(demand, wanted) < demand->tickets.count;
}

static void spend_grant(struct state *state, struct demand *demand, struct allocation *allocation)
{
    size_t index = find_ticket(demand, TICKET_GRANTED);
    const struct open_ticket *ticket = demand->tickets.items[index];
    const struct resources *resources = &state->cluster->resources;
    struct license_terms terms = { 0 };
    struct drover_error ignored; /* a licence that has gone since counts against no quota */
    license_parse(resources, ticket->granted, &terms, &ignored);
    license_write_down(resources, &terms, &allocation->requests);
    ARRAY_CLEAR(&terms);
    allocation->ticket = ticket->id;
    allocation->licenses = xstrdup(ticket->granted);
    demand->starts++;
    demand->lapses = 0;
    remove_ticket(state, demand, index);
}

struct clearance demands_clear_job(void *context, struct drover_job *scheduled,
                                   struct allocation *allocation)
{
    struct state *state = context;
    struct demand *demand = job_extras(CONTAINER_OF(scheduled, struct job, sched))->demand;
    if (!has_ticket(demand, TICKET_GRANTED)) {
        top_up(state, demand);
        broker_work();
    }
    if (has_ticket(demand, TICKET_GRANTED)) {
        spend_grant(state, demand, allocation);
        return (struct clearance){ .is_given = true };
    }
    bool is_imminent = !has_ticket(demand, TICKET_DEFERRED);
    return (struct clearance){ .imminent = is_imminent ? demand->tickets.count : 0 };
}

static void set_state(struct state *state, struct open_ticket *ticket, enum ticket_state new_state)
{
    ticket->state = new_state;
    ticket->since = clock_monotonic();
    state->has_answers = true;
}

void demands_take_answer(struct state *state, int64_t id, const char *granted)
{
    struct open_ticket *ticket = map_get_id(&state->tickets, id);
    enum ticket_state new_state = granted ? TICKET_GRANTED : TICKET_DEFERRED;
    if (!ticket || ticket->state >= new_state)
        return;
    ticket->granted = xstrdup(granted);
    set_state(state, ticket, new_state);
}

/* Returns the milliseconds until the next ticket has been unanswered for too long. */
static int64_t stop_awaiting(struct state *state, const struct demand *demand, int64_t now)
{
    int64_t due = INT64_MAX;
    ARRAY_EACH(ticket, &demand->tickets) {
        int64_t left = (*ticket)->since + ANSWER_MS - now;
        if ((*ticket)->state == TICKET_UNANSWERED && left <= 0)
            set_state(state, *ticket, TICKET_DEFERRED);
        else if ((*ticket)->state == TICKET_UNANSWERED)
            due = MIN(due, left);
    }
    return due;
}

int64_t demands_work(struct state *state)
{
    int64_t due = broker_work();
    const struct demand *demand;
    LIST_FOREACH(demand, &state->acquiring, in_acquiring) {
        int64_t left = stop_awaiting(state, demand, clock_monotonic());
        due = MIN(due, left);
    }
    if (state->has_answers)
        backlog_wake(state->backlog, WAIT_FOR_GRANT);
    state->has_answers = false;
    return due;
}

/*
 * No job has a place for the demand's grants, so all its tickets go back. One stays for a while if
 * nothing has started since it was opened: the job that asked may have lost its place only by
 * waiting for it. Returns how long that is.
 */
static int64_t give_back(struct state *state, struct demand *demand)
{
    struct open_ticket **tickets = demand->tickets.items;
    size_t index = find_ticket(demand, TICKET_GRANTED);
    struct open_ticket *kept = tickets[index];
    tickets[index] = tickets[0];
    tickets[0] = kept;
    int64_t left = kept->since + ((int64_t)FIRST_HOLD_MS << demand->lapses) - clock_monotonic();
    if (left <= 0)
        demand->lapses = MIN(demand->lapses + 1, MOST_DOUBLINGS);
    bool stays = left > 0 && demand->ready_tasks > 0 && kept->starts == demand->starts;
    trim(state, demand, stays ? 1 : 0);
    return stays ? left : INT64_MAX;
}

/* The rest of the demand stands behind its newest ticket. */
static void tell_backlog(const struct demand *demand)
{
    for (size_t i = 0; i < demand->tickets.count; i++) {
        struct open_ticket *ticket = demand->tickets.items[i];
        bool is_newest = i + 1 == demand->tickets.count;
        int64_t behind = is_newest ? demand->ready_tasks - (int64_t)demand->tickets.count : 0;
        const struct broker *broker = behind != ticket->behind ? broker_use() : NULL;
        if (broker && broker->ops->count_behind)
            broker->ops->count_behind(broker->self, ticket->id, behind);
        ticket->behind = behind;
    }
}

static int64_t review(struct state *state, struct demand *demand)
{
    if (has_ticket(demand, TICKET_GRANTED))
        return give_back(state, demand);
    trim(state, demand, count_wanted(state, demand));
    top_up(state, demand);
    tell_backlog(demand);
    return INT64_MAX;
}

int64_t demands_review(struct state *state)
{
    int64_t due = INT64_MAX;
    /* A grant that came during the pass has not had its chance yet. */
    for (struct demand *demand = state->has_answers ? NULL : LIST_FIRST(&state->acquiring), *next;
         demand; demand = next) {
        next = LIST_NEXT(demand, in_acquiring);
        int64_t left = review(state, demand);
        due = MIN(due, left);
        free_if_idle(state, demand);
    }
    bool is_put_off = state->has_answers;
    int64_t rest = demands_work(state);
    return is_put_off ? 0 : MIN(due, rest);
}

bool demands_await_answer(const struct state *state)
{
    const struct demand *demand;
    LIST_FOREACH(demand, &state->acquiring, in_acquiring)
        if (has_ticket(demand, TICKET_UNANSWERED))
            return true;
    return state->has_answers;
}

bool demands_explain(const struct job *job, struct texts *reasons)
{
    const struct demand *demand = job_extras(job)->demand;
    if (!demand || has_ticket(demand, TICKET_GRANTED))
        return false;
    char reason[DROVER_ERROR_MAX] = "";
    const struct broker *broker = demand->tickets.count ? broker_use() : NULL;
    if (broker)
        broker->ops->explain(broker->self, demand->tickets.items[0]->id, reason, sizeof reason);
    else if (!broker_fault())
        return false;
    texts_adopt(reasons, xformat("Job is acquiring %s: %s", demand->request,
                                 text_or(broker_fault(), reason)));
    return true;
}

void demands_clear(struct state *state)
{
    for (struct demand *demand = LIST_FIRST(&state->acquiring), *next; demand; demand = next) {
        next = LIST_NEXT(demand, in_acquiring);
        trim(state, demand, 0);
        free_if_idle(state, demand);
    }
    map_clear(&state->demands);
    map_clear(&state->tickets);
}
