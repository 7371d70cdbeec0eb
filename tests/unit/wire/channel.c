#include "wire/channel.h"

#include <fcntl.h>
#include <sys/eventfd.h>
#include <sys/socket.h>
#include <unistd.h>

#include "support/chance.h"
#include "support/test.h"
#include "wire/samples.h"

#define LARGE_MESSAGE (2 * MIB)

enum {
    DESCRIPTORS = 40, /* more than go in one system call */
    NO_WAIT = 0       /* both ends are in this process, so what was sent has arrived */
};

struct ends {
    struct channel near;
    struct channel far;
};

static struct ends connect_ends(void)
{
    int fds[2];
    REQUIRE(socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, fds) == 0, "socketpair: %m");
    return (struct ends){ channel_open(fds[0]), channel_open(fds[1]) };
}

static void close_ends(struct ends *ends)
{
    channel_close(&ends->near);
    channel_close(&ends->far);
}

static void expect_message(struct channel *channel, enum message_type type)
{
    struct message message;
    assert_succeeds(channel_receive(channel, NO_WAIT, &message, &test_error));
    assert_int_equal(message.type, type);
    message_clear(&message);
}

TEST(descriptors_arrive_in_order_with_their_message)
{
    struct ends ends = connect_ends();
    ends.far.takes_descriptors = true;
    for (unsigned number = 1; number <= DESCRIPTORS; number++)
        channel_attach(&ends.near, eventfd(number, EFD_NONBLOCK));
    assert_int_equal(channel_send(&ends.near, MESSAGE_FORK, NULL), 0);
    expect_message(&ends.far, MESSAGE_FORK);
    for (unsigned number = 1; number <= DESCRIPTORS; number++) {
        int fd = channel_detach(&ends.far);
        eventfd_t value = 0;
        assert_int_equal(eventfd_read(fd, &value), 0);
        assert_int_equal(value, number);
        assert_int_equal(fcntl(fd, F_GETFD), FD_CLOEXEC);
        close(fd);
    }
    assert_int_equal(channel_detach(&ends.far), -1);
    close_ends(&ends);
}

TEST(an_unwanted_descriptor_is_closed_on_both_sides)
{
    struct ends ends = connect_ends();
    int pipe_ends[2];
    REQUIRE(pipe2(pipe_ends, O_NONBLOCK) == 0, "pipe2: %m");
    channel_attach(&ends.near, pipe_ends[1]);
    assert_int_equal(channel_send(&ends.near, MESSAGE_FORK, NULL), 0);
    expect_message(&ends.far, MESSAGE_FORK);
    assert_int_equal(channel_detach(&ends.far), -1);
    char byte;
    assert_int_equal(read(pipe_ends[0], &byte, 1), 0);
    close(pipe_ends[0]);
    close_ends(&ends);
}

TEST(a_message_larger_than_the_socket_arrives_whole)
{
    struct ends ends = connect_ends();
    struct stream_data sent = { .data = { freed_later(xalloc(LARGE_MESSAGE)), LARGE_MESSAGE } };
    for (size_t i = 0; i < sent.data.size; i++)
        sent.data.data[i] = (char)any_below(UINT8_MAX);
    message_encode(&ends.near.out, MESSAGE_DATA, &sent);
    while (channel_unsent(&ends.near) > 0) {
        assert_int_equal(channel_flush(&ends.near), 0);
        assert_int_equal(channel_fill(&ends.far), 0);
    }
    struct message received;
    assert_succeeds(channel_receive(&ends.far, NO_WAIT, &received, &test_error));
    assert_records_equal(&stream_data_schema, received.body, &sent);
    message_clear(&received);
    close_ends(&ends);
}

TEST(last_words_are_read_before_the_loss_is_reported)
{
    struct ends ends = connect_ends();
    assert_int_equal(channel_send(&ends.near, MESSAGE_DONE, NULL), 0);
    channel_close(&ends.near);
    assert_int_equal(channel_send(&ends.far, MESSAGE_GET_STATUS, NULL), -1);
    expect_message(&ends.far, MESSAGE_DONE);
    struct message message;
    assert_refused(channel_receive(&ends.far, NO_WAIT, &message, &test_error), "lost");
    assert_int_equal(test_error.code, DROVER_ERROR_UNREACHABLE);
    close_ends(&ends);
}

TEST(silence_and_cancellation_are_told_apart)
{
    struct ends ends = connect_ends();
    struct message message;
    assert_refused(channel_receive(&ends.far, NO_WAIT, &message, &test_error), "no answer");
    ends.far.cancel_fd = eventfd(1, 0);
    assert_refused(channel_receive(&ends.far, NO_WAIT, &message, &test_error), "interrupted");
    assert_int_equal(test_error.code, DROVER_ERROR_CANCELLED);
    close(ends.far.cancel_fd);
    close_ends(&ends);
}
