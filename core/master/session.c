#include "master/session.h"

#include <limits.h>
#include <string.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/record_weight.h"
#include "master/broker_calls.h"
#include "master/fronts.h"
#include "master/logs.h"
#include "master/nodes.h"
#include "master/peers.h"
#include "master/requests.h"
#include "master/trust.h"
#include "wire/socket.h"

#define BACKLOG_LIMIT (256 * KIB)

/* Output on its way through the journal. */
struct output {
    struct errand errand;
    struct session *session;
    struct buffer frames;
};

static void mark_busy(struct session *session)
{
    if (session->link && !session->is_busy) {
        TAILQ_INSERT_TAIL(&session->master->busy_sessions, session, in_busy);
        session->is_busy = true;
    }
}

static void mark_idle(struct session *session)
{
    if (session->is_busy)
        TAILQ_REMOVE(&session->master->busy_sessions, session, in_busy);
    session->is_busy = false;
}

static void clear_request(struct session *session)
{
    const struct request_handler *handler = request_handler(session->request.type);
    if (session->work && handler->clear_work)
        handler->clear_work(session->work);
    free(session->work);
    session->work = NULL;
    message_clear(&session->request);
    session->request_weight = 0;
    turnstile_leave(session);
}

static void charge_memory(struct session *session)
{
    link_charge(session->link, session->request_weight + session->draft.capacity + session->held);
}

static void turn_away(struct session *session, const struct drover_error *err)
{
    link_send_error(session->link, err);
    session_close(session);
}

/* A user has one allowance for all hosts, and those with no name have one between them. */
static void count_against_user(struct session *session)
{
    struct drover_error err;
    if (ration_open(link_ration(session->link), text_or(session->user.name, "(unknown)"), 1, &err) <
        0)
        turn_away(session, &err);
}

void session_hold(struct session *session)
{
    session->references++;
}

void session_release(struct session *session)
{
    if (--session->references > 0)
        return;
    clear_request(session);
    buffer_clear(&session->draft);
    record_clear(&owner_schema, &session->user);
    free(session->host);
    free(session->front);
    free(session);
}

void session_close(struct session *session)
{
    if (!session->link)
        return;
    link_close(session->link);
    session->link = NULL;
    mark_idle(session);
    LIST_REMOVE(session, in_master);
    if (session->node)
        node_leave(session->node);
    if (session->peer)
        peers_leave(session);
    broker_calls_leave(session);
    if (session->request.type == MESSAGE_READ_EVENTS && session->work)
        follower_leave(session->work);
    session_release(session);
}

static bool is_plain_name(const char *name)
{
    return name && *name && strlen(name) <= LOGIN_NAME_MAX && !text_has_control(name) &&
           !strpbrk(name, " :");
}

/* Another host's execd says once, before any request, whose connection it passes on. */
static void take_word(struct session *session, const struct owner *user)
{
    if (session->host && !session->is_invited && !session->user.name && is_plain_name(user->name) &&
        user->group && !text_has_control(user->group)) {
        record_copy(&owner_schema, &session->user, user);
        count_against_user(session);
    } else {
        session_close(session);
    }
}

/* A front's execd says, before all else, that the rest of the connection is one of its nodes'. */
static void take_word_of_front(struct session *session, const char *node)
{
    const struct master *master = session->master;
    bool is_execd = session->host ? !session->is_invited && !session->user.name && !session->front
                                  : session->user.uid == geteuid();
    if (!is_execd || !master->state || !fronts_covers(master, session_host(session), node)) {
        session_close(session);
        return;
    }
    session->front = xstrdup(session_host(session));
    record_clear(&owner_schema, &session->user);
    free(session->host);
    session->host = text_in_lower_case(node);
}

static void on_message(void *owner, struct message *message)
{
    struct session *session = owner;
    if (session->node) {
        node_receive(session->node, message);
        return;
    }
    if (session->peer) {
        peers_receive(session, message);
        return;
    }
    if (message->type == MESSAGE_VOUCH) {
        take_word(session, message->body);
        return;
    }
    if (message->type == MESSAGE_FRONT) {
        take_word_of_front(session, ((const struct host_order *)message->body)->host);
        return;
    }
    if (!request_handler(message->type)) {
        struct drover_error err;
        error_set(&err, DROVER_ERROR_INVALID, "this master does not know request %d; upgrade it",
                  message->type);
        message_encode_error(&session->draft, &err);
    } else {
        session->request = *message;
        message->body = NULL;
        if (link_ration(session->link)->allowance)
            session->request_weight =
                record_weight(message_schema(message->type), session->request.body);
        charge_memory(session);
    }
    link_pause(session->link);
    mark_busy(session);
}

