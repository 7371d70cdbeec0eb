/* Tickets, with which qrsh attaches to a run. */
#include <inttypes.h>
#include <string.h>

#include "master/parts.h"
#include "master/passes.h"
#include "master/requests.h"

/* MPI libraries drop the domain from the names in the host file. */
static const struct part *find_by_short_name(const struct run *run, const char *name)
{
    const struct part *found = parts_find(run, name);
    size_t length = strlen(name);
    ARRAY_EACH(part, &run->parts)
        if (!found && strncasecmp(part->host, name, length) == 0 && part->host[length] == '.')
            found = part;
    return found;
}

static const struct part *find_part_for_step(const struct cluster *cluster, const struct run *run,
                                             const char *host, struct drover_error *err)
{
    const struct pe *pe = cluster_find_pe(cluster, run->record.allocation.pe);
    if (!pe || !pe->allows_steps) {
        error_set(err, DROVER_ERROR_DENIED,
                  "job %" PRId64 " is not in a parallel environment with control_slaves; "
                  "submit it with -pe",
                  run->record.job);
        return NULL;
    }
    const struct part *part = find_by_short_name(run, host);
    if (!part)
        error_set(err, DROVER_ERROR_DENIED,
                  "job %" PRId64 " has no slot on host \"%s\"; see $PE_HOSTFILE", run->record.job,
                  host);
    return part;
}

/* Root on one of the job's own hosts can reach into it anyway. */
static bool may_enter(const struct session *session, const struct run *run)
{
    return text_equal(session->user.name, job_owner(run->job)) &&
           (!session->is_doubted_root || parts_find(run, session->host));
}

static int get_ticket(struct session *session, void *request, struct drover_error *err)
{
    const struct ticket_query *query = request;
    const struct state *state = session->master->state;
    const struct job *job = state_find_job(state, query->job);
    const struct run *run = job ? job_find_run(job, query->task ? query->task : 1) : NULL;
    if (!run)
        return NOT_FOUND(err, "job %" PRId64 " is not running", query->job);
    if (!may_enter(session, run))
        return DENIED(err, "job %" PRId64 " does not belong to %s", query->job, session->user.name);
    const struct part *part =
        query->host ? find_part_for_step(state->cluster, run, query->host, err) : run->parts.items;
    struct ticket ticket = { .run = run->record.id, .secret = run->record.ticket };
    if (!part)
        return -1;
    struct permit permit = { .run = ticket.run,
                             .host = (char *)part->host,
                             .owner.name = session->user.name };
    bool is_here = strcasecmp(part->host, session_host(session)) == 0;
    if (!is_here && passes_issue(session, &permit, &ticket.pass, err) < 0)
        return -1;
    session_reply(session, MESSAGE_TICKET, &ticket);
    record_clear(&ticket_schema, &ticket);
    return REQUEST_DONE;
}

const struct request_handler get_ticket_handler = { .serve = get_ticket };
