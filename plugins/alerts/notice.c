#include "notice.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

#define SEARCH_PATH "PATH=/usr/local/sbin:/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin"

enum {
    MAX_SECONDS = 30,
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

static void deliver(void *argument)
{
    struct delivery *delivery = argument;
    const struct drover_services *core = delivery->core;
    struct drover_program program = {
        .size = sizeof program,
        .words = (const char *const *)delivery->arguments.items,
        .environment = (const char *const *)delivery->environment.items,
        .input = delivery->input,
    };
    struct drover_error err;
    int status = DROVER_HAS(core, program_run)
                     ? core->program_run(&program, MAX_SECONDS, &err)
                     : core->fail(&err, "the master is older than this plugin; restart it");
    if (status < 0)
        core->log(DROVER_LOG_WARNING, "cannot run %s for an alert: %s", program.words[0],
                  err.message);
    else if (status != 0)
        core->log(DROVER_LOG_WARNING, "%s failed to pass an alert on", program.words[0]);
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
