/* The load sensor protocol. */
#include "script/answer.h"

#include <string.h>

#include "support/chance.h"
#include "support/test.h"

static struct answer_reader *new_reader(void)
{
    struct answer_reader *reader = freed_later(xalloc(sizeof *reader));
    reader->host = "node1.example.org";
    return reader;
}

static const char *feed(struct answer_reader *reader, const char *text)
{
    return answer_read(reader, text, strlen(text));
}

/* "name=value;" for each, with "*" before a global one. */
static const char *latest(const struct answer_reader *reader)
{
    const struct answer *answer = &reader->latest;
    struct buffer out = { 0 };
    for (size_t i = 0; i < answer->count; i++)
        buffer_printf(&out, "%s%s=%s;", answer->values[i].is_global ? "*" : "",
                      answer->text + answer->values[i].name,
                      answer->text + answer->values[i].value);
    return freed_later(buffer_take_text(&out));
}

TEST(answers_give_their_values_and_remark_on_the_rest)
{
    static const struct {
        const char *output;
        const char *values;
        const char *remark;
    } rows[] = {
        { "begin\nnode1:a:1\nglobal:b:1:00:00\nend\n", "a=1;*b=1:00:00;", NULL },
        { "\xef\xbb\xbf"
          "BEGIN\r\n\r\n NODE1.lan : a : x y \r\nEnd\r\n",
          "a=x y;", NULL },
        { "begin\nnode1:a:1\nend\nbegin\nnode1:a:2\n", "a=1;", NULL },
        { "begin\nnode1:a:1\nend\nbegin\nend\n", "", NULL },
        { "begin\nnode1:a:1\nbegin\nnode1:b:2\nend\n", "b=2;", NULL },
        { "Welcome\nbegin\nend\n", "", "\"Welcome\" is skipped" },
        { "begin\nnode10:a:1\nnode:a:2\nend\n", "", "only for its own host" },
        { "begin\nnode1:a:\nnode1:b:2\nend\n", "b=2;", "empty" },
        { "begin\nnode1: :1\n:a:1\noops\nnode1:b:2\nend\n", "b=2;", "HOST:NAME:VALUE" },
    };
    EACH_ROW(row, rows) {
        struct answer_reader *reader = new_reader();
        assert_text(feed(reader, row->output), NULL);
        assert_text(latest(reader), row->values);
        if (row->remark)
            assert_contains(reader->remark, row->remark);
        else
            assert_text(reader->remark, "");
    }
}

TEST(each_limit_is_reached_and_then_refused)
{
    static const struct {
        const char *piece;
        size_t allowed;
        const char *fault;
    } rows[] = {
        { "x", ANSWER_LINE_LIMIT, "4096 bytes" },
        { "y\n", ANSWER_STRAY_LIMIT, "100 lines" },
        { "node1:a:1\n", ANSWER_VALUE_LIMIT, "1000 values" },
    };
    EACH_ROW(row, rows) {
        struct answer_reader *reader = new_reader();
        feed(reader, "begin\n");
        for (size_t i = 0; i < row->allowed; i++)
            assert_text(feed(reader, row->piece), NULL);
        assert_contains(text_or(feed(reader, row->piece), ""), row->fault);
    }
    assert_contains(text_or(feed(new_reader(), "begin\noops\nend\n"), ""), "makes sense");
    assert_contains(text_or(answer_read(new_reader(), LITERAL("a\0b")), ""), "NUL");
}

TEST(long_values_fill_an_answer_before_their_number_does)
{
    enum {
        ENTRY_SIZE = 1024
    };
    const char *line = freed_later(xformat("node1:a:%0*d\n", ENTRY_SIZE - (int)sizeof "a" - 1, 0));
    struct answer_reader *reader = new_reader();
    feed(reader, "begin\n");
    for (size_t i = 0; i < ANSWER_SIZE_LIMIT / ENTRY_SIZE; i++)
        assert_text(feed(reader, line), NULL);
    assert_contains(text_or(feed(reader, line), ""), "64 KiB");
}

TEST(how_output_is_cut_into_pieces_makes_no_difference)
{
    static const char *const words[] = { "begin\n", "end\n", "node1:a:1\n", "global:b:2\r\n",
                                         "node1:",  "c:",    ":",           " ",
                                         "\n",      "\xff" };
    for (int round = 0; round < 200; round++) {
        struct buffer output = { 0 };
        for (size_t count = any_below(60); count > 0; count--)
            buffer_add_text(&output, ANY_OF(words));
        const char *text = freed_later(buffer_take_text(&output));
        struct answer_reader *whole = new_reader();
        struct answer_reader *cut = new_reader();
        const char *fault = NULL;
        for (const char *rest = text; *rest && !fault;) {
            size_t size = 1 + any_below(strlen(rest));
            fault = answer_read(cut, rest, size);
            rest += size;
        }
        assert_text(fault, feed(whole, text));
        assert_text(latest(cut), latest(whole));
        assert_int_equal(cut->completed, whole->completed);
    }
}