static void on_lost(void *owner)
{
    session_close(owner);
}

/* Called whenever output has got further. A client is heard again once it has had its answer. */
static void carry_on(void *owner)
{
    struct session *session = owner;
    bool answered = session->held == 0 && session->draft.size == 0 && !session_is_behind(session);
    charge_memory(session);
    if (session->request.body)
        mark_busy(session);
    else if (answered || session->node)
        link_resume(session->link);
}

static void on_identified(void *context, const struct user *user)
{
    struct session *session = context;
    session->user.name = xstrdup(user->login.name);
    session->user.group = xstrdup(user->group);
    if (session->link && link_ration(session->link)->allowance)
        count_against_user(session);
    /* NOLINTBEGIN(clang-analyzer-unix.Malloc): the look-up holds it, even if it is closed */
    if (session->link)
        link_resume(session->link);
    session_release(session);
    /* NOLINTEND(clang-analyzer-unix.Malloc) */
}

static struct session *open_session(struct master *master, struct channel channel)
{
    static const struct link_handlers handlers = { on_message, on_lost, carry_on };
    struct session *session = xalloc(sizeof *session);
    session->master = master;
    session->link = link_adopt(&master->daemon.loop, channel, &handlers, session);
    session->references = 1; /* the master's */
    LIST_INSERT_HEAD(&master->sessions, session, in_master);
    return session;
}

void session_accept(void *owner, int fd)
{
    struct master *master = owner;
    struct ucred peer;
    struct channel channel = channel_open(fd);
    struct ration ration = { 0 };
    struct drover_error err;
    if (socket_peer(fd, &peer) < 0) {
        channel_close(&channel);
        return;
    }
    if (ration_open_for_peer(&ration, fd, 1, &err) < 0) {
        channel_turn_away(&channel, &err);
        return;
    }
    struct session *session = open_session(master, channel);
    *link_ration(session->link) = ration;
    session->user = (struct owner){ .uid = peer.uid, .gid = peer.gid };
    session_hold(session);
    link_pause(session->link);
    users_find(master->users, NULL, peer.uid, peer.gid, on_identified, session);
}

void session_admit(struct master *master, struct channel channel, const char *host, bool is_invited)
{
    struct session *session = open_session(master, channel);
    session->host = text_in_lower_case(host);
    session->is_invited = is_invited;
}

struct session *session_open_peer(struct master *master, struct channel channel, struct peer *peer)
{
    struct session *session = open_session(master, channel);
    session->peer = peer;
    return session;
}

const char *session_host(const struct session *session)
{
    return text_or(session->host, session->master->daemon.host);
}

void session_reply(struct session *session, enum message_type type, const void *body)
{
    message_encode(&session->draft, type, body);
    mark_busy(session);
}

void session_wake(struct session *session)
{
    session->waiting = false;
    mark_busy(session);
}

bool session_is_behind(const struct session *session)
{
    return session->draft.size + session->held + link_unsent(session->link) >= BACKLOG_LIMIT;
}

bool session_controls(const struct session *session, const struct job *job)
{
    return session->is_operator || session_owns(session, job);
}

bool session_owns(const struct session *session, const struct job *job)
{
    return session->is_manager ||
           (!session->is_doubted_root && text_equal(session->user.name, job_owner(job)));
}

int64_t session_holds(const struct session *session)
{
    return TASK_HOLD_USER | (session->is_operator ? TASK_HOLD_OPERATOR : 0) |
           (session->is_manager ? TASK_HOLD_SYSTEM : 0);
}

static bool can_work(const struct session *session)
{
    return session->request.body && !session->waiting && !session_is_behind(session);
}

static void serve_slice(struct session *session)
{
    const struct request_handler *handler = request_handler(session->request.type);
    bool is_new = !session->work;
    if (is_new)
        session->work = xalloc(handler->work_size);
    if (is_new || !handler->changes)
        journal_hurry(session->master->journal);
    struct drover_error err;
    int progress = request_check(session, handler, &err);
    if (progress == 0 && is_new)
        progress = trust_check(session, handler, &err);
    if (progress == 0) {
        trust_weigh(session);
        progress = turnstile_pass(session) ? handler->serve(session, session->request.body, &err)
                                           : REQUEST_WAITING;
    }
    session->waiting = progress == REQUEST_WAITING;
    session->wants_more = progress == REQUEST_MORE;
    if (progress > REQUEST_DONE)
        return;
    if (progress < 0)
        message_encode_error(&session->draft, &err);
    else if (!session->node)
        message_encode(&session->draft, MESSAGE_DONE, NULL);
    clear_request(session);
}

