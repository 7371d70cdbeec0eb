/*
 * Sends the mail that jobs ask for with qsub -m. It has a thread of its own, so that a slow mailer
 * holds up neither the master nor another observer.
 */
#include <inttypes.h>
#include <pthread.h>
#include <stdlib.h>
#include <time.h>

#include "mailer.h"
#include "outbox.h"

enum {
    LINGER_SECONDS = 300 /* how long a master that has stopped goes on sending */
};

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static pthread_cond_t changed = PTHREAD_COND_INITIALIZER;
static struct outbox outbox;
static bool is_stopping;
static int64_t stop_time;

/* Only the master's loop uses these. */
static pthread_t sender;
static bool has_sender;

static int64_t seconds_now(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return now.tv_sec;
}

/* Waits for a letter. NULL once there is none and there will be no more. */
static struct letter *next_letter(bool *is_too_late)
{
    pthread_mutex_lock(&lock);
    struct letter *letter;
    while (!(letter = outbox_take(&outbox, is_stopping ? INT64_MAX : seconds_now())) &&
           !is_stopping) {
        if (outbox_is_idle(&outbox))
            pthread_cond_wait(&changed, &lock);
        else
            pthread_cond_clockwait(&changed, &lock, CLOCK_MONOTONIC,
                                   &(struct timespec){ .tv_sec = seconds_now() + 1 });
    }
    *is_too_late = is_stopping && seconds_now() - stop_time > LINGER_SECONDS;
    pthread_mutex_unlock(&lock);
    return letter;
}

static void *send_letters(void *unused)
{
    size_t abandoned = 0;
    bool is_too_late;
    for (struct letter *letter; (letter = next_letter(&is_too_late)); letter_destroy(letter)) {
        if (is_too_late)
            abandoned++;
        else
            mailer_send(outbox.core, letter);
    }
    if (abandoned)
        outbox.core->log(DROVER_LOG_WARNING, "the mailer was too slow for the last %zu letters",
                         abandoned);
    return unused;
}

static void observe(const struct drover_observer_services *services,
                    const struct drover_record *event)
{
    if (!services->text(event, "mail_to"))
        return;
    if (!has_sender) {
        outbox_init(&outbox, services->core);
        has_sender = pthread_create(&sender, NULL, send_letters, NULL) == 0;
    }
    struct letter *letter = has_sender ? letter_about(services, event) : NULL;
    if (!letter) {
        services->core->log(DROVER_LOG_WARNING, "there is no memory for mail about job %" PRId64,
                            services->integer(event, "job"));
        return;
    }
    int64_t rate = strtoll(services->setting("mail_rate"), NULL, 10);
    pthread_mutex_lock(&lock);
    outbox_add(&outbox, letter, services->text(event, "owner"), rate, seconds_now());
    pthread_cond_signal(&changed);
    pthread_mutex_unlock(&lock);
}

static void stop(void)
{
    pthread_mutex_lock(&lock);
    is_stopping = true;
    stop_time = seconds_now();
    pthread_cond_signal(&changed);
    pthread_mutex_unlock(&lock);
}

static void finish(void)
{
    if (has_sender)
        pthread_join(sender, NULL);
}

DROVER_EXPORT const struct drover_observer_ops drover_plugin = {
    .head = DROVER_PLUGIN_HEAD(struct drover_observer_ops, DROVER_KIND_OBSERVER, "mail"),
    .observe = observe,
    .stop = stop,
    .finish = finish,
};
