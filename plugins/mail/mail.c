/* Sends the mail that jobs ask for with qsub -m, by running `MAILER -s SUBJECT ADDRESS...`. */
#include <ctype.h>
#include <errno.h>
#include <inttypes.h>
#include <signal.h>
#include <spawn.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

#include <drover/observer.h>

enum {
    MAX_ARGUMENTS = 64,
    MAILER_SECONDS = 30,
    CHECKS_PER_SECOND = 100,
    MICROSECONDS_PER_SECOND = 1000000,
    MS_PER_SECOND = 1000,
    BYTES_PER_MIB = 1 << 20,
};

/* U+0080 to U+009F in UTF-8, which some terminals obey as they do ESC. */
enum {
    UTF8_LATIN_LEAD = 0xc2,
    FIRST_HIGH_CONTROL = 0x80,
    LAST_HIGH_CONTROL = 0x9f
};

/* One block of strings, each ended by a NUL: the body, and then the mailer's arguments. */
struct letter {
    const struct drover_services *core;
    char *strings;
    size_t size;
};

struct subject {
    const struct drover_observer_services *services;
    const struct drover_record *event;
};

static const char *text(const struct subject *about, const char *field)
{
    const char *value = about->services->text(about->event, field);
    return value ? value : "";
}

static int64_t integer(const struct subject *about, const char *field)
{
    return about->services->integer(about->event, field);
}

static const char *headline(const struct subject *about)
{
    const char *type = text(about, "type");
    if (strcmp(type, "started") == 0)
        return "Started";
    if (strcmp(type, "suspended") == 0 || strcmp(type, "preempted") == 0)
        return "Suspended";
    if (strcmp(type, "requeued") == 0)
        return "Rescheduled";
    if (strcmp(type, "erred") == 0)
        return "Set in error state";
    return integer(about, "result.failed") ? "Aborted" : "Complete";
}

/* The core keeps control characters out of a job's name, so that cannot add a header. */
static void write_subject(FILE *out, const struct subject *about)
{
    if (integer(about, "array"))
        fprintf(out, "Job-array task %" PRId64 ".%" PRId64, integer(about, "job"),
                integer(about, "tasks.first"));
    else
        fprintf(out, "Job %" PRId64, integer(about, "job"));
    fprintf(out, " (%s) %s", text(about, "name"), headline(about));
}

static void write_time(FILE *out, const char *label, int64_t moment)
{
    time_t seconds = moment / MS_PER_SECOND;
    struct tm local;
    char date[sizeof "12/31/9999 23:59:59"];
    if (moment && localtime_r(&seconds, &local) &&
        strftime(date, sizeof date, "%m/%d/%Y %H:%M:%S", &local))
        fprintf(out, " %-16s = %s\n", label, date);
}

/* A reason may quote a path, and a line that starts with "~" is a command to some mailers. */
static void write_reason(FILE *out, const char *reason)
{
    fprintf(out, " %-16s = ", "Reason");
    for (const unsigned char *c = (const unsigned char *)reason; *c; c++) {
        bool is_high_control =
            c[0] == UTF8_LATIN_LEAD && c[1] >= FIRST_HIGH_CONTROL && c[1] <= LAST_HIGH_CONTROL;
        c += is_high_control;
        fputc(is_high_control || iscntrl(*c) ? ' ' : *c, out);
    }
    fputc('\n', out);
}