/* However many requests a user has, they share one stretch of each round. */
static void offer_slice(struct session *session)
{
    const struct ration *ration = link_ration(session->link);
    if (!can_work(session) || !ration_has_time(ration, LABOUR_SERVING, session->master->round))
        return;
    struct bout bout = bout_begin(ration, LABOUR_SERVING);
    serve_slice(session);
    bout_end(&bout);
}

static bool is_lengthy(const struct session *session)
{
    return can_work(session) &&
           (session->wants_more || request_handler(session->request.type)->is_lengthy);
}

/* Many changes go in small commits, since everyone else's answer waits for two of those. */
static bool awaits_commit(const struct session *session)
{
    return can_work(session) && session->wants_more &&
           request_handler(session->request.type)->changes &&
           journal_is_ample(session->master->journal);
}

/* Those that were served go to the back, so that a long request starves nobody. */
static void move_to_front(struct session *session)
{
    struct master *master = session->master;
    for (struct session *first;
         session->is_busy && (first = TAILQ_FIRST(&master->busy_sessions)) != session;) {
        mark_idle(first);
        mark_busy(first);
    }
}

void sessions_work(struct master *master)
{
    int64_t time_left = SLICE_MICROSECONDS;
    struct session *passed_over = NULL;
    struct session *session;
    TAILQ_FOREACH(session, &master->busy_sessions, in_busy) {
        bool is_slow = is_lengthy(session);
        if (journal_is_full(master->journal) || (is_slow && time_left <= 0) ||
            awaits_commit(session)) {
            if (!passed_over) {
                passed_over = session;
                session_hold(session);
            }
            continue;
        }
        int64_t start = clock_microseconds();
        offer_slice(session);
        time_left -= is_slow ? clock_microseconds() - start : 0;
    }
    if (!journal_is_full(master->journal))
        master->round++;
    if (passed_over) {
        move_to_front(passed_over);
        session_release(passed_over);
    }
}

static void deliver(struct errand *errand, bool durable)
{
    struct output *output = CONTAINER_OF(errand, struct output, errand);
    struct session *session = output->session;
    session->held -= output->frames.size;
    if (durable && session->link) {
        link_send_frames(session->link, &output->frames);
        carry_on(session);
    }
    buffer_clear(&output->frames);
    free(output);
    session_release(session);
}

/* A master that stands by only refuses, which need not wait for a commit that hangs. */
static void send_refusal(struct session *session)
{
    struct buffer frames = session->draft;
    session->draft = (struct buffer){ 0 };
    if (session->link) {
        link_send_frames(session->link, &frames);
        carry_on(session);
    }
    buffer_clear(&frames);
}

void session_post_output(struct session *session)
{
    if (session->draft.size == 0)
        return;
    if (session->master->election && !session->master->epoch) {
        send_refusal(session);
        return;
    }
    struct output *output = xalloc(sizeof *output);
    *output =
        (struct output){ .errand.done = deliver, .session = session, .frames = session->draft };
    session->draft = (struct buffer){ 0 };
    session->held += output->frames.size;
    session_hold(session);
    journal_post(session->master->journal, &output->errand);
}

static void check_memory(struct session *session)
{
    struct drover_error err;
    charge_memory(session);
    if (ration_check_memory(link_ration(session->link), &err) < 0)
        turn_away(session, &err);
}

void sessions_post_output(struct master *master)
{
    for (struct session *session = TAILQ_FIRST(&master->busy_sessions), *next; session;
         session = next) {
        next = TAILQ_NEXT(session, in_busy);
        session_post_output(session);
        if (!can_work(session))
            mark_idle(session);
        if (!session->waiting && session->link && session_is_behind(session))
            turnstile_leave(session);
        check_memory(session); /* last, since it may end the session */
    }
}

bool sessions_have_work(const struct master *master)
{
    if (journal_is_full(master->journal))
        return false;
    const struct session *session;
    TAILQ_FOREACH(session, &master->busy_sessions, in_busy)
        if (!awaits_commit(session))
            return true;
    return false;
}

void sessions_close_all(struct master *master)
{
    for (struct session *session = LIST_FIRST(&master->sessions), *next; session; session = next) {
        next = LIST_NEXT(session, in_master);
        session_close(session);
    }
}
