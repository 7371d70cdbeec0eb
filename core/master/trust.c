#include "master/trust.h"

#include <string.h>
#include <unistd.h>

#include "master/masters.h"
#include "master/parts.h"
#include "master/requests.h"

#define ROOT_NAME "root"

/* It allocates nothing, since each request from another host asks. */
static bool is_listed(const struct cluster *cluster, const char *list, const char *host)
{
    const char *names = config_get(config_single(&cluster->config, &roles_kind), list);
    if (value_is_none(names))
        return false;
    for (size_t length; *names; names += length + (names[length] != '\0')) {
        length = strcspn(names, " ,");
        if (strncasecmp(names, host, length) == 0 && !host[length])
            return true;
    }
    return false;
}

/* A host that may lead has the database, and so could give itself any role. */
int64_t trust_roles(const struct state *state, const char *host)
{
    const struct cluster *cluster = state->cluster;
    return (cluster_search_host(cluster, host) ? ROLE_EXEC : 0) |
           (masters_include(state, host) ? ROLE_SUBMIT | ROLE_ADMIN : 0) |
           (is_listed(cluster, "submit_hosts", host) ? ROLE_SUBMIT : 0) |
           (is_listed(cluster, "admin_hosts", host) ? ROLE_ADMIN : 0);
}

static bool is_root(const struct owner *user)
{
    return user->uid == 0 || text_equal(user->name, ROOT_NAME);
}

static bool runs_there(const struct session *session)
{
    size_t position = 0;
    for (struct run *run; (run = map_next(&session->master->state->runs, &position));)
        if (parts_find(run, session->host) && text_equal(job_owner(run->job), session->user.name))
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
