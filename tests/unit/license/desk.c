#include "license/desk.h"

#include <inttypes.h>
#include <string.h>

#include "base/units.h"

void desk_open(struct desk *desk)
{
    book_init(&desk->book);
    desk->now = 1000000;
}

struct feature *desk_count(struct desk *desk, const char *name, int64_t total)
{
    struct feature *feature = book_feature(&desk->book, name);
    feature->source = SOURCE_COUNT;
    feature->total = total;
    return feature;
}

struct feature *desk_watch(struct desk *desk, const char *name)
{
    struct feature *feature = book_feature(&desk->book, name);
    feature->source = SOURCE_SERVER;
    feature->stale_after = STALE_AFTER;
    return feature;
}

void desk_settle(struct desk *desk)
{
    book_tally(&desk->book, desk->now);
    while (!allot_seats(&desk->book, desk->now))
        continue;
    book_tally(&desk->book, desk->now);
    desk->now++;
}

struct ticket *desk_ask(struct desk *desk, const char *holder, const char *request)
{
    const char *slash = strchr(holder, '/');
    struct label cluster = label_format("%.*s", (int)strcspn(holder, "/"), holder);
    struct label id = label_format("%" PRId64, desk->book.last_serial);
    struct ticket *ticket =
        book_ask(&desk->book, &(struct ticket_name){ ORIGIN_PEER, cluster.text, id.text },
                 slash ? slash + 1 : "", request, desk->now);
    REQUIRE(ticket, "%s was refused", request);
    desk_settle(desk);
    return ticket;
}

void desk_release(struct desk *desk, struct ticket *ticket)
{
    book_release(&desk->book, ticket, desk->now);
    desk_settle(desk);
}

void reading_add(struct reading *reading, const char *who, int64_t handle, int64_t seats)
{
    *APPEND(&reading->checkouts) = (struct checkout){ .stamp = formatted("%" PRId64, handle),
                                                      .who = plain_copy(who),
                                                      .seats = seats };
    reading->in_use += seats;
}
