/*
 * A job's record as the master keeps it: encoded, and in pieces. Jobs have their owner, request,
 * command and directories in common with many others, so each piece is kept once, on a *shelf*.
 */
#ifndef DROVER_MASTER_DOSSIER_H
#define DROVER_MASTER_DOSSIER_H

#include "base/map.h"
#include "model/job.h"
#include "wire/codec_deal.h"

/* What is asked of a job too often to decode its record each time. */
struct job_terms {
    char *project;
    char *department;
    char *account;
    char *mail_when;
    char *mail_to;
    int64_t uid;
    int64_t reservation;
    int64_t drmaa_session;
    int64_t max_running;
    int64_t rerun; /* enum answer */
    bool interactive;
    bool immediate;
};

/* The same piece has the same address. */
struct dossier {
    struct piece *terms; /* the owner, and every option that bears on scheduling but the request */
    struct piece *request;
    struct piece *places; /* its directories and its command */
    char name[];          /* and after it, all the rest */
};

/* What a record says of this one job, as far as it must be known at once. */
struct job_heading {
    int64_t id;
    int64_t submit_time;
    int64_t not_before;
    bool array;
    bool immediate;
    bool has_dialect; /* other than Grid Engine's */
    bool has_dependencies;
};

/* It starts zeroed. */
struct shelf {
    struct map pieces;
    struct buffer hands[DEAL_HANDS]; /* room to work in */
    struct buffer draft;
};

/* Checks an encoded job_record, and files it. NULL if it is malformed, or lacks a name or owner. */
struct dossier *dossier_create(struct shelf *shelf, const struct bytes *encoded,
                               struct job_heading *heading);
/* The same in two steps. The draft lasts until the next, and its bytes must become one dossier. */
const struct buffer *dossier_draft(struct shelf *shelf, const struct bytes *encoded,
                                   struct job_heading *heading);
struct dossier *dossier_from_draft(const void *draft, size_t size) NEVER_NULL;
void dossier_destroy(struct shelf *shelf, struct dossier *dossier);

/* Fills in the record, all but its id and time of submission. The caller clears it. */
void dossier_read(const struct dossier *dossier, struct job_record *record);
const struct job_terms *dossier_terms(const struct dossier *dossier) NEVER_NULL;
/* The request as accounting shows it, or NULL. It lasts as long as the dossier. */
const char *dossier_category(const struct dossier *dossier);

/* Every dossier has been destroyed. */
void shelf_clear(struct shelf *shelf);

#endif
