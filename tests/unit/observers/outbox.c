/* The limits on mail. */
#include "mail/outbox.h"

#include <stdlib.h>

#include "base/units.h"
#include "support/test.h"

static int warnings;

static void count_warning(enum drover_log_level level, const char *format, ...)
{
    (void)format;
    warnings += level == DROVER_LOG_WARNING;
}

static const struct drover_services core = { .size = sizeof core, .log = count_warning };

static void add(struct outbox *outbox, const char *owner, const char *to, int64_t rate, int64_t now)
{
    outbox_add(outbox, letter_create("mailer", to, "news", "body"), owner, rate, now);
}

/* The letters that are due, as "TO:SUBJECT;". */
static const char *take_all(struct outbox *outbox, int64_t now)
{
    struct buffer all = { 0 };
    for (struct letter *letter; (letter = outbox_take(outbox, now)); letter_destroy(letter))
        buffer_printf(&all, "%s:%s;", letter->recipients, letter->subject);
    return freed_later(buffer_take_text(&all));
}

TEST(each_user_has_a_rate_and_the_rest_follows_when_the_minute_is_over)
{
    struct outbox outbox;
    outbox_init(&outbox, &core);
    for (int i = 0; i < 5; i++)
        add(&outbox, "ann", "a", 2, 100);
    add(&outbox, "bob", "b", 2, 130);
    assert_text(take_all(&outbox, 159), "a:news;a:news;b:news;");
    assert_text(take_all(&outbox, 160), "a:3 more letters about jobs of ann;");
    add(&outbox, "ann", "a", 2, 161);
    assert_text(take_all(&outbox, INT64_MAX), "a:news;");
    assert_true(outbox_is_idle(&outbox));
}

TEST(many_addresses_do_not_get_round_the_rate)
{
    struct outbox outbox;
    outbox_init(&outbox, &core);
    warnings = 0;
    for (int i = 0; i < 1000; i++)
        add(&outbox, "ann", label_format("a%d", i).text, 1, 0);
    int letters = 0;
    for (const char *c = take_all(&outbox, INT64_MAX); *c; c++)
        letters += *c == ';';
    assert_int_equal(letters, 1 + OUTBOX_MAX_DIGESTS);
    assert_int_equal(warnings, 1);
}

TEST(the_queue_stays_bounded_while_the_mailer_is_stuck)
{
    struct outbox outbox;
    outbox_init(&outbox, &core);
    for (int64_t now = 0; now < OUTBOX_MAX_WAITING + 5000; now++)
        add(&outbox, "ann", "a", 0, now);
    assert_int_equal(outbox.waiting, OUTBOX_MAX_WAITING);
    assert_contains(take_all(&outbox, INT64_MAX), "a:5000 more letters");
}
