#include "cli/session.h"

#include <errno.h>
#include <limits.h>
#include <poll.h>
#include <signal.h>
#include <sys/ioctl.h>
#include <sys/param.h>
#include <sys/signalfd.h>
#include <termios.h>
#include <unistd.h>

#include "base/files.h"

/*
 * As ssh does for a session that broke. A job that ignores three interruptions is left, and dies.
 */
enum {
    EXIT_BROKEN = 255,
    MAX_INTERRUPTIONS = 3
};

struct session {
    struct channel *channel;
    int signals;
    bool reading;
    int64_t unacknowledged;
    int interruptions;
    bool over;
    int status;
    char *reason;
};

struct window session_window(void)
{
    struct winsize size = { 0 };
    for (int fd = STDIN_FILENO; fd <= STDERR_FILENO; fd++)
        if (ioctl(fd, TIOCGWINSZ, &size) == 0)
            break;
    return (struct window){ .rows = size.ws_row, .columns = size.ws_col };
}

static void end_session(struct session *session, int status, const char *reason)
{
    if (session->over)
        return;
    session->over = true;
    session->status = status;
    session->reason = xstrdup(reason);
}

static void send_input(struct session *session)
{
    char chunk[STREAM_CHUNK];
    ssize_t got = read(STDIN_FILENO, chunk, sizeof chunk);
    if (got < 0 && (errno == EAGAIN || errno == EINTR))
        return;
    session->reading = got > 0;
    size_t size = got > 0 ? (size_t)got : 0;
    session->unacknowledged += (int64_t)size;
    channel_send(session->channel, MESSAGE_DATA,
                 &(struct stream_data){ STDIN_FILENO, { chunk, size } });
}

/* In pieces that cannot block, so that a reader who has stopped cannot keep a signal waiting. */
static void write_output(struct session *session, const struct stream_data *output)
{
    int fd = output->stream == STDERR_FILENO ? STDERR_FILENO : STDOUT_FILENO;
    for (size_t done = 0; done < output->data.size && !session->over; done += PIPE_BUF) {
        struct pollfd watched[] = { { .fd = fd, .events = POLLOUT },
                                    { .fd = session->signals, .events = POLLIN } };
        poll(watched, LENGTH_OF(watched), WAIT_FOREVER);
        if (watched[1].revents && !watched[0].revents)
            end_session(session, EXIT_SIGNAL_BASE + take_signal(session->signals), NULL);
        else if (write_all(fd, output->data.data + done,
                           MIN(output->data.size - done, (size_t)PIPE_BUF)) == 0)
            continue;
        else if (errno == EPIPE)
            end_session(session, EXIT_SIGNAL_BASE + SIGPIPE, NULL);
        else
            end_session(session, EXIT_BROKEN, "cannot write the job's output");
    }
}

static void take_messages(struct session *session)
{
    struct message message;
    struct drover_error err;
    int status = 0;
    while (!session->over && (status = channel_next(session->channel, &message, &err)) > 0) {
        const struct step_result *result = message.body;
        if (message.type == MESSAGE_DATA)
            write_output(session, message.body);
        else if (message.type == MESSAGE_CREDIT)
            session->unacknowledged -= ((struct stream_number *)message.body)->number;
        else if (message.type == MESSAGE_EXITED)
            end_session(session, (int)result->exit_status,
                        session->interruptions && result->signal ? NULL : result->reason);
        message_clear(&message);
    }
    if (status < 0)
        end_session(session, EXIT_BROKEN, err.message);
}

static void pass_signal(struct session *session, int number)
{
    struct window window = session_window();
    if (number == SIGWINCH)
        channel_send(session->channel, MESSAGE_RESIZE, &window);
    else if (number == SIGHUP || ++session->interruptions >= MAX_INTERRUPTIONS)
        end_session(session, EXIT_SIGNAL_BASE + number, NULL);
    else
        channel_send(session->channel, MESSAGE_SIGNAL, &(struct stream_number){ number });
}

static void take_turn(struct session *session, int others)
{
    enum {
        SHEPHERD,
        INPUT,
        INTERRUPTIONS,
        OTHERS
    };
    bool wants_input = session->reading && session->unacknowledged < STREAM_WINDOW;
    short to_shepherd = channel_unsent(session->channel) ? POLLOUT : 0;
    struct pollfd watched[] = {
        [SHEPHERD] = { .fd = session->channel->fd, .events = POLLIN | to_shepherd },
        [INPUT] = { .fd = wants_input ? STDIN_FILENO : -1, .events = POLLIN },
        [INTERRUPTIONS] = { .fd = session->signals, .events = POLLIN },
        [OTHERS] = { .fd = others, .events = POLLIN },
    };
    poll(watched, LENGTH_OF(watched), WAIT_FOREVER);
    if (watched[INPUT].revents)
        send_input(session);
    for (size_t i = INTERRUPTIONS; i <= OTHERS; i++)
        if (watched[i].revents)
            pass_signal(session, take_signal(watched[i].fd));
    channel_flush(session->channel);
    bool gone = watched[SHEPHERD].revents && channel_fill(session->channel) < 0;
    take_messages(session);
    if (gone)
        end_session(session, EXIT_BROKEN, "lost the connection to the job");
}

static int catch_resizing(void)
{
    sigset_t set;
    sigemptyset(&set);
    sigaddset(&set, SIGWINCH);
    sigprocmask(SIG_BLOCK, &set, NULL);
    return signalfd(-1, &set, SFD_CLOEXEC | SFD_NONBLOCK);
}

int session_run(struct channel *channel, int signals, bool pty, bool send_input)
{
    struct session session = { .channel = channel, .signals = signals, .reading = send_input };
    signal(SIGPIPE, SIG_IGN); /* so that the terminal is put back whatever happens */
    int resizing = pty ? catch_resizing() : -1;
    struct termios saved;
    bool is_raw = pty && send_input && tcgetattr(STDIN_FILENO, &saved) == 0;
    if (is_raw) {
        struct termios raw = saved;
        cfmakeraw(&raw);
        tcsetattr(STDIN_FILENO, TCSADRAIN, &raw);
    }
    if (!send_input)
        channel_send(channel, MESSAGE_DATA, &(struct stream_data){ .stream = STDIN_FILENO });

    take_messages(&session);
    while (!session.over)
        take_turn(&session, resizing);

    if (is_raw)
        tcsetattr(STDIN_FILENO, TCSADRAIN, &saved);
    if (session.reason)
        say_on_stderr("qrsh: %s", session.reason);
    free(session.reason);
    close_fd(&resizing);
    channel_close(channel);
    return session.status;
}
