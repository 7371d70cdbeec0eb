#include "master/turnstile.h"

#include <string.h>

#include "master/session.h"

enum {
    MAX_UNDER_WAY = 16
};

/* It exists while any of its user's requests is under way. */
struct turnstile {
    char *key; /* the sort of request, and the user */
    size_t under_way;
    TAILQ_HEAD(, session) line;
};

static bool is_submission(enum message_type type)
{
    return type == MESSAGE_SUBMIT || type == MESSAGE_ALTER;
}

static bool reads_store(enum message_type type)
{
    return type == MESSAGE_READ_HISTORY || type == MESSAGE_READ_EVENTS ||
           type == MESSAGE_READ_REVISIONS || type == MESSAGE_DESCRIBE_JOBS;
}

static struct turnstile *turnstile_of(const struct session *session)
{
    struct map *turnstiles = &session->master->turnstiles;
    char *key = xformat("%s %s", is_submission(session->request.type) ? "submit" : "read",
                        text_or(session->user.name, ""));
    struct turnstile *turnstile = map_get_text(turnstiles, key);
    if (turnstile) {
        free(key);
        return turnstile;
    }
    turnstile = xalloc(sizeof *turnstile);
    turnstile->key = key;
    TAILQ_INIT(&turnstile->line);
    map_put_text(turnstiles, key, turnstile);
    return turnstile;
}

static void line_up(struct session *session)
{
    struct turnstile *turnstile = turnstile_of(session);
    session->turnstile = turnstile;
    if (turnstile->under_way == MAX_UNDER_WAY) {
        session->stage = TURNSTILE_WAITING;
        TAILQ_INSERT_TAIL(&turnstile->line, session, in_line);
    } else {
        session->stage = TURNSTILE_CALLED;
        turnstile->under_way++;
    }
}

bool turnstile_pass(struct session *session)
{
    enum message_type type = session->request.type;
    if (!is_submission(type) && !reads_store(type))
        return true;
    if (reads_store(type) && session->stage == TURNSTILE_INSIDE)
        turnstile_leave(session);
    if (!session->turnstile)
        line_up(session);
    if (session->stage == TURNSTILE_WAITING)
        return false;
    session->stage = TURNSTILE_INSIDE;
    return true;
}

void turnstile_leave(struct session *session)
{
    struct turnstile *turnstile = session->turnstile;
    if (!turnstile)
        return;
    session->turnstile = NULL;
    struct session *next = TAILQ_FIRST(&turnstile->line);
    if (session->stage == TURNSTILE_WAITING) {
        TAILQ_REMOVE(&turnstile->line, session, in_line);
    } else if (next) {
        TAILQ_REMOVE(&turnstile->line, next, in_line);
        next->stage = TURNSTILE_CALLED;
        session_wake(next);
    } else if (--turnstile->under_way == 0) {
        map_remove(&session->master->turnstiles, turnstile->key, strlen(turnstile->key));
        free(turnstile->key);
        free(turnstile);
    }
}
