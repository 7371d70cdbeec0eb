#include "shepherd/relay.h"

#include <errno.h>
#include <fcntl.h>
#include <pty.h>
#include <signal.h>
#include <sys/ioctl.h>
#include <sys/stat.h>
#include <termios.h>
#include <unistd.h>

#include "base/files.h"
#include "shepherd/display.h"
#include "shepherd/identity.h"
#include "wire/terminal_modes.h"

/* The owner's group, which the terminal gets, is no reason to write to it. */
#define TERMINAL_MODE 0600

enum {
    STREAM_COUNT = 3
};

struct relay {
    struct channel client;
    int streams[STREAM_COUNT]; /* our ends; -1 once closed. A terminal has no third */
    bool is_terminal;
    struct display *display; /* or NULL */
    struct buffer input;     /* not yet taken by the step */
    bool input_ended;
    bool line_is_open; /* the last input did not end in a line feed */
    bool result_sent;
    bool accepted;
    struct buffer early; /* messages that have to wait until then */
};

struct relay *relay_create(int client)
{
    struct relay *relay = xalloc(sizeof *relay);
    *relay = (struct relay){ .client = channel_open(client), .streams = { -1, -1, -1 } };
    return relay;
}

void relay_destroy(struct relay *relay)
{
    channel_close(&relay->client);
    for (int i = 0; i < STREAM_COUNT; i++)
        close_fd(&relay->streams[i]);
    display_destroy(relay->display);
    buffer_clear(&relay->input);
    buffer_clear(&relay->early);
    free(relay);
}

static void resize(const struct relay *relay, const struct window *window)
{
    struct winsize size = { .ws_row = (unsigned short)window->rows,
                            .ws_col = (unsigned short)window->columns };
    if (relay->is_terminal)
        ioctl(relay->streams[STDOUT_FILENO], TIOCSWINSZ, &size);
}

static int duplicate(int fd)
{
    return fcntl(fd, F_DUPFD_CLOEXEC, 0);
}

static void set_up_terminal(int terminal, const struct terminal_modes *modes)
{
    fchmod(terminal, TERMINAL_MODE);
    struct termios settings;
    if (tcgetattr(terminal, &settings) < 0)
        return;
    terminal_modes_apply(modes, &settings);
    tcsetattr(terminal, TCSANOW, &settings);
}

static int open_terminal(struct relay *relay, int step_ends[3])
{
    int master;
    int slave;
    if (openpty(&master, &slave, NULL, NULL, NULL) < 0)
        return -1;
    relay->is_terminal = true;
    relay->streams[STDIN_FILENO] = duplicate(master);
    relay->streams[STDOUT_FILENO] = duplicate(master);
    int status = relay->streams[STDIN_FILENO] < 0 || relay->streams[STDOUT_FILENO] < 0 ? -1 : 0;
    for (int i = 0; i < STREAM_COUNT; i++)
        if ((step_ends[i] = duplicate(slave)) < 0)
            status = -1;
    close_fd(&master);
    close_fd(&slave);
    return status;
}

static int open_pipes(struct relay *relay, int step_ends[3])
{
    for (int i = 0; i < STREAM_COUNT; i++) {
        int ends[2];
        if (pipe2(ends, O_CLOEXEC) < 0)
            return -1;
        step_ends[i] = ends[i == STDIN_FILENO ? 0 : 1];
        relay->streams[i] = ends[i == STDIN_FILENO ? 1 : 0];
    }
    return 0;
}

int relay_open_streams(struct relay *relay, const struct attachment *attachment,
                       const struct login *owner, int step_ends[3], struct drover_error *err)
{
    for (int i = 0; i < STREAM_COUNT; i++)
        step_ends[i] = -1;
    if ((attachment->pty ? open_terminal : open_pipes)(relay, step_ends) < 0)
        return FAIL(err, "cannot make the job's %s: %m", attachment->pty ? "terminal" : "pipes");
    for (int i = 0; i < STREAM_COUNT; i++) {
        /* Otherwise the job could not open its own /dev/stderr. */
        if (identity_give(owner, step_ends[i]) < 0)
            return FAIL(err, "cannot give the job its streams: %m");
        if (relay->streams[i] >= 0)
            set_nonblocking(relay->streams[i]);
    }
    if (relay->is_terminal)
        set_up_terminal(step_ends[STDIN_FILENO], &attachment->modes);
    resize(relay, &attachment->window);
    if (attachment->x11.cookie.size == 0)
        return 0;
    relay->display = display_create(err);
    return relay->display ? 0 : -1;
}

const struct display *relay_display(const struct relay *relay)
{
    return relay->display;
}

void relay_accept(struct relay *relay)
{
    relay->accepted = true;
    message_encode(&relay->client.out, MESSAGE_DONE, NULL);
    if (relay->early.size)
        buffer_add(&relay->client.out, relay->early.data, relay->early.size);
    buffer_clear(&relay->early);
    channel_flush(&relay->client);
}

void relay_tell(struct relay *relay, int stream, const struct buffer *text, bool on_terminal)
{
    struct buffer *out = relay->accepted ? &relay->client.out : &relay->early;
    struct buffer chunk = { 0 };
    for (size_t i = 0; i < text->size; i++) {
        if (on_terminal && text->data[i] == '\n')
            buffer_add_char(&chunk, '\r');
        buffer_add_char(&chunk, text->data[i]);
        if (chunk.size + 1 >= STREAM_CHUNK || i + 1 == text->size) {
            message_encode(out, MESSAGE_DATA,
                           &(struct stream_data){ stream, { chunk.data, chunk.size } });
            buffer_clear(&chunk);
        }
    }
}

