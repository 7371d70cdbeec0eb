#include "flexlm/lmstat.h"

#include <ctype.h>
#include <string.h>

#include "support/chance.h"
#include "support/test.h"

#define SOLVE "Users of solve:  (Total of 20 licenses issued;  Total of 9 licenses in use)\n"

static const char every_shape[] =
    "lmutil - Copyright\n"
    "License server status: 27000@lic1,27000@lic2,27000@lic3\n"
    "lic1: license server UP (MASTER) v11.16.2\n"
    "lic3: Cannot connect to license server system. (-15,570:115 \"Operation now in progress\")\n"
    "    acmed: UP v11.16.2\n\n" SOLVE "  \"solve\" v2.0, vendor: acmed, expiry: 1-jan-2030\n"
    "  floating license\n"
    "    ann node1 /dev/pts/3 (v2.0) (lic1/27000 101), start Mon 3/2 9:05\n"
    "    bob node2 node2 (v2.0) (lic1/27000 202), start Mon 3/2 10:15, 4 licenses\n"
    "\"solve\" v1.0, vendor: acmed, expiry: permanent(no expiration date)\n"
    "    cy node3 (v2.0) (lic1/27000 303), start Mon 3/2 11:00, 2 licenses  (linger: 600 / 1800)\n"
    "    di o'neil node4 a (b), start c (v2.0) (lic1/27000 404), start Mon 3/2 11:30, PID: 4242\n"
    "\t2 RESERVATIONs for GROUP design (lic1/27000)\n"
    "\t1 RESERVATION for HOST node9 (lic1/27000)\n"
    "    ed node5 node5 2.0 (v2.0) (lic1/27000 505) queued for 12 licenses\n"
    "Users of mesh:  (Total of 1 license issued;  Total of 0 licenses in use)\n"
    "Users of view:  (Uncounted, node-locked)\n"
    "Users of old:  (Error: 2 licenses, unsupported by licensed server)\n"
    "----------------------------------------------------------------------------\n"
    "License server status: 27000@lic4\n"
    "Users of mesh:  (Total of 2 licenses issued;  Total of 1 license in use)";

static struct lmstat read_copy(const char *text)
{
    struct lmstat report = { 0 };
    assert_int_equal(lmstat_read(freed_later(xstrdup(text)), &report), 0);
    return report;
}

static void check_every_shape(const char *text)
{
    static const struct lmstat_checkout expected[] = {
        { "ann node1 /dev/pts/3", "lic1/27000 101", "Mon 3/2 9:05", 1, false },
        { "bob node2 node2", "lic1/27000 202", "Mon 3/2 10:15", 4, false },
        { "cy node3", "lic1/27000 303", "Mon 3/2 11:00", 2, true },
        { "di o'neil node4 a (b), start c", "lic1/27000 404", "Mon 3/2 11:30", 1, false },
    };
    struct lmstat report = read_copy(text);
    assert_int_equal(report.feature_count, 4);
    const struct lmstat_feature *solve = lmstat_find(&report, "SOLVE");
    assert_text(solve->bad_line, NULL);
    assert_int_equal(solve->issued, 20);
    assert_int_equal(solve->in_use, 9);
    assert_int_equal(solve->checkout_count, LENGTH_OF(expected));
    for (size_t i = 0; i < LENGTH_OF(expected); i++) {
        assert_text(solve->checkouts[i].who, expected[i].who);
        assert_text(solve->checkouts[i].handle, expected[i].handle);
        assert_text(solve->checkouts[i].start, expected[i].start);
        assert_int_equal(solve->checkouts[i].seats, expected[i].seats);
        assert_int_equal(solve->checkouts[i].lingers, expected[i].lingers);
    }
    assert_int_equal(lmstat_find(&report, "mesh")->issued, 3);
    assert_int_equal(lmstat_find(&report, "mesh")->in_use, 1);
    assert_true(lmstat_find(&report, "view")->is_uncounted);
    assert_contains(lmstat_find(&report, "old")->bad_line, "unsupported by licensed server");
    assert_contains(report.complaint, "lic3: Cannot connect");
    lmstat_clear(&report);
}

