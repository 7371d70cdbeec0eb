#include "wire/tunnels.h"

#include <sys/socket.h>
#include <unistd.h>

#include "support/chance.h"
#include "support/test.h"

enum {
    ROUNDS = 10,
    ID = 7,
    MOST_BYTES = 4 * STREAM_WINDOW,
    MOST_TURNS = 1000000
};

/* One end of a channel, and the program whose socket it carries. */
struct end {
    struct tunnels tunnels;
    struct buffer out;
    int program;
};

static int connect_program(struct end *end)
{
    int ends[2];
    assert_int_equal(socketpair(AF_UNIX, SOCK_STREAM | SOCK_NONBLOCK, 0, ends), 0);
    end->program = ends[0];
    return ends[1];
}

static void deliver(struct end *from, struct end *to)
{
    size_t offset = 0;
    struct message message;
    while (message_decode(&from->out, &offset, &message, &test_error) > 0) {
        if (message.type == MESSAGE_TUNNEL_OPEN) {
            tunnels_admit(&to->tunnels, ID, &to->out);
            to->tunnels.items->fd = connect_program(to);
        }
        tunnels_hear(&to->tunnels, &message, &to->out);
        message_clear(&message);
    }
    buffer_clear(&from->out);
}

static void take_any_turn(struct end *near, struct end *far)
{
    struct end *from = one_in(2) ? near : far;
    if (one_in(2))
        tunnels_pump(&from->tunnels, &from->out);
    else
        deliver(from, from == near ? far : near);
    ARRAY_EACH(tunnel, &far->tunnels)
        assert_true(tunnel->pending.size < STREAM_WINDOW + STREAM_CHUNK);
}

/* Closes the program's socket once all is written. */
static void write_some(struct end *end, struct buffer *unwritten)
{
    if (end->program < 0)
        return;
    ssize_t taken = write(end->program, unwritten->data, 1 + any_below(unwritten->size));
    buffer_consume(unwritten, taken > 0 ? (size_t)taken : 0);
    if (unwritten->size == 0) {
        close(end->program);
        end->program = -1;
    }
}

/* Returns false at the end. */
static bool read_some(const struct end *end, struct buffer *received)
{
    size_t size = 1 + any_below(STREAM_CHUNK);
    ssize_t got = read(end->program, buffer_reserve(received, size), size);
    buffer_grew(received, got > 0 ? (size_t)got : 0);
    return got != 0;
}

static void carry(const struct buffer *sent, struct buffer *received)
{
    struct end near = { 0 };
    struct end far = { 0 };
    struct buffer unwritten = { 0 };
    buffer_add(&unwritten, sent->data, sent->size);
    tunnels_open(&near.tunnels, ID, connect_program(&near), &near.out);
    deliver(&near, &far);
    for (int turn = 0; !one_in(ROUNDS) || read_some(&far, received); turn++) {
        assert_true(turn < MOST_TURNS);
        write_some(&near, &unwritten);
        take_any_turn(&near, &far);
    }
    assert_int_equal(near.tunnels.count + far.tunnels.count, 0);
    close(far.program);
    tunnels_clear(&near.tunnels);
    tunnels_clear(&far.tunnels);
    buffer_clear(&near.out);
    buffer_clear(&far.out);
    buffer_clear(&unwritten);
}

TEST(all_that_a_program_wrote_before_it_closed_reaches_a_slow_reader_within_the_window)
{
    for (int round = 0; round < ROUNDS; round++) {
        struct buffer sent = { 0 };
        struct buffer received = { 0 };
        for (int64_t size = any_between(1, MOST_BYTES); size > 0; size--)
            buffer_add_char(&sent, (char)any_bits());
        carry(&sent, &received);
        assert_int_equal(received.size, sent.size);
        assert_memory_equal(received.data, sent.data, sent.size);
        buffer_clear(&sent);
        buffer_clear(&received);
    }
}

TEST(a_peer_cannot_pass_the_limits_on_tunnels_or_on_their_data)
{
    static char chunk[STREAM_CHUNK];
    struct end end = { 0 };
    for (int64_t id = 0; id <= MAX_TUNNELS; id++)
        tunnels_admit(&end.tunnels, id, &end.out);
    assert_int_equal(end.tunnels.count, MAX_TUNNELS);
    struct message data = { MESSAGE_TUNNEL_DATA,
                            &(struct stream_data){ ID, { chunk, sizeof chunk } } };
    for (size_t sent = 0; sent < MOST_BYTES; sent += sizeof chunk)
        tunnels_hear(&end.tunnels, &data, &end.out);
    assert_int_equal(end.tunnels.count, MAX_TUNNELS - 1);
    tunnels_clear(&end.tunnels);
    buffer_clear(&end.out);
}
