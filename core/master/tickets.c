#include "master/tickets.h"

#include <inttypes.h>
#include <string.h>

#include "base/hex.h"
#include "master/nodes.h"
#include "master/parts.h"
#include "master/requests.h"
#include "net/tcp.h"
#include "net/tls.h"
#include "wire/codec.h"

/* If the master's host listens on all its addresses, the one that the caller has used will do. */
static char *address_for(const struct session *session, const struct door *door)
{
    struct address address;
    struct drover_error ignored;
    if (address_parse(door->address, &address, &ignored) < 0 || !address_is_wildcard(&address))
        return xstrdup(door->address);
    struct address used = tcp_own_address(link_fd(session->link));
    used.port = address.port;
    return address_format(&used);
}

int tickets_make_pass(const struct session *session, const char *host, const struct permit *permit,
                      struct pass *pass, struct drover_error *err)
{
    *pass = (struct pass){ 0 };
    if (strcasecmp(host, session_host(session)) == 0)
        return 0;
    const struct node *node = nodes_find(session->master, host);
    if (!node || !node->door.address)
        return FAIL_AS(err, DROVER_ERROR_AGAIN, "host %s %s", host,
                       node ? "takes no visitors; its execd's log says why" : "does not answer");
    struct bytes encoded = codec_encode_bytes(&permit_schema, permit);
    pass->host = xstrdup(host);
    pass->address = address_for(session, &node->door);
    pass->identity = hex_encode(&encoded);
    pass->key = tls_derive_key(&node->door.key, pass->identity);
    bytes_clear(&encoded);
    return 0;
}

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
    if (!part || tickets_make_pass(session, part->host, &(struct permit){ .run = ticket.run },
                                   &ticket.pass, err) < 0)
        return -1;
    session_reply(session, MESSAGE_TICKET, &ticket);
    record_clear(&ticket_schema, &ticket);
    return REQUEST_DONE;
}

const struct request_handler get_ticket_handler = { .serve = get_ticket };
