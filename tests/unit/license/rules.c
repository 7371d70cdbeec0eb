#include "license/desk.h"
#include "license/fields.h"
#include "license/history.h"

static struct ticket *start(struct desk *desk, const char *request, const char *user,
                            const char *hosts)
{
    struct ticket *ticket = desk_ask(desk, "local", request);
    REQUIRE(ticket->granted, "%s was not granted", request);
    ticket_begin(ticket, user, hosts, "1", desk->now);
    return ticket;
}

/* It begins now, unless it says when. */
static void deliver(struct desk *desk, struct feature *feature, struct reading reading)
{
    reading.began = reading.began ? reading.began : desk->now;
    reading.ended = ++desk->now;
    reconcile(&desk->book, feature, &reading);
    book_lay_ghosts(&desk->book, desk->now);
    desk_settle(desk);
}

static struct reading with_checkout(int64_t issued, const char *who, int64_t seats)
{
    struct reading reading = { .issued = issued };
    reading_add(&reading, who, 101, seats);
    return reading;
}

TEST(a_request_reads_back_as_written_and_nonsense_is_refused)
{
    static const char *const good[] = { "a=1", "a=2:duration=0.5&&b=1||c=3:duration=INFINITY" };
    static const char *const bad[] = {
        "", "a", "a=0", "=1", "a=1||", "a=1|b=1", "a=1&&A=1", "a=1000001", "a=1x", "a=1:duration=0"
    };
    struct desk desk;
    desk_open(&desk);
    EACH_ROW(text, good)
        assert_text(freed_later(ticket_format(desk_ask(&desk, "x", *text))), *text);
    EACH_ROW(text, bad)
        assert_null(book_ask(&desk.book, &(struct ticket_name){ 0, "y", "1" }, "", *text, 1));
    book_clear(&desk.book);
}

TEST(a_checkout_counts_once_and_only_for_its_own_job)
{
    static const struct {
        const char *user;
        const char *hosts;
        const char *who;
        int64_t seats;
        int64_t used;
        int64_t outside;
    } cases[] = {
        { "ann", "node1", "ann node1 /dev/tty", 2, 2, 0 },
        { "ann", "node1.example.org", "ann NODE1", 1, 1, 0 },
        { "ann", "node1,node2", "ann node2.example.org :0", 2, 2, 0 },
        { "ann", "node1", "ann node1 :0", 3, 2, 1 },
        { "ann", "node1", "ann node10 :0", 2, 0, 2 },
        { "ann", "node1", "anna node1 :0", 2, 0, 2 },
        { "ann lee", "node1", "ann lee node1 my display", 2, 2, 0 },
        { "ann lee", "node1", "ann lee node2 node1", 2, 0, 2 },
    };
    EACH_ROW(row, cases) {
        struct desk desk;
        desk_open(&desk);
        struct feature *solve = desk_watch(&desk, "solve");
        deliver(&desk, solve, (struct reading){ .issued = 9 });
        start(&desk, "solve=2", row->user, row->hosts);
        deliver(&desk, solve, with_checkout(9, row->who, row->seats));
        assert_int_equal(solve->tally.used, row->used);
        assert_int_equal(solve->outside, row->outside);
        assert_int_equal(feature_free_seats(solve), 9 - 2 - row->outside);
        book_clear(&desk.book);
    }
}

TEST(a_checkout_from_before_the_grant_stays_outside_and_so_do_reservations)
{
    struct desk desk;
    desk_open(&desk);
    struct feature *solve = desk_watch(&desk, "solve");
    deliver(&desk, solve, with_checkout(4, "ann node1", 1));
    start(&desk, "solve=1", "ann", "node1");
    struct reading reserved = with_checkout(4, "ann node1", 1);
    reserved.in_use += 2;
    deliver(&desk, solve, reserved);
    assert_int_equal(solve->outside, 3);
    assert_int_equal(desk_ask(&desk, "local", "solve=1")->obstacle, OBSTACLE_BUSY);
    assert_int_equal(desk_ask(&desk, "local", "solve=2")->obstacle, OBSTACLE_OUTSIDE);
    book_clear(&desk.book);
}

TEST(a_seat_is_free_when_its_job_ends_unless_it_lingers_or_is_left_over)
{
    struct desk desk;
    desk_open(&desk);
    struct feature *solve = desk_watch(&desk, "solve");
    deliver(&desk, solve, (struct reading){ .issued = 1 });
    struct ticket *ticket = start(&desk, "solve=1", "ann", "node1");
    struct reading overtaken = with_checkout(1, "ann node1", 1);
    overtaken.began = desk.now;
    desk_release(&desk, ticket);
    deliver(&desk, solve, overtaken);
    assert_int_equal(feature_free_seats(solve), 1);
    deliver(&desk, solve, with_checkout(1, "ann node1", 1));
    assert_int_equal(feature_free_seats(solve), 0);
    assert_true(TAILQ_EMPTY(&desk.book.ghosts));

    deliver(&desk, solve, (struct reading){ .issued = 1 });
    ticket = start(&desk, "solve=1", "ann", "node1");
    struct reading lingering = with_checkout(1, "ann node1", 1);
    lingering.checkouts.items->lingers = true;
    deliver(&desk, solve, lingering);
    desk_release(&desk, ticket);
    assert_int_equal(feature_free_seats(solve), 0);
    book_clear(&desk.book);
}

