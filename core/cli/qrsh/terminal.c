#include "cli/qrsh/terminal.h"

#include <poll.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include "wire/terminal_modes.h"

/* As much as Linux keeps of a terminal's input. */
enum {
    TYPE_AHEAD_BYTES = 4096
};

struct window terminal_window(void)
{
    struct winsize size = { 0 };
    for (int fd = STDIN_FILENO; fd <= STDERR_FILENO; fd++)
        if (ioctl(fd, TIOCGWINSZ, &size) == 0)
            break;
    return (struct window){ .rows = size.ws_row, .columns = size.ws_col };
}

struct terminal_modes terminal_current_modes(void)
{
    struct terminal_modes modes = { 0 };
    struct termios settings;
    if (tcgetattr(STDIN_FILENO, &settings) == 0)
        terminal_modes_read(&modes, &settings);
    return modes;
}

static bool has_input(void)
{
    struct pollfd input = { .fd = STDIN_FILENO, .events = POLLIN };
    return poll(&input, 1, 0) > 0 && input.revents == POLLIN;
}

/* Linux would turn a Ctrl-D that is still waiting into a NUL as the terminal becomes raw. */
static void read_lines(const struct termios *settings, struct buffer *typed)
{
    while ((settings->c_lflag & ICANON) && typed->size < TYPE_AHEAD_BYTES && has_input()) {
        char line[TYPE_AHEAD_BYTES];
        ssize_t got = read(STDIN_FILENO, line, sizeof line);
        if (got < 0)
            return;
        buffer_add(typed, line, (size_t)got);
        if (got == 0 || line[got - 1] != '\n')
            buffer_add_char(typed, (char)settings->c_cc[VEOF]);
    }
}

void terminal_take(struct terminal *terminal, struct buffer *typed)
{
    terminal->is_taken = tcgetattr(STDIN_FILENO, &terminal->saved) == 0;
    if (terminal->is_taken)
        read_lines(&terminal->saved, typed);
    terminal_retake(terminal);
}

void terminal_retake(const struct terminal *terminal)
{
    if (!terminal->is_taken)
        return;
    struct termios raw = terminal->saved;
    cfmakeraw(&raw);
    tcsetattr(STDIN_FILENO, TCSADRAIN, &raw);
}

void terminal_give_back(struct terminal *terminal)
{
    if (terminal->is_taken)
        tcsetattr(STDIN_FILENO, TCSADRAIN, &terminal->saved);
    terminal->is_taken = false;
}
