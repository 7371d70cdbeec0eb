/*
 * A broker grants what jobs need from outside the cluster: the configuration's licences. When a
 * job has a place to run, the master opens a *ticket* and the job is *acquiring*. The broker
 * answers, at once or much later. A task starts only on a granted ticket, and keeps it to its end.
 *
 * A master has one broker. Its operations run on the master's loop and must not block. Services may
 * be called only from within an operation; none of them calls an operation before it returns.
 * Strings last for the call that they are passed to.
 *
 * A request reads "a=1:duration=600&&b=2||c=1": alternatives between "||", the preferred one first,
 * each with what is needed together. A duration is in seconds, or INFINITY.
 */
#ifndef DROVER_BROKER_H
#define DROVER_BROKER_H

#include <stdbool.h>

#include <drover/plugin.h>

/* As a peer's name: the cluster that this one has joined. Other peers have joined this one. */
#define DROVER_AUTHORITY ""
#define DROVER_BROKER_NEVER INT64_MAX

struct drover_sample; /* the values that a sensor has reported */

/* Who uses a ticket. */
struct drover_ticket_use {
    uint32_t size;
    const char *granted; /* one alternative of the request */
    const char *project; /* "" for none */
    const char *job;     /* "7", or "7.3" for a task */
    const char *user;
    const char *hosts; /* with commas between them */
    int64_t age;       /* the milliseconds since it started */
};

/* Who runs a command. */
struct drover_broker_caller {
    uint32_t size;
    const char *user;
    const char *host;
    bool is_operator; /* or a manager */
    bool may_change; /* false while the store fails, and for root on a host that is no admin host */
};

struct drover_broker_services {
    uint32_t size;
    const struct drover_services *core;

    /* The name of each licence of the configuration in turn, and then NULL. */
    const char *(*name)(size_t index);
    /* An attribute of one. The number is that of a count, a truth value or a time in seconds. */
    const char *(*setting)(const char *name, const char *attribute);
    double (*setting_number)(const char *name, const char *attribute);

    /* Answers to `acquire`. Until one comes, or for a second, room is kept for the job. */
    void (*grant)(int64_t ticket, const char *alternative);
    void (*defer)(int64_t ticket);

    /*
     * Rows of state, with keys from 0. They join the master's next commit, and no start, answer or
     * message that comes after them leaves before they are durable.
     */
    void (*save)(int64_t key, const char *text);
    void (*forget)(int64_t key);

    /* Each ends a `command`. */
    void (*answer)(int64_t call, const char *text);
    void (*refuse)(int64_t call, enum drover_error_code code, const char *message);

    /* Sends to a peer, in order. It is lost only if the link is, which `linked` then tells. */
    void (*send)(const char *peer, const char *text);

    /*
     * Has a sensor plugin take one sample, in a process of its own; `sampled` brings the result.
     * `settings` are what the sensor's `setting` gives: names and values in turn, and then NULL.
     */
    void (*sample)(int64_t tag, const char *sensor, const char *const *settings, double seconds);
    /* A value that the sensor reported as text, or NULL. */
    const char *(*value)(const struct drover_sample *sample, const char *name);
};

/* Those up to `explain` are required. */
struct drover_broker_ops {
    struct drover_plugin_head head;
    int (*create)(const struct drover_broker_services *services, void **self,
                  struct drover_error *err);
    void (*destroy)(void *self);
    /* The settings are new. It is also the first call after `create`. */
    void (*configure)(void *self);

    /* Tickets are numbered at random. Those that no task uses are gone after a restart. */
    void (*acquire)(void *self, int64_t ticket, const char *request, const char *project);
    /* A task starts on a ticket. After a restart, this tells of each one that runs. */
    void (*begin)(void *self, int64_t ticket, const struct drover_ticket_use *use);
    /* The ticket is over, whether it was waiting, granted or used. */
    void (*release)(void *self, int64_t ticket);
    /*
     * Is called after any other operation, before the next commit. Returns the milliseconds after
     * which it wants to be called anyway, or DROVER_BROKER_NEVER.
     */
    int64_t (*work)(void *self);
    /* Writes why a ticket waits, for `drover why`. */
    void (*explain)(void *self, int64_t ticket, char *text, size_t size);

    /* So many more tasks than have tickets wait behind this one, for the same. */
    void (*count_behind)(void *self, int64_t ticket, int64_t tasks);
    /* Before `release`: whether a task that exited so was denied its grant, and is to wait again.
     */
    bool (*judge_exit)(void *self, int64_t ticket, int exit_status);
    /* After a restart, gives back each saved row, in order and before any ticket. */
    int (*restore)(void *self, int64_t key, const char *text, struct drover_error *err);

    /* A request of `drover license`, to be answered or refused now or later. */
    void (*command)(void *self, int64_t call, const struct drover_broker_caller *caller,
                    const char *text);
    /* Its caller has gone before the answer. */
    void (*abandon)(void *self, int64_t call);

    /* The link to a peer is up, with no `fault`, or down for that reason. */
    void (*linked)(void *self, const char *peer, const char *fault);
    void (*receive)(void *self, const char *peer, const char *text);

    /* Either `sample` or `fault` is NULL. */
    void (*sampled)(void *self, int64_t tag, const struct drover_sample *sample, const char *fault);

    /* Why a licence's readings are too old to grant seats on, until the next call; or NULL. */
    const char *(*staleness)(void *self, const char *name);
};

#endif
