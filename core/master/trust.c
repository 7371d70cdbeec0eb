#include "master/trust.h"

#include <string.h>
#include <unistd.h>

#include "master/masters.h"
#include "master/parts.h"
#include "master/requests.h"

#define ROOT_NAME "root"

/* A host that may lead has the database, and so could give itself any role. */
int64_t trust_roles(const struct state *state, const char *host)
{
    const struct cluster *cluster = state->cluster;
    return (cluster_search_host(cluster, host) ? ROLE_EXEC : 0) |
           (masters_include(state, host) ? ROLE_SUBMIT | ROLE_ADMIN : 0) |
           (host_list_has(&cluster->submit_hosts, host) ? ROLE_SUBMIT : 0) |
           (host_list_has(&cluster->admin_hosts, host) ? ROLE_ADMIN : 0);
}

static bool is_root(const struct owner *user)
{
    return user->uid == 0 || text_equal(user->name, ROOT_NAME);
}

static bool runs_there(const struct session *session)
{
    const struct part *part = parts_first_on(session->master->state, session->host);
    for (; part; part = LIST_NEXT(part, on_host))
        if (text_equal(job_owner(part->run->job), session->user.name))
            return true;
    return false;
}

static int check_vouching(const struct session *session, const struct request_handler *handler,
                          struct drover_error *err)
{
    const char *host = session->host;
    int64_t roles = trust_roles(session->master->state, host);
    if (roles & ROLE_ADMIN)
        return 0;
    /* A submission is not marked as a change, since a repeated one is none. */
    if (is_root(&session->user) && (handler->changes || handler == &submit_handler))
        return DENIED(err,
                      "root's jobs and changes from host %s are refused, because it is not an "
                      "admin host; act as another user, or allow it with \"qconf -ah %s\" on %s",
                      host, host, session->master->daemon.host);
    if ((roles & ROLE_SUBMIT) || handler->is_public || runs_there(session))
        return 0;
    return DENIED(err,
                  "host %s is not a submit host, and %s has no job running on it; a manager can "
                  "allow it with \"qconf -as %s\"",
                  host, session->user.name, host);
}

int trust_check(const struct session *session, const struct request_handler *handler,
                struct drover_error *err)
{
    enum caller caller = session->user.name ? CALLER_USER : CALLER_EXECD;
    if (session->is_invited)
        caller = CALLER_INVITED;
    if (!session->host && handler->caller != CALLER_INVITED)
        return 0;
    if (caller != handler->caller)
        return DENIED(err, "this connection may not make that request");
    return caller == CALLER_USER ? check_vouching(session, handler, err) : 0;
}

bool trust_is_masters_user(const struct session *session)
{
    if (session->host)
        return session->user.name && text_equal(session->user.name, session->master->owner);
    return session->user.uid == geteuid();
}

void trust_weigh(struct session *session)
{
    const struct cluster *cluster = session->master->state->cluster;
    const struct owner *user = &session->user;
    if (!user->name)
        return;
    bool is_believed =
        !session->host || (trust_roles(session->master->state, session->host) & ROLE_ADMIN);
    session->is_doubted_root = !is_believed && is_root(user);
    session->is_manager = is_believed && (user->uid == 0 || trust_is_masters_user(session) ||
                                          texts_contain(&cluster->managers, user->name));
    session->is_operator =
        session->is_manager || (is_believed && texts_contain(&cluster->operators, user->name));
}
