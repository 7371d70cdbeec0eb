/* The broker at work: its books, and the parts around them that do the I/O. */
#ifndef DROVER_LICENSE_OFFICE_H
#define DROVER_LICENSE_OFFICE_H

#include <drover/broker.h>

#include "fields.h"
#include "history.h"

enum {
    MAX_TICKETS = 200000
};

/* What has been done about a ticket outside the book. */
struct paperwork {
    int64_t row; /* in the store; 0 if it has none */
    bool is_unsaved;
    bool is_told_grant;
    enum obstacle told_obstacle;
    bool is_doubted;                /* its cluster has come back, and not mentioned it yet */
    int64_t call;                   /* of the script that waits for it, or 0 */
    bool is_impatient;              /* that one takes only what is free now */
    char why[DROVER_ERROR_MAX / 4]; /* a remote one: what the authority last said */
};

struct office {
    const struct drover_broker_services *services;
    int64_t clock_offset;
    struct book book;
    struct history history;
    int64_t last_row;
    int64_t history_saved;
    bool has_changed;      /* since the book was last settled */
    int64_t settled_until; /* if nothing changes */

    VECTOR(struct watch *) watches; /* readings.c */
    int64_t last_tag;

    VECTOR(char *) clients; /* clients.c: the clusters that are linked now */
    char *shared_status;    /* as they last got it */
    int64_t status_shared;  /* when that was last looked at */
    bool has_new_status;

    struct book remote; /* uplink.c: this cluster's tickets at its authority */
    char *uplink_fault; /* NULL while it is linked */
    json_t *remote_status;
};

/* office.c */

/* It is near the wall clock, but is never set. */
int64_t office_now(const struct office *office);
void office_start_clock(struct office *office);
struct paperwork *paperwork_of(struct ticket *ticket) SURE;
/* Sends a message to a peer, and releases it. */
void office_send(const struct office *office, const char *peer, json_t *message);
/* Ends a ticket of the book, and its row. */
void office_release(struct office *office, struct ticket *ticket);
/* Counts the start of a job in the history. */
void office_note_start(struct office *office, const struct ticket *ticket);
/* Notes that the server denied the job of a granted ticket. */
void office_note_denial(struct office *office, const struct ticket *ticket);
/* Writes the row of another scheduler's granted ticket. The master keeps its own. */
void office_save_ticket(struct office *office, struct ticket *ticket);
/* Writes the days that have changed, if that is due. Returns when it next is. */
int64_t office_save_history(struct office *office, int64_t now);
int office_restore(struct office *office, int64_t key, const char *text, struct drover_error *err);

/* readings.c: the settings of features, and asking their servers. */

void readings_configure(struct office *office);
/* Starts those that are due. Returns when the next one is. */
int64_t readings_work(struct office *office, int64_t now);
void readings_take(struct office *office, int64_t tag, const struct drover_sample *sample,
                   const char *fault);
void readings_clear(struct office *office);

/* status.c: the book, for people. */

/* An array with a member for each feature that is granted here, or that has tickets. */
json_t *status_of_features(const struct office *office) SURE;
/* An array of the tickets on a feature, or with "" on any. */
json_t *status_of_tickets(const struct office *office, const char *feature) SURE;
/* Why a ticket waits, without the numbers that keep changing. The caller frees it. */
char *status_obstacle(const struct ticket *ticket) SURE;
/* Those numbers, and any fault, for the feature of that name in such an array; or "". Likewise. */
char *status_summary(const json_t *features, const char *name) SURE;

/* clients.c: an authority's side of its links. */

void clients_linked(struct office *office, const char *cluster, bool is_up);
bool clients_is_linked(const struct office *office, const char *cluster);
void clients_receive(struct office *office, const char *cluster, const json_t *message);
/* Tells a ticket's cluster that it is granted, or why not. */
void clients_announce(const struct office *office, struct ticket *ticket);
/* Shares the status, if that is due. Returns when it next is. */
int64_t clients_work(struct office *office, int64_t now);

/* uplink.c: the other side. */

void uplink_linked(struct office *office, const char *fault);
void uplink_receive(struct office *office, const json_t *message);
/* Each tells the authority about a ticket of `remote`. The second also ends it. */
void uplink_put(struct office *office, struct ticket *ticket);
void uplink_drop(struct office *office, struct ticket *ticket);
void uplink_tell_denial(const struct office *office, const struct ticket *ticket);
/* The caller frees the result. */
char *uplink_explain(const struct office *office, struct ticket *ticket) SURE;

/* commands.c: `drover license`. */

void commands_serve(struct office *office, int64_t call, const struct drover_broker_caller *caller,
                    const json_t *request);
void commands_abandon(struct office *office, int64_t call);
/* Answers the script that waits for a ticket, if the time has come. It may end the ticket. */
void commands_announce(struct office *office, struct ticket *ticket);

#endif
