#include "base/log.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/syslog.h>
#include <sys/un.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/files.h"
#include "base/text.h"

#define SYSLOG "syslog"
#define FILE_MODE 0600

enum {
    LINE_MAX_BYTES = 2048,
    HOST_SIZE = 256
};

static const struct {
    const char *name;
    int priority;
} levels[] = {
    [DROVER_LOG_ERROR] = { "error", LOG_ERR },
    [DROVER_LOG_WARNING] = { "warning", LOG_WARNING },
    [DROVER_LOG_INFO] = { "info", LOG_INFO },
};

static struct {
    int64_t job;
    char host[HOST_SIZE];
} topic;

static struct sockaddr_un syslog_address;

/* That is how a helper, which reads no settings, knows. */
static bool goes_to_syslog(void)
{
    int type = 0;
    socklen_t size = sizeof type;
    return getsockopt(STDERR_FILENO, SOL_SOCKET, SO_TYPE, &type, &size) == 0 && type == SOCK_DGRAM;
}

/*
 * Not syslog(3), which would block a daemon while the logger is behind. It connects first because
 * sending to a logger that has gone makes the socket forget its name, and helpers, which share the
 * socket, know the name from nowhere else. One that has become a user may not connect, but may
 * send.
 */
static void send_to_syslog(const struct buffer *line)
{
    struct sockaddr_un logger = syslog_address;
    socklen_t size = sizeof logger;
    getpeername(STDERR_FILENO, (struct sockaddr *)&logger, &size);
    if (connect(STDERR_FILENO, (struct sockaddr *)&logger, sizeof logger) == 0 || errno == EACCES)
        send(STDERR_FILENO, line->data, line->size, MSG_DONTWAIT);
}

static void add_fields(struct buffer *line, int64_t job, const char *host)
{
    if (job)
        buffer_printf(line, " job=%" PRId64, job);
    if (*host) {
        buffer_add_text(line, " host=");
        text_add_printable(line, host);
    }
}

static void write_line(enum drover_log_level level, int64_t job, const char *host,
                       const char *message)
{
    size_t rank = (size_t)level < LENGTH_OF(levels) ? level : DROVER_LOG_INFO;
    bool is_syslog = goes_to_syslog();
    int64_t now = clock_now();
    struct buffer line = { 0 };
    if (is_syslog)
        buffer_printf(&line, "<%d>", LOG_DAEMON | levels[rank].priority);
    else
        buffer_printf(&line, "%s.%03d ", clock_format(now, TIME_ISO).text,
                      (int)(now % MS_PER_SECOND));
    buffer_printf(&line, "%s[%d]%s %s", program_invocation_short_name, (int)getpid(),
                  is_syslog ? ":" : "", levels[rank].name);
    add_fields(&line, job ? job : topic.job, text_or(host, topic.host));
    buffer_add_text(&line, ": ");
    text_add_printable(&line, message);
    buffer_add_char(&line, '\n');
    if (is_syslog)
        send_to_syslog(&line);
    else
        write_all(STDERR_FILENO, line.data, line.size);
    buffer_clear(&line);
}

__attribute__((format(printf, 4, 0))) static void format_line(enum drover_log_level level,
                                                              int64_t job, const char *host,
                                                              const char *format, va_list arguments)
{
    int saved_errno = errno;
    char message[LINE_MAX_BYTES];
    vsnprintf(message, sizeof message, format, arguments);
    write_line(level, job, host, message);
    errno = saved_errno;
}

void log_line(enum drover_log_level level, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    format_line(level, 0, NULL, format, arguments);
    va_end(arguments);
}

void log_about(enum drover_log_level level, int64_t job, const char *host, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    format_line(level, job, host, format, arguments);
    va_end(arguments);
}

void log_set_topic(int64_t job, const char *host)
{
    topic.job = job;
    snprintf(topic.host, sizeof topic.host, "%s", host);
}

/* NULL if the destination is not syslog. */
static const char *socket_of(const char *destination)
{
    if (strcasecmp(destination, SYSLOG) == 0)
        return _PATH_LOG;
    bool has_path = strncasecmp(destination, SYSLOG ":/", strlen(SYSLOG ":/")) == 0;
    return has_path ? destination + strlen(SYSLOG ":") : NULL;
}

int log_check_destination(const char *destination, struct drover_error *err)
{
    const char *socket_path = socket_of(destination);
    if (socket_path && strlen(socket_path) >= sizeof syslog_address.sun_path)
        return INVALID(err, "the path of a socket has at most %zu bytes",
                       sizeof syslog_address.sun_path - 1);
    if (socket_path || *destination == '/' || strcasecmp(destination, "stderr") == 0)
        return 0;
    return INVALID(err,
                   "\"%s\" is none of stderr, syslog, syslog:/SOCKET and a file's absolute path",
                   destination);
}

static int open_syslog(const char *path)
{
    syslog_address = (struct sockaddr_un){ .sun_family = AF_UNIX };
    snprintf(syslog_address.sun_path, sizeof syslog_address.sun_path, "%s", path);
    int fd = socket(AF_UNIX, SOCK_DGRAM | SOCK_CLOEXEC, 0);
    if (fd >= 0 && connect(fd, (struct sockaddr *)&syslog_address, sizeof syslog_address) < 0)
        close_fd(&fd);
    return fd;
}

int log_redirect(const char *destination, struct drover_error *err)
{
    const char *socket_path = socket_of(destination);
    if (!socket_path && *destination != '/')
        return 0;
    int fd = socket_path ? open_syslog(socket_path)
                         : open(destination, O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC, FILE_MODE);
    if (fd < 0)
        return FAIL(err, "cannot log to %s: %m", text_or(socket_path, destination));
    dup2(fd, STDERR_FILENO);
    close_fd(&fd);
    return 0;
}
