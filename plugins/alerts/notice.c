#include "notice.h"

#include <errno.h>
#include <inttypes.h>
#include <signal.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#define SEARCH_PATH "PATH=/usr/local/sbin:/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin"

enum {
    MAX_SECONDS = 30,
    CHECKS_PER_SECOND = 100,
    MICROSECONDS_PER_SECOND = 1000000,
    LINE_SIZE = 512,
};

/* Strings that it owns, ended by NULL. */
struct words {
    char **items;
    size_t count;
    bool is_short; /* of memory */
};

/* One run of a command or of the mailer. */
struct delivery {
    const struct drover_services *core;
    struct words arguments;
    struct words environment;
    char *input;
};

static void add_word(struct words *words, const char *prefix, const char *text)
{
    char **items = reallocarray(words->items, words->count + 2, sizeof *items);
    if (items)
        words->items = items;
    if (items && asprintf(&items[words->count], "%s%s", prefix, text) >= 0)
        words->count++;
    else
        words->is_short = true;
    if (items)
        items[words->count] = NULL;
}

static void add_words(struct words *words, const char *const *more)
{
    for (; *more; more++)
        add_word(words, "", *more);
}

static void clear_words(struct words *words)
{
    for (size_t i = 0; i < words->count; i++)
        free(words->items[i]);
    free(words->items);
}

static void discard(struct delivery *delivery)
{
    clear_words(&delivery->arguments);
    clear_words(&delivery->environment);
    free(delivery->input);
    free(delivery);
}

/* In a process group of its own, so that all of it can be killed. Returns an error number. */
static int spawn(const struct delivery *delivery, int input, pid_t *pid)
{
    sigset_t all;
    sigfillset(&all);
    posix_spawnattr_t attributes;
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setsigdefault(&attributes, &all);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSID | POSIX_SPAWN_SETSIGDEF);
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, input, STDIN_FILENO);
    posix_spawn_file_actions_adddup2(&actions, STDERR_FILENO, STDOUT_FILENO);
    posix_spawn_file_actions_addclosefrom_np(&actions, STDERR_FILENO + 1);
    char **arguments = delivery->arguments.items;
    int error = posix_spawnp(pid, arguments[0], &actions, &attributes, arguments,
                             delivery->environment.items);
    posix_spawn_file_actions_destroy(&actions);
    posix_spawnattr_destroy(&attributes);
    return error;
}

static bool succeeds(pid_t pid)
{
    int status = 0;
    for (int check = 0; waitpid(pid, &status, WNOHANG) == 0; check++) {
        if (check >= MAX_SECONDS * CHECKS_PER_SECOND)
            kill(-pid, SIGKILL);
        usleep(MICROSECONDS_PER_SECOND / CHECKS_PER_SECOND);
    }
    return status == 0;
}

/* The text goes through a file in memory, so a program that never reads it blocks nobody. */
static void deliver(void *argument)
{
    struct delivery *delivery = argument;
    const char *program = delivery->arguments.items[0];
    pid_t pid = 0;
    int input = memfd_create("alert", MFD_CLOEXEC);
    bool has_input = input >= 0 && pwrite(input, delivery->input, strlen(delivery->input), 0) >= 0;
    int error = has_input ? spawn(delivery, input, &pid) : errno;
    if (input >= 0)
        close(input);
    if (error)
        delivery->core->log(DROVER_LOG_WARNING, "cannot run %s for an alert: %s", program,
                            strerror(error));
    else if (!succeeds(pid))
        delivery->core->log(DROVER_LOG_WARNING, "%s failed to pass an alert on", program);
    discard(delivery);
}

static void describe(struct words *environment, const struct drover_alert *alert, const char *state,
                     const char *root)
{
    char value[LINE_SIZE];
    snprintf(value, sizeof value, "%" PRId64, alert->value);
    add_word(environment, "", SEARCH_PATH);
    add_word(environment, "DROVER_ROOT=", root);
    add_word(environment, "DROVER_ALERT=", alert->name);
    add_word(environment, "DROVER_ALERT_STATE=", state);
    add_word(environment, "DROVER_ALERT_MEASURE=", alert->measure);
    add_word(environment, "DROVER_ALERT_VALUE=", value);
}

/* It takes over the arguments. */
static void post(const struct drover_observer_services *services, const struct drover_alert *alert,
                 const char *state, const char *headline, struct words *arguments)
{
    struct delivery *delivery = calloc(1, sizeof *delivery);
    if (!delivery) {
        clear_words(arguments);
        return;
    }
    *delivery = (struct delivery){ .core = services->core, .arguments = *arguments };
    describe(&delivery->environment, alert, state, services->directory());
    if (asprintf(&delivery->input, "%s\n%s", headline, alert->details) < 0)
        delivery->input = NULL;
    if (!delivery->input || arguments->is_short || delivery->environment.is_short ||
        services->run_later(deliver, delivery) < 0) {
        services->core->log(DROVER_LOG_WARNING, "there is no room to pass alert %s on",
                            alert->name);
        discard(delivery);
    }
}

void notice_give(const struct drover_observer_services *services, const struct drover_alert *alert,
                 const char *state)
{
    char headline[LINE_SIZE];
    snprintf(headline, sizeof headline, "Drover alert %.200s %s: %s is %" PRId64, alert->name,
             state, alert->measure, alert->value);
    bool is_raised = alert->value > alert->above;
    services->core->log(is_raised ? DROVER_LOG_WARNING : DROVER_LOG_INFO, "%s", headline);
    if (*alert->command) {
        struct words arguments = { 0 };
        add_words(&arguments, alert->command);
        post(services, alert, state, headline, &arguments);
    }
    if (*alert->addresses) {
        struct words arguments = { 0 };
        add_words(&arguments, (const char *const[]){ alert->mailer, "-s", headline, NULL });
        add_words(&arguments, alert->addresses);
        post(services, alert, state, headline, &arguments);
    }
}
