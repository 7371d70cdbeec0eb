#include "cli/qrsh/session.h"

#include <errno.h>
#include <limits.h>
#include <poll.h>
#include <signal.h>
#include <string.h>
#include <sys/param.h>
#include <sys/signalfd.h>
#include <unistd.h>

#include "base/files.h"
#include "cli/qrsh/terminal.h"

/*
 * As ssh does for a session that broke. A job that ignores three interruptions is left, and dies.
 */
enum {
    EXIT_BROKEN = 255,
    MAX_INTERRUPTIONS = 3
};

struct session {
    struct channel *channel;
    const struct session_plan *plan;
    struct terminal terminal;
    int signals;
    bool reading;
    int64_t unacknowledged;
    int interruptions;
    bool over;
    int status;
    char *reason;
    int log_failure; /* an errno, or 0 */
};

static void end_session(struct session *session, int status, const char *reason)
{
    if (session->over)
        return;
    session->over = true;
    session->status = status;
    session->reason = xstrdup(reason);
}

/* No bytes mean the end of the input. */
static void send_input(struct session *session, struct bytes input)
{
    session->unacknowledged += (int64_t)input.size;
    channel_send(session->channel, MESSAGE_DATA, &(struct stream_data){ STDIN_FILENO, input });
}

static void read_input(struct session *session)
{
    char chunk[STREAM_CHUNK];
    ssize_t got = read(STDIN_FILENO, chunk, sizeof chunk);
    if (got < 0 && (errno == EAGAIN || errno == EINTR))
        return;
    session->reading = got > 0;
    send_input(session, (struct bytes){ chunk, got > 0 ? (size_t)got : 0 });
}

/* A full disk is no reason to end somebody's work. */
static void write_log(struct session *session, const struct bytes *output)
{
    int log = session->plan->log;
    if (log >= 0 && !session->log_failure && write_all(log, output->data, output->size) < 0)
        session->log_failure = errno;
}

/* In pieces that cannot block, so that a reader who has stopped cannot keep a signal waiting. */
static void write_output(struct session *session, const struct stream_data *output)
{
    int fd = output->stream == STDERR_FILENO ? STDERR_FILENO : STDOUT_FILENO;
    write_log(session, &output->data);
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
        else
            x11_hear(session->plan->x11, &message, &session->channel->out);
        message_clear(&message);
    }
    if (status < 0)
        end_session(session, EXIT_BROKEN, err.message);
}

static void send_window(const struct session *session)
{
    struct window window = terminal_window();
    channel_send(session->channel, MESSAGE_RESIZE, &window);
}

static void pass_signal(struct session *session, int number)
{
    if (number == SIGCONT)
        terminal_retake(&session->terminal);
    if (number == SIGWINCH || number == SIGCONT)
        send_window(session);
    else if (number == SIGHUP || ++session->interruptions >= MAX_INTERRUPTIONS)
        end_session(session, EXIT_SIGNAL_BASE + number, NULL);
    else
        channel_send(session->channel, MESSAGE_SIGNAL, &(struct stream_number){ number });
}

static void take_turn(struct session *session, int terminal_signals)
{
    enum {
        SHEPHERD,
        INPUT,
        INTERRUPTIONS,
        TERMINAL_SIGNALS
    };
    bool wants_input = session->reading && session->unacknowledged < STREAM_WINDOW;
    short to_shepherd = channel_unsent(session->channel) ? POLLOUT : 0;
    struct poll_set set = { 0 };
    *ARRAY_PUSH(&set) =
        (struct pollfd){ .fd = session->channel->fd, .events = POLLIN | to_shepherd };
    *ARRAY_PUSH(&set) = (struct pollfd){ .fd = wants_input ? STDIN_FILENO : -1, .events = POLLIN };
    *ARRAY_PUSH(&set) = (struct pollfd){ .fd = session->signals, .events = POLLIN };
    *ARRAY_PUSH(&set) = (struct pollfd){ .fd = terminal_signals, .events = POLLIN };
    x11_watch(session->plan->x11, &set);
    poll(set.items, set.count, WAIT_FOREVER);

    /* Signals first: what is typed after a change of size must find the new one. */
    for (size_t i = INTERRUPTIONS; i <= TERMINAL_SIGNALS; i++)
        if (set.items[i].revents)
            pass_signal(session, take_signal(set.items[i].fd));
    if (set.items[INPUT].revents)
        read_input(session);
    x11_pump(session->plan->x11, &session->channel->out);
    channel_flush(session->channel);
    bool gone = set.items[SHEPHERD].revents && channel_fill(session->channel) < 0;
    take_messages(session);
    if (gone)
        end_session(session, EXIT_BROKEN, "lost the connection to the job");
    ARRAY_CLEAR(&set);
}

static int catch_terminal_signals(void)
{
    sigset_t set;
    sigemptyset(&set);
    sigaddset(&set, SIGWINCH);
    sigaddset(&set, SIGCONT);
    sigprocmask(SIG_BLOCK, &set, NULL);
    return signalfd(-1, &set, SFD_CLOEXEC | SFD_NONBLOCK);
}

static void hand_over_terminal(struct session *session)
{
    send_window(session); /* it may have changed while a prolog ran */
    if (!session->plan->sends_input)
        return;
    struct buffer typed = { 0 };
    terminal_take(&session->terminal, &typed);
    if (typed.size)
        send_input(session, (struct bytes){ typed.data, typed.size });
    buffer_clear(&typed);
}

static void tell_of_troubles(const struct session *session)
{
    const char *command = program_invocation_short_name;
    if (session->reason)
        say_on_stderr("%s: %s", command, session->reason);
    if (session->log_failure)
        say_on_stderr("%s: the log \"%s\" is incomplete: %s", command, session->plan->log_path,
                      strerror(session->log_failure));
}

int session_run(struct channel *channel, int signals, const struct session_plan *plan)
{
    struct session session = {
        .channel = channel, .plan = plan, .signals = signals, .reading = plan->sends_input
    };
    /* So that the terminal is put back whatever happens. */
    signal(SIGPIPE, SIG_IGN);
    signal(SIGXFSZ, SIG_IGN);
    int terminal_signals = plan->pty ? catch_terminal_signals() : -1;
    if (plan->pty)
        hand_over_terminal(&session);
    if (!plan->sends_input)
        send_input(&session, (struct bytes){ 0 });

    take_messages(&session);
    while (!session.over)
        take_turn(&session, terminal_signals);

    terminal_give_back(&session.terminal);
    tell_of_troubles(&session);
    free(session.reason);
    close_fd(&terminal_signals);
    channel_close(channel);
    return session.status;
}