void relay_refuse(struct relay *relay, const struct drover_error *err)
{
    message_encode_error(&relay->client.out, err);
    channel_flush(&relay->client);
    relay_destroy(relay);
}

static bool client_has_room(const struct relay *relay)
{
    return channel_unsent(&relay->client) < STREAM_WINDOW;
}

void relay_watch(const struct relay *relay, struct poll_set *set)
{
    short to_client = channel_unsent(&relay->client) ? POLLOUT : 0;
    *ARRAY_PUSH(set) = (struct pollfd){ .fd = relay->client.fd, .events = POLLIN | to_client };
    if (relay->input.size)
        *ARRAY_PUSH(set) = (struct pollfd){ .fd = relay->streams[STDIN_FILENO], .events = POLLOUT };
    for (int i = STDOUT_FILENO; i < STREAM_COUNT && client_has_room(relay); i++)
        *ARRAY_PUSH(set) = (struct pollfd){ .fd = relay->streams[i], .events = POLLIN };
    display_watch(relay->display, client_has_room(relay), set);
}

/* A terminal cannot be closed for writing alone, so the end of input is typed as a person would. */
static void type_end_of_input(struct relay *relay)
{
    struct termios settings = { .c_cc[VEOF] = CEOF };
    tcgetattr(relay->streams[STDIN_FILENO], &settings);
    for (int times = relay->line_is_open ? 2 : 1; times > 0; times--)
        buffer_add_char(&relay->input, (char)settings.c_cc[VEOF]);
}

static void take_input(struct relay *relay, const struct bytes *data)
{
    if (data->size) {
        buffer_add(&relay->input, data->data, data->size);
        relay->line_is_open = data->data[data->size - 1] != '\n';
    } else if (relay->is_terminal) {
        type_end_of_input(relay);
    } else {
        relay->input_ended = true;
    }
}

static void pass_signal(const struct step *step, int64_t number)
{
    if (number == SIGINT || number == SIGTERM || number == SIGHUP || number == SIGQUIT ||
        number == SIGUSR1 || number == SIGUSR2)
        step_signal(step, (int)number);
}

/* Returns false if the client is gone, or ignores the window. */
static bool hear_client(struct relay *relay, const struct step *step)
{
    if (channel_fill(&relay->client) < 0)
        return false;
    struct message message;
    struct drover_error err;
    int status;
    while ((status = channel_next(&relay->client, &message, &err)) > 0) {
        if (message.type == MESSAGE_DATA)
            take_input(relay, &((struct stream_data *)message.body)->data);
        else if (message.type == MESSAGE_SIGNAL)
            pass_signal(step, ((struct stream_number *)message.body)->number);
        else if (message.type == MESSAGE_RESIZE)
            resize(relay, message.body);
        else
            display_hear(relay->display, &message, &relay->client.out);
        message_clear(&message);
    }
    return status == 0 && relay->input.size <= 2 * (size_t)STREAM_WINDOW;
}

static void feed_step(struct relay *relay)
{
    int *fd = &relay->streams[STDIN_FILENO];
    ssize_t taken =
        relay->input.size && *fd >= 0 ? write(*fd, relay->input.data, relay->input.size) : 0;
    if (taken > 0) {
        buffer_consume(&relay->input, (size_t)taken);
        message_encode(&relay->client.out, MESSAGE_CREDIT, &(struct stream_number){ taken });
    }
    /* A step that has closed its input earns the client no credit, so that stops reading too. */
    if ((taken < 0 && errno != EAGAIN) || (relay->input_ended && relay->input.size == 0))
        close_fd(fd);
    if (*fd < 0)
        buffer_clear(&relay->input);
}

/* A process that is left behind may keep a terminal open; as with ssh, nobody waits for that. */
static void drain_step(struct relay *relay, int stream, bool over)
{
    char chunk[STREAM_CHUNK];
    while (relay->streams[stream] >= 0 && client_has_room(relay)) {
        ssize_t got = read(relay->streams[stream], chunk, sizeof chunk);
        if (got < 0 && errno == EAGAIN && !(over && relay->is_terminal))
            return;
        if (got <= 0)
            close_fd(&relay->streams[stream]);
        else
            message_encode(&relay->client.out, MESSAGE_DATA,
                           &(struct stream_data){ stream, { chunk, (size_t)got } });
    }
}

bool relay_pump(struct relay *relay, const struct step *step, bool over)
{
    if (!hear_client(relay, step) || channel_flush(&relay->client) < 0)
        return false;
    if (over && !relay->accepted)
        relay_accept(relay); /* the step never started, and its result says why */
    display_pump(relay->display, client_has_room(relay), &relay->client.out);
    feed_step(relay);
    drain_step(relay, STDERR_FILENO, over);
    drain_step(relay, STDOUT_FILENO, over);
    bool drained = relay->streams[STDOUT_FILENO] < 0 && relay->streams[STDERR_FILENO] < 0;
    if (over && drained && !relay->result_sent) {
        message_encode(&relay->client.out, MESSAGE_EXITED, &step->result);
        relay->result_sent = true;
        display_destroy(relay->display);
        relay->display = NULL;
    }
    if (channel_flush(&relay->client) < 0)
        return false;
    return !relay->result_sent || channel_unsent(&relay->client) > 0;
}