TEST(every_shape_of_lmstat_is_read_also_with_crlf_and_a_byte_order_mark)
{
    check_every_shape(every_shape);
    struct buffer saved = { 0 };
    buffer_add_text(&saved, "\xEF\xBB\xBF");
    for (const char *c = every_shape; *c; c++) {
        if (*c == '\n')
            buffer_add_text(&saved, " \r");
        buffer_add_char(&saved, *c);
    }
    check_every_shape(freed_later(buffer_take_text(&saved)));
}

TEST(a_server_that_is_listed_again_counts_once)
{
    check_every_shape(freed_later(xformat("%s\n\xEF\xBB\xBF%s", every_shape, every_shape)));

    struct lmstat report = read_copy("License server status: 1@a\nUsers of view:  (Uncounted)\n"
                                     "License server status: 1@a\n" SOLVE SOLVE);
    assert_int_equal(lmstat_find(&report, "solve")->issued, 40);
    lmstat_clear(&report);
}

TEST(uncounted_seats_on_one_node_do_not_make_the_floating_ones_endless)
{
    static const char *const texts[] = { SOLVE "Users of solve:  (Uncounted, node-locked)",
                                         "Users of solve:  (Uncounted, node-locked)\n" SOLVE };
    EACH_ROW(text, texts) {
        struct lmstat report = read_copy(*text);
        assert_false(lmstat_find(&report, "solve")->is_uncounted);
        assert_int_equal(lmstat_find(&report, "solve")->issued, 20);
        lmstat_clear(&report);
    }
}

TEST(capitals_and_bare_carriage_returns_change_no_count)
{
    char *text = freed_later(xstrdup(every_shape));
    for (char *c = text; *c; c++)
        *c = (char)(*c == '\n' ? '\r' : toupper((unsigned char)*c));
    struct lmstat report = read_copy(text);
    const struct lmstat_feature *solve = lmstat_find(&report, "solve");
    assert_text(solve->bad_line, NULL);
    assert_int_equal(solve->in_use, 9);
    assert_int_equal(solve->checkout_count, 4);
    assert_text(solve->checkouts[2].who, "CY NODE3");
    lmstat_clear(&report);
}

TEST(a_line_that_cannot_be_read_is_quoted_whole)
{
    static const char *const lines[] = {
        "Users of solve:  (Total of many licenses issued;  Total of 9 licenses in use)",
        "Users of solve:  (Total of 20 licenses issued;  Total of",
        "Users of solve: (Total of 9999999999 licenses issued; Total of 0 licenses in use)",
        "Users of solve",
        "ann node1 (v2.0) (lic1/27000 101), start",
        "ann node1 (v2.0) (lic1/27000 101), start Mon 3/2 9:05, four licenses",
        "ann node1 (v2.0) (lic1/27000 101), start Mon 3/2 9:05 (borrowed)",
        "Segmentation fault",
    };
    EACH_ROW(line, lines) {
        struct lmstat report = read_copy(freed_later(xformat(SOLVE "  %s\n", *line)));
        assert_text(lmstat_find(&report, "solve")->bad_line, *line);
        lmstat_clear(&report);
    }
    const char *failure = "Error getting status: Cannot read data from license server system.";
    struct lmstat report = read_copy(failure);
    assert_int_equal(report.feature_count, 0);
    assert_text(report.complaint, failure);
}

TEST(output_that_is_cut_off_or_garbled_never_shows_more_seats_free)
{
    size_t details = (size_t)(strstr(every_shape, "  \"solve\"") - every_shape);
    for (size_t length = 0; length < sizeof every_shape; length++) {
        char *text = xmemdup(every_shape, length);
        if (length > details)
            text[any_between((int64_t)details, (int64_t)length - 1)] = (char)any_between(1, 255);
        struct lmstat report = { 0 };
        assert_int_equal(lmstat_read(text, &report), 0);
        const struct lmstat_feature *solve = lmstat_find(&report, "solve");
        assert_true(!solve || solve->bad_line || solve->issued - solve->in_use == 11);
        lmstat_clear(&report);
        free(text);
    }
}
