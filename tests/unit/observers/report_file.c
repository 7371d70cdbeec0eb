/* The reporting file, after crashes at awkward moments. */
#include "reporting/file.h"

#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "support/sandbox.h"
#include "support/test.h"

#define HEADER "# Drover's reporting, in Grid Engine's format.\n"

static struct report_file open_file(void)
{
    struct report_file file = { .path = "reporting", .bookmark_path = "bookmark" };
    assert_int_equal(report_file_open(&file), 0);
    return file;
}

static void append(struct report_file *file, const char *text, int64_t position)
{
    assert_int_equal(report_file_append(file, text, strlen(text), position), 0);
}

/* Leaves the bookmark after "one", and `kept` bytes of what followed. */
static struct report_file crash_with(size_t kept)
{
    unlink("reporting");
    unlink("bookmark");
    struct report_file file = open_file();
    assert_int_equal(file.bookmark.position, NO_POSITION);
    append(&file, "one\n", 1);
    assert_int_equal(report_file_save(&file), 0);
    append(&file, "two\nthree\n", 3);
    report_file_close(&file);
    assert_int_equal(truncate("reporting", (off_t)(strlen(HEADER "one\n") + kept)), 0);
    file = open_file();
    assert_int_equal(file.bookmark.position, 1);
    return file;
}

TEST(text_that_is_offered_again_is_written_once_wherever_the_crash_cut_it)
{
    sandbox_enter();
    for (size_t kept = 0; kept <= strlen("two\nthree\n"); kept++) {
        struct report_file file = crash_with(kept);
        append(&file, "two\n", 2);
        append(&file, "three\nfour\n", 4);
        report_file_close(&file);
        assert_text(file_contents("reporting").data, HEADER "one\ntwo\nthree\nfour\n");
    }
}

TEST(other_text_is_kept_and_never_continued_amid_a_line)
{
    sandbox_enter();
    struct report_file file = crash_with(2);
    append(&file, "TWO\n", 2);
    assert_text(file_contents("reporting").data, HEADER "one\ntw\nTWO\n");
    assert_int_equal(truncate("reporting", 0), 0);
    append(&file, "three\n", 3);
    report_file_close(&file);
    assert_text(file_contents("reporting").data, HEADER "three\n");
}
