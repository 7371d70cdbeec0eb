/* The rules against a simulated server, with late checkouts and readings that are out of date. */
#include <inttypes.h>

#include "base/units.h"
#include "license/desk.h"
#include "support/chance.h"

enum {
    WORLDS = 60,
    JOBS = 120,
    FEATURES = 2,
    MOST_STEPS = 100000,
    LONGEST_DELAY = 20,
    OUTSIDERS = 2
};

static const char *const names[FEATURES] = { "a", "b" };
static const char *const holders[] = { "local", "local/p", "lab", "lab/q" };
static const char *const users[] = { "ann", "bob" };

/* The first OUTSIDERS have no ticket, and hold a seat from before the first reading. */
struct job {
    struct ticket *ticket;
    const char *user;
    int64_t seats[FEATURES]; /* that it has checked out */
    int64_t checks_out;
    int64_t ends;
    bool is_over;
};

struct server {
    struct feature *feature;
    int64_t issued;
    struct reading reading; /* on its way, if it has begun */
    int64_t looks;
};

struct world {
    struct desk desk;
    struct server servers[FEATURES];
    struct job jobs[JOBS];
    size_t submitted;
    size_t over;
};

static struct label any_term(size_t feature, bool may_lapse)
{
    return label_format("%s=%d%s", names[feature], one_in(5) ? 3 : 1,
                        may_lapse && one_in(3) ? ":duration=0.03" : "");
}

static struct label any_request(bool may_lapse)
{
    size_t first = any_below(FEATURES);
    if (!one_in(3))
        return any_term(first, may_lapse);
    struct label one = any_term(first, may_lapse);
    struct label other = any_term(1 - first, may_lapse);
    return label_format("%s%s%s", one.text, one_in(2) ? "||" : "&&", other.text);
}

static void read_server(struct world *world, size_t index)
{
    struct server *server = &world->servers[index];
    struct reading *reading = &server->reading;
    int64_t now = world->desk.now;
    if (!reading->began && one_in(10)) {
        *reading = (struct reading){ .began = now, .issued = server->issued };
        server->looks = now + any_between(0, 15);
    }
    if (reading->began && !reading->ended && now >= server->looks) {
        for (int64_t i = 0; i < JOBS; i++)
            if (world->jobs[i].seats[index])
                reading_add(reading, label_format("%s node1", world->jobs[i].user).text, i,
                            world->jobs[i].seats[index]);
        reading->ended = now + any_between(0, 15);
    }
    if (reading->ended && now >= reading->ended) {
        reading->ended = now;
        reconcile(&world->desk.book, server->feature, reading);
        book_lay_ghosts(&world->desk.book, now);
        *reading = (struct reading){ 0 };
    }
}

static void check_out(struct world *world, struct job *job)
{
    job->checks_out = 0;
    EACH(term, &job->ticket->terms) {
        size_t index = term->feature == world->servers[1].feature;
        job->seats[index] = term->seats;
        int64_t in_use = 0;
        EACH_ROW(other, world->jobs)
            in_use += other->seats[index];
        REQUIRE(in_use <= world->servers[index].issued, "a job was denied %s", names[index]);
    }
}

static void move_job(struct world *world, struct job *job)
{
    int64_t now = world->desk.now;
    if (job->ticket && job->ticket->granted && !job->ends) {
        ticket_begin(job->ticket, job->user, "node1", "1", now);
        job->checks_out = one_in(10) ? 0 : now + any_between(1, LONGEST_DELAY);
        job->ends = now + LONGEST_DELAY + any_between(1, 60);
    }
    if (job->ticket && job->checks_out && now >= job->checks_out)
        check_out(world, job);
    if (!job->ends || now < job->ends || job->is_over)
        return;
    if (job->ticket)
        book_release(&world->desk.book, job->ticket, now);
    *job = (struct job){ .ends = now, .is_over = true };
    world->over++;
}

static void take_step(struct world *world)
{
    for (size_t i = 0; i < world->submitted; i++)
        move_job(world, &world->jobs[i]);
    for (size_t i = 0; i < FEATURES; i++)
        read_server(world, i);
    if (world->submitted == JOBS || !one_in(8)) {
        desk_settle(&world->desk);
        return;
    }
    struct job *job = &world->jobs[world->submitted++];
    job->user = ANY_OF(users);
    job->ticket = desk_ask(&world->desk, ANY_OF(holders), any_request(true).text);
}

TEST(no_job_is_denied_a_seat_and_none_leaks)
{
    for (int round = 0; round < WORLDS; round++) {
        struct world world = { .submitted = OUTSIDERS };
        desk_open(&world.desk);
        for (size_t i = 0; i < FEATURES; i++) {
            world.servers[i].feature = desk_watch(&world.desk, names[i]);
            world.servers[i].issued = any_between(3, 8);
            world.jobs[i] =
                (struct job){ .user = ANY_OF(users), .ends = world.desk.now + any_between(1, 800) };
            world.jobs[i].seats[i] = 1;
        }
        for (int step = 0; world.over < JOBS || !TAILQ_EMPTY(&world.desk.book.ghosts) ||
                           world.servers[0].feature->outside || world.servers[1].feature->outside;
             step++) {
            REQUIRE(step < MOST_STEPS, "only %zu jobs have ended", world.over);
            take_step(&world);
        }
        EACH_ROW(server, world.servers) {
            assert_int_equal(feature_free_seats(server->feature), server->issued);
            assert_true(LIST_EMPTY(&server->feature->accounts));
            checkouts_clear(&server->reading.checkouts);
        }
        book_clear(&world.desk.book);
    }
}

static struct ticket *oldest_grant(const struct desk *desk)
{
    struct ticket *oldest = NULL;
    struct ticket *ticket;
    TAILQ_FOREACH(ticket, &desk->book.tickets, in_book)
        if (ticket->granted && (!oldest || ticket->granted < oldest->granted))
            oldest = ticket;
    REQUIRE(oldest, "all seats are idle while tickets wait");
    return oldest;
}

TEST(a_ticket_for_all_seats_gets_them_amid_an_endless_stream)
{
    static const char *const wide[] = { "a=6", "a=6&&b=6", "a=7||b=6" };
    enum {
        STREAM = 20,
        PATIENCE = 400
    };
    for (int round = 0; round < WORLDS; round++) {
        struct desk desk;
        desk_open(&desk);
        for (size_t i = 0; i < FEATURES; i++)
            feature_set_shares(desk_count(&desk, names[i], 6), one_in(2) ? "lab=5" : "local=3",
                               one_in(2) ? "p=4" : "");
        for (int i = 0; i < STREAM; i++)
            desk_ask(&desk, ANY_OF(holders), any_request(false).text);
        const struct ticket *waiting = desk_ask(&desk, ANY_OF(holders), ANY_OF(wide));
        for (int ends = 0; !waiting->granted; ends++) {
            REQUIRE(ends < PATIENCE, "%s starves", waiting->request);
            desk_ask(&desk, ANY_OF(holders), any_request(false).text);
            desk_release(&desk, oldest_grant(&desk));
            EACH(feature, &desk.book.features)
                assert_true(feature_free_seats(*feature) >= 0);
        }
        book_clear(&desk.book);
    }
}