static void write_body(FILE *out, const struct subject *about)
{
    write_subject(out, about);
    fprintf(out, "\n %-16s = %s\n", "User", text(about, "owner"));
    fprintf(out, " %-16s = %s@%s\n", "Queue", text(about, "queue"), text(about, "host"));
    if (!integer(about, "result.end_time")) {
        write_time(out, "Time", integer(about, "time"));
        return;
    }
    write_time(out, "Start Time", integer(about, "result.start_time"));
    write_time(out, "End Time", integer(about, "result.end_time"));
    double cpu = about->services->real(about->event, "result.usage.user_seconds") +
                 about->services->real(about->event, "result.usage.system_seconds");
    fprintf(out, " %-16s = %.3f s\n", "CPU", cpu);
    fprintf(out, " %-16s = %.1f MiB\n", "Max rss",
            (double)integer(about, "result.usage.max_resident_bytes") / BYTES_PER_MIB);
    fprintf(out, " %-16s = %" PRId64 "\n", "Exit Status", integer(about, "result.exit_status"));
    if (*text(about, "result.reason"))
        write_reason(out, text(about, "result.reason"));
}

static void write_letter(FILE *out, const struct subject *about)
{
    write_body(out, about);
    fprintf(out, "%c%s%c-s%c", '\0', about->services->setting("mailer"), '\0', '\0');
    write_subject(out, about);
    fputc('\0', out);
    for (const char *c = text(about, "mail_to"); *c; c++)
        fputc(*c == ',' ? '\0' : *c, out);
    fputc('\0', out);
}

/* The body goes through a file in memory, so a mailer that never reads blocks nobody. */
static int spawn_mailer(char *const arguments[], const char *body, pid_t *pid)
{
    int input = memfd_create("mail", MFD_CLOEXEC);
    if (input < 0)
        return errno;
    int failure = pwrite(input, body, strlen(body), 0) < 0 ? errno : 0;
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, input, STDIN_FILENO);
    if (!failure)
        failure = posix_spawnp(pid, arguments[0], &actions, NULL, arguments, environ);
    posix_spawn_file_actions_destroy(&actions);
    close(input);
    return failure;
}

static int await_mailer(pid_t pid)
{
    int status = 0;
    for (int check = 0; waitpid(pid, &status, WNOHANG) == 0; check++) {
        if (check >= MAILER_SECONDS * CHECKS_PER_SECOND)
            kill(pid, SIGKILL);
        usleep(MICROSECONDS_PER_SECOND / CHECKS_PER_SECOND);
    }
    return status;
}

static void deliver(void *argument)
{
    struct letter *letter = argument;
    char *mailer = strchr(letter->strings, '\0') + 1;
    char *arguments[MAX_ARGUMENTS + 1] = { mailer };
    char *next = strchr(mailer, '\0') + 1;
    for (size_t i = 1; i < MAX_ARGUMENTS && next < letter->strings + letter->size; i++) {
        arguments[i] = next;
        next = strchr(next, '\0') + 1;
    }
    pid_t pid = 0;
    int failure = spawn_mailer(arguments, letter->strings, &pid);
    if (failure)
        letter->core->log(DROVER_LOG_WARNING,
                          "cannot run the mailer %s: %s; install one, or set the global \"mailer\"",
                          mailer, strerror(failure));
    else if (await_mailer(pid) != 0)
        letter->core->log(DROVER_LOG_WARNING, "%s failed to send \"%s\"", mailer, arguments[2]);
    free(letter->strings);
    free(letter);
}

static void observe(const struct drover_observer_services *services,
                    const struct drover_record *event)
{
    struct subject about = { services, event };
    if (!*text(&about, "mail_to"))
        return;
    struct letter *letter = calloc(1, sizeof *letter);
    FILE *out = letter ? open_memstream(&letter->strings, &letter->size) : NULL;
    if (out) {
        letter->core = services->core;
        write_letter(out, &about);
        if (fclose(out) == 0 && services->run_later(deliver, letter) == 0)
            return;
        free(letter->strings);
    }
    free(letter);
    services->core->log(DROVER_LOG_WARNING,
                        "too much mail is waiting; none goes out for job %" PRId64,
                        integer(&about, "job"));
}

DROVER_EXPORT const struct drover_observer_ops drover_plugin = {
    .head = DROVER_PLUGIN_HEAD(struct drover_observer_ops, DROVER_KIND_OBSERVER, "mail"),
    .observe = observe,
};
