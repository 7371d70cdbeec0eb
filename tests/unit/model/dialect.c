/* Lists of indexes against the plain list of their numbers, and LSF's words. */
#include "model/lsf_words.h"

#include <inttypes.h>

#include "support/chance.h"
#include "support/test.h"

enum {
    LISTS = 300,
    MOST_PIECES = 5,
    LARGEST_STEP = 4,
    LONGEST_PIECE = 12,
};

/* Writes a list, and appends its numbers. */
static char *any_list(struct integers *numbers)
{
    struct buffer text = { 0 };
    int64_t least = 1;
    for (int64_t pieces = any_between(1, MOST_PIECES); pieces > 0; pieces--) {
        int64_t first = least + any_between(0, LARGEST_STEP);
        int64_t last = first + any_between(0, LONGEST_PIECE);
        int64_t step = any_between(1, LARGEST_STEP);
        buffer_printf(&text, "%s%" PRId64 "-%" PRId64 ":%" PRId64, text.size ? "," : "", first,
                      last, step);
        for (int64_t number = first; number <= last; number += step)
            *ARRAY_PUSH(numbers) = number;
        least = last + 1;
    }
    return freed_later(buffer_take_text(&text));
}

static bool is_found(const struct indexes *found, int64_t task)
{
    ARRAY_EACH(range, found)
        if (task_range_contains(range, task))
            return true;
    return false;
}

static void check_list(void)
{
    struct integers numbers = { 0 };
    struct indexes indexes = { 0 };
    struct indexes found = { 0 };
    struct dialect dialect = { 0 };
    assert_succeeds(indexes_parse(any_list(&numbers), 1, &indexes, &test_error));
    struct task_range tasks = dialect_adopt_indexes(&dialect, &indexes);
    assert_succeeds(dialect_check(&dialect, &tasks, &test_error));
    assert_int_equal(task_range_count(&tasks), numbers.count);

    struct task_range wanted = { .first = any_between(1, LONGEST_PIECE),
                                 .step = any_between(1, LARGEST_STEP) };
    wanted.last = wanted.first + any_between(0, (int64_t)MOST_PIECES * LONGEST_PIECE);
    dialect_find_tasks(&dialect, &wanted, &found);
    int64_t task = tasks.first;
    ARRAY_EACH(number, &numbers) {
        assert_int_equal(dialect_index(&dialect, task), *number);
        assert_int_equal(is_found(&found, task), task_range_contains(&wanted, *number));
        task += tasks.step;
    }
    ARRAY_CLEAR(&numbers);
    ARRAY_CLEAR(&found);
    record_clear(&dialect_schema, &dialect);
}

TEST(each_task_stands_for_one_index_and_is_found_by_it)
{
    for (int i = 0; i < LISTS; i++)
        check_list();
}

TEST(lists_of_indexes_that_are_wrong_are_refused)
{
    static const char *const cases[][2] = {
        { "", "not a list" },      { "0-3", "from 1" },
        { "3-1", "not a list" },   { "1,", "not a list" },
        { "1-4:0", "not a list" }, { "1-99999999999999999999", "not a list" },
        { "1-5,5", "overlap" },
    };
    EACH_ROW(row, cases) {
        struct indexes indexes = { 0 };
        assert_refused(indexes_parse((*row)[0], 1, &indexes, &test_error), (*row)[1]);
        ARRAY_CLEAR(&indexes);
    }
}

TEST(a_list_of_indexes_must_match_the_tasks)
{
    struct task_range piece = { 0, 4, 2 };
    struct dialect dialect = { .indexes = { &piece, 1 } };
    assert_succeeds(dialect_check(&dialect, &(struct task_range){ 1, 3, 1 }, &test_error));
    assert_refused(dialect_check(&dialect, &(struct task_range){ 1, 4, 1 }, &test_error), "match");
    piece.step = 0;
    assert_refused(dialect_check(&dialect, &(struct task_range){ 1, 3, 1 }, &test_error), "match");
}

TEST(any_title_gives_a_valid_name_and_shows_until_the_job_is_renamed)
{
    for (int i = 0; i < LISTS; i++) {
        struct job_spec spec = { .command = "true",
                                 .dialect.title = freed_later(any_text(DIALECT_MAX_TITLE)) };
        spec.name = freed_later(lsf_valid_name(spec.dialect.title));
        assert_succeeds(job_check_spec(&spec, &test_error));
        assert_text(lsf_job_name(&spec), spec.dialect.title);
        spec.name = "renamed";
        assert_text(lsf_job_name(&spec), "renamed");
    }
}
