#include "cli/cli.h"

#include <errno.h>
#include <signal.h>
#include <stdarg.h>
#include <stdio.h>
#include <sys/signalfd.h>
#include <unistd.h>

static __attribute__((format(printf, 2, 0))) void say_to(FILE *out, const char *format,
                                                         va_list arguments)
{
    char *text = xvformat(format, arguments);
    struct buffer line = { 0 };
    text_add_printable(&line, text);
    buffer_add_char(&line, '\n');
    fputs(line.data, out);
    buffer_clear(&line);
    free(text);
}

void say(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    say_to(stdout, format, arguments);
    va_end(arguments);
}

void say_on_stderr(const char *format, ...)
{
    fflush(stdout);
    va_list arguments;
    va_start(arguments, format);
    say_to(stderr, format, arguments);
    va_end(arguments);
}

int complain(const struct drover_error *err, int status)
{
    say_on_stderr("%s: %s", program_invocation_short_name, err->message);
    return status;
}

/* Appends at most `limit` characters, and returns how many. */
static size_t add_characters(struct buffer *line, const char *text, size_t limit)
{
    size_t plain = 0;
    while (plain < limit && text[plain] >= ' ' && text[plain] <= '~')
        plain++;
    if (plain == limit || !text[plain]) {
        buffer_add(line, text, plain);
        return plain;
    }
    size_t end = line->size;
    text_add_printable(line, text);
    size_t count = 0;
    for (; end < line->size && count < limit; count++)
        end += text_utf8_length(line->data + end);
    line->size = end;
    buffer_grew(line, 0);
    return count;
}

void add_cell(struct buffer *line, const char *text, size_t width, bool cut)
{
    size_t count = add_characters(line, text, cut ? width : SIZE_MAX);
    buffer_add_blanks(line, (count < width ? width - count : 0) + 1);
}

size_t cell_width(const char *text)
{
    struct buffer scratch = { 0 };
    size_t width = add_characters(&scratch, text, SIZE_MAX);
    buffer_clear(&scratch);
    return width;
}

void put_line(struct buffer *line)
{
    puts(buffer_text(line));
    buffer_clear(line);
}

void put_rule(char c, size_t length)
{
    while (length-- > 0)
        putchar(c);
    putchar('\n');
}

int catch_interruptions(void)
{
    static const int numbers[] = { SIGINT, SIGTERM, SIGHUP, SIGQUIT };
    sigset_t set;
    sigemptyset(&set);
    for (size_t i = 0; i < LENGTH_OF(numbers); i++) {
        /* Under nohup, say, a signal is ignored and should stay so. */
        struct sigaction action;
        if (sigaction(numbers[i], NULL, &action) == 0 && action.sa_handler != SIG_IGN)
            sigaddset(&set, numbers[i]);
    }
    sigprocmask(SIG_BLOCK, &set, NULL);
    return signalfd(-1, &set, SFD_CLOEXEC | SFD_NONBLOCK);
}

int take_signal(int fd)
{
    struct signalfd_siginfo info;
    return read(fd, &info, sizeof info) == sizeof info ? (int)info.ssi_signo : 0;
}