TEST(a_promise_lapses_only_by_a_reading_that_began_after_its_duration)
{
    struct desk desk;
    desk_open(&desk);
    struct feature *solve = desk_watch(&desk, "solve");
    deliver(&desk, solve, (struct reading){ .issued = 3 });
    start(&desk, "solve=3:duration=0.1", "ann", "node1");
    struct reading early = { .issued = 3, .began = desk.now + 100 };
    desk.now += 200;
    deliver(&desk, solve, early);
    assert_int_equal(solve->tally.held, 3);
    deliver(&desk, solve, with_checkout(3, "ann node1", 1));
    assert_int_equal(solve->tally.held, 1);
    assert_int_equal(feature_free_seats(solve), 2);
    book_clear(&desk.book);
}

TEST(nothing_is_granted_on_a_reading_that_is_missing_stale_or_refuted)
{
    struct desk desk;
    desk_open(&desk);
    struct feature *solve = desk_watch(&desk, "solve");
    struct ticket *first = desk_ask(&desk, "local", "solve=1");
    assert_int_equal(first->obstacle, OBSTACLE_STALE);
    deliver(&desk, solve, (struct reading){ .issued = UNCOUNTED });
    assert_true(first->granted);

    struct reading before_denial = { .issued = 9, .began = desk.now };
    ticket_note_denial(first, desk.now);
    struct ticket *second = desk_ask(&desk, "local", "solve=1");
    deliver(&desk, solve, before_denial);
    assert_int_equal(second->obstacle, OBSTACLE_UNCHECKED);
    deliver(&desk, solve, (struct reading){ .issued = 9 });
    assert_true(second->granted);

    desk.now += STALE_AFTER;
    assert_int_equal(desk_ask(&desk, "local", "solve=1")->obstacle, OBSTACLE_STALE);
    desk_count(&desk, "older", 1);
    assert_true(desk_ask(&desk, "local", "solve=1||older=1")->granted);
    book_clear(&desk.book);
}

TEST(tickets_that_wait_for_one_feature_keep_little_of_another)
{
    struct desk desk;
    desk_open(&desk);
    desk_count(&desk, "rare", 1);
    desk_count(&desk, "common", 3);
    desk_ask(&desk, "local", "rare=1");
    for (int i = 0; i < 5; i++)
        desk_ask(&desk, "local", "rare=1&&common=1");
    assert_true(desk_ask(&desk, "local", "common=2")->granted);
    assert_int_equal(desk_ask(&desk, "local", "common=1")->obstacle, OBSTACLE_QUEUE);
    book_clear(&desk.book);
}

TEST(seats_are_divided_by_cluster_and_then_by_project)
{
    static const struct {
        const char *holder;
        int64_t seats;
    } expected[] = { { "guest", 0 }, { "lab/chip", 6 }, { "lab/", 3 }, { "local", 3 } };
    struct desk desk;
    desk_open(&desk);
    struct feature *solve = desk_count(&desk, "solve", 0);
    feature_set_shares(solve, "la=9,LAB=3,guest=0", "chip=2");
    struct ticket *first[LENGTH_OF(expected)];
    for (size_t i = 0; i < 20 * LENGTH_OF(expected); i++)
        first[i / 20] = desk_ask(&desk, expected[i / 20].holder, "solve=1");
    solve->total = 12;
    desk_settle(&desk);
    for (size_t i = 0; i < LENGTH_OF(expected); i++)
        assert_int_equal(first[i]->terms.items->account->tally.held, expected[i].seats);
    solve->total = 65;
    desk_settle(&desk);
    assert_int_equal(first[0]->terms.items->account->tally.held, 5);
    book_clear(&desk.book);
}

TEST(the_history_adds_up_days_and_forgets_the_oldest)
{
    struct desk desk;
    struct history history = { 0 };
    desk_open(&desk);
    desk_count(&desk, "solve", 3);
    history_count(&history, start(&desk, "solve=2", "ann", "node1"), JOB_STARTED, desk.now);
    desk_ask(&desk, "lab/chip", "solve=3");
    history_follow(&history, &desk.book, MS_IN_DAY - 10000);
    history_follow(&history, &desk.book, MS_IN_DAY);
    history_follow(&history, &desk.book, MS_IN_DAY + 5000);

    struct history restored = { 0 };
    EACH(day, &history.days) {
        json_t *stored = day_encode(*day);
        history_restore(&restored, stored, 7);
        json_decref(stored);
    }
    json_t *sums = history_report(&restored, "SOLVE", 2, false, MS_IN_DAY);
    json_t *last = history_report(&restored, "", 1, true, MS_IN_DAY);
    assert_int_equal(json_array_size(sums), 3);
    assert_true(json_real_value(json_object_get(json_array_get(sums, 0), "total_seconds")) == 45);
    assert_true(json_real_value(json_object_get(json_array_get(sums, 1), "waiting_seconds")) == 45);
    assert_true(json_real_value(json_object_get(json_array_get(sums, 2), "used_seconds")) == 30);
    assert_int_equal(number_at(json_array_get(sums, 2), "starts"), 1);
    assert_int_equal(json_array_size(last), 1);
    assert_text(text_at(json_array_get(last, 0), "since"), "1970-01-02");
    assert_true(json_real_value(json_object_get(json_array_get(last, 0), "used_seconds")) == 10);
    assert_int_equal(history_expire(&restored, (DAYS_KEPT - 1) * MS_IN_DAY), -1);
    assert_int_equal(history_expire(&restored, DAYS_KEPT * MS_IN_DAY), 7);
    json_decref(sums);
    json_decref(last);
    history_clear(&restored);
    history_clear(&history);
    book_clear(&desk.book);
}
