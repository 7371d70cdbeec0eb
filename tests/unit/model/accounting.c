#include "model/accounting.h"

#include <string.h>

#include "support/chance.h"
#include "support/test.h"

enum {
    FIELD_COUNT = 45,
    ROUNDS = 500,
    LONGEST_TEXT = 200
};

static const char *line_of(const struct accounting *record)
{
    struct buffer line = { 0 };
    accounting_format_line(record, &line);
    return freed_later(buffer_take_text(&line));
}

static size_t occurrences(const char *text, char c)
{
    size_t count = 0;
    for (; *text; text++)
        count += *text == c;
    return count;
}

TEST(accounting_fields_are_in_grid_engines_order)
{
    struct accounting record = {
        .job = 7,
        .array = true,
        .tasks = { 3, 3, 1 },
        .name = "align",
        .owner = "user",
        .group = "staff",
        .priority = -5,
        .submit_time = 100000,
        .queue = "all.q",
        .host = "node1",
        .pe = "smp",
        .slots = 2,
        .category = "-l h_rt=60",
        .result = { .start_time = 110000,
                    .end_time = 130500,
                    .exit_status = 137,
                    .failed = FAILURE_LIMIT,
                    .usage = { .user_seconds = 1.5,
                               .system_seconds = 0.25,
                               .max_resident_bytes = 2048,
                               .minor_faults = 11,
                               .major_faults = 12,
                               .voluntary_switches = 13,
                               .involuntary_switches = 14,
                               .max_virtual_bytes = 4096 } },
    };
    assert_text(line_of(&record),
                "all.q:node1:staff:user:align:7:sge:-5:100:110:130:37:137:20:"
                "1.500000:0.250000:2.000000:0:0:0:0:11:12:0:0.000000:0:0:0:0:13:14:"
                "NONE:defaultdepartment:smp:2:3:1.750000:0.000000:0.000000:-l h_rt=60:"
                "0.000000:NONE:4096.000000:0:0\n");
}

static struct accounting any_record(void)
{
    struct accounting record = { .job = any_between(1, INT32_MAX) };
    char **required[] = { &record.name, &record.owner, &record.group };
    char **optional[] = { &record.account, &record.project, &record.queue,
                          &record.host,    &record.pe,      &record.category };
    EACH_ROW(text, required)
        **text = any_text(LONGEST_TEXT);
    EACH_ROW(text, optional)
        **text = one_in(4) ? NULL : any_text(LONGEST_TEXT);
    record.step = any_between(0, 1);
    /* So large a number outgrows any buffer that was sized for ordinary ones. */
    record.result.usage.memory_gb_seconds = one_in(4) ? 1e300 : 1;
    return record;
}

TEST(an_accounting_line_has_45_fields_whatever_the_record_holds)
{
    for (int round = 0; round < ROUNDS; round++) {
        struct accounting record = any_record();
        const char *line = line_of(&record);
        assert_int_equal(occurrences(line, ':') + 1, FIELD_COUNT);
        assert_text(strpbrk(line, "\r\n"), "\n");
        assert_int_equal(accounting_line_job(line), record.job);
        record_clear(&accounting_schema, &record);
    }
}

TEST(a_cut_off_line_names_no_job)
{
    assert_int_equal(accounting_line_job(""), 0);
    assert_int_equal(accounting_line_job("all.q:node1:staff:user:12"), 0);
}

static void make_storable(char **text)
{
    for (char *c = *text; c && *c; c++)
        if (*c == '\xff')
            *c = 'y';
    if (*text && !**text)
        text_replace(text, "x");
}

TEST(an_accounting_line_that_is_read_is_written_back_the_same)
{
    for (int round = 0; round < ROUNDS; round++) {
        struct accounting record = any_record();
        char **texts[] = { &record.account, &record.project, &record.queue, &record.pe,
                           &record.category };
        EACH_ROW(text, texts)
            make_storable(*text);
        if (!record.queue)
            text_replace(&record.host, NULL);
        else if (!record.host)
            record.host = xstrdup("node1");
        record.array = one_in(2);
        record.tasks = task_range_single(any_between(1, TASK_MAX));
        record.slots = any_between(1, INT16_MAX);
        record.result.start_time = any_between(0, INT32_MAX) * 1000;
        record.result.end_time = record.result.start_time + any_between(0, INT16_MAX) * 1000;
        record.result.failed = any_between(0, FAILURE_KILLED);
        record.result.usage = (struct usage){ .user_seconds = (double)any_between(0, INT32_MAX) / 4,
                                              .blocks_out = any_between(0, INT32_MAX),
                                              .max_virtual_bytes = any_between(0, INT32_MAX) };
        const char *line = line_of(&record);
        struct accounting read;
        assert_succeeds(accounting_parse_line(freed_later(xmemdup(line, strlen(line) - 1)), &read,
                                              &test_error));
        assert_text(line_of(&read), line);
        record_clear(&accounting_schema, &read);
        record_clear(&accounting_schema, &record);
    }
}

TEST(an_accounting_line_may_have_lost_its_fractions)
{
    struct accounting record;
    assert_succeeds(accounting_parse_line(
        "q:h:g:u:n:7:sge:0:100:110:130:0:0:20:1:0:2:0:0:0:0:1:1:0:0:0:0:0:0:1:1:"
        "NONE:d:NONE:1:0:2:0:0:-l h_rt=1:00:00:3:NONE:4096:0:0",
        &record, &test_error));
    assert_text(record.category, "-l h_rt=1:00:00");
    assert_true(record.stated.io_wait_seconds == 3);
    assert_int_equal(record.result.usage.max_virtual_bytes, 4096);
    record_clear(&accounting_schema, &record);
}

TEST(a_damaged_accounting_line_is_refused_or_gives_a_sound_record)
{
    static const char whole[] =
        "q:h:g:u:n:7:sge:0:100:110:130:0:0:20:1.5:0.5:2.0:0:0:0:0:1:1:0:0.0:0:0:0:0:1:1:"
        "NONE:d:NONE:1:0:2.0:0.0:0.0:-l h_rt=1:00:00:0.0:NONE:4.0:0:0";
    static const char marks[] = ":.-e9n x";
    for (int round = 0; round < ROUNDS; round++) {
        char *line =
            freed_later(xmemdup(whole, one_in(4) ? any_below(sizeof whole) : strlen(whole)));
        for (int changes = 0; *line && changes < 2; changes++)
            line[any_below(strlen(line))] = marks[any_below(strlen(marks))];
        struct accounting record;
        if (accounting_parse_line(line, &record, &test_error) == 0)
            assert_true(record.job >= 1 && task_range_is_valid(&record.tasks) && record.owner &&
                        record.stated.cpu_seconds >= 0);
        else
            assert_contains(test_error.message, "field");
        record_clear(&accounting_schema, &record);
    }
}
