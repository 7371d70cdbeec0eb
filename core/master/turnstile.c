#include "master/turnstile.h"

#include <string.h>

#include "master/session.h"

enum {
    MAX_UNDER_WAY = 16
};

/* It exists while any of its user's requests is under way. */
struct turnstile {
    char *user;
    size_t under_way;
    TAILQ_HEAD(, session) line;
};

static struct turnstile *turnstile_of(const struct session *session)
{
    struct map *turnstiles = &session->master->turnstiles;
    struct turnstile *turnstile = map_get_text(turnstiles, session->user.name);
    if (turnstile)
        return turnstile;
    turnstile = xalloc(sizeof *turnstile);
    turnstile->user = xstrdup(session->user.name);
    TAILQ_INIT(&turnstile->line);
    map_put_text(turnstiles, turnstile->user, turnstile);
    return turnstile;
}

bool turnstile_pass(struct session *session)
{
    if (session->request.type != MESSAGE_SUBMIT && session->request.type != MESSAGE_ALTER)
        return true;
    if (session->turnstile)
        return !session->is_in_line;
    struct turnstile *turnstile = turnstile_of(session);
    session->turnstile = turnstile;
    session->is_in_line = turnstile->under_way == MAX_UNDER_WAY;
    if (session->is_in_line)
        TAILQ_INSERT_TAIL(&turnstile->line, session, in_line);
    else
        turnstile->under_way++;
    return !session->is_in_line;
}

static void step_out_of_line(struct turnstile *turnstile, struct session *session)
{
    TAILQ_REMOVE(&turnstile->line, session, in_line);
    session->is_in_line = false;
}

void turnstile_leave(struct session *session)
{
    struct turnstile *turnstile = session->turnstile;
    if (!turnstile)
        return;
    session->turnstile = NULL;
    struct session *next = TAILQ_FIRST(&turnstile->line);
    if (session->is_in_line) {
        step_out_of_line(turnstile, session);
    } else if (next) {
        step_out_of_line(turnstile, next);
        session_wake(next);
    } else if (--turnstile->under_way == 0) {
        map_remove(&session->master->turnstiles, turnstile->user, strlen(turnstile->user));
        free(turnstile->user);
        free(turnstile);
    }
}
