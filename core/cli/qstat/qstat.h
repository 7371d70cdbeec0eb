/* qstat's parts: qstat.c reads the options and fetches, and the others print. */
#ifndef DROVER_CLI_QSTAT_QSTAT_H
#define DROVER_CLI_QSTAT_QSTAT_H

#include "cli/queues.h"

enum output_format {
    FORMAT_TEXT,
    FORMAT_XML,
    FORMAT_JSON
};

struct qstat_options {
    enum output_format format;
    struct selection selection;
    struct queue_filter filter;
    char *states;  /* -s */
    bool describe; /* -j */
    bool full;     /* -f */
    bool offers;   /* -F */
    struct texts wanted_offers;
    bool summary;      /* -g c */
    bool each_task;    /* -g d */
    bool each_slot;    /* -g t */
    bool task_columns; /* -t */
    bool extended;     /* -ext */
    bool urgency;      /* -urg */
    bool priorities;   /* -pri */
    bool requests;     /* -r */
    bool hide_empty;   /* -ne */
    bool no_binding;   /* -ncb */
    bool explain;
    bool wide;
};

/* A line of a listing: a running task, or all of a job's waiting tasks that are in one state. */
struct entry {
    const struct task_row *row;
    struct buffer tasks;                /* "3" or "1,5-9:1"; empty if the job is no array */
    const struct task_row *with_record; /* the job's row that has its record, or NULL */
};

struct listing {
    const struct qstat_options *options;
    struct task_rows rows;
    ARRAY_OF(struct entry) entries; /* running ones first */
    struct queue_rows queues;
    struct by_host queues_by_host;
    struct by_host entries_by_host; /* empty if there are no queues to show them under */
};

/* The sums over one cluster queue's instances. */
struct queue_summary {
    const char *name;
    double load; /* per processor; NaN if no host reports one */
    int64_t used;
    int64_t available;
    int64_t total;
    int64_t in_alarm;
    int64_t in_suspend_alarm;
    int64_t subordinated;
    int64_t calendar_suspended;
    int64_t calendar_disabled;
    int64_t closed;         /* in any of those five states, and not out of service */
    int64_t out_of_service; /* disabled, suspended or unknown */
    int64_t suspended;
    int64_t unknown;
    int64_t disabled;
    int64_t in_error;
    int64_t reserved;
};

/* Takes -xml or --json, which exclude each other. */
int choose_format(enum output_format *format, enum output_format wanted, struct drover_error *err);
/* What one of the job's hard requests adds to its urgency, as it is printed. */
struct label entry_contribution(const struct entry *entry, const char *resource);
/* A task's tickets of all kinds. */
double rating_tickets(const struct task_rating *rating);
/* Sums the instances from `*next` on that belong to one queue, and moves `*next` past them. */
struct queue_summary queues_summarise(const struct queue_rows *queues, size_t *next);
/* The record that came with a row. The caller clears it. */
struct job_record entry_record(const struct entry *entry);

void qstat_print_text(const struct listing *listing);
void qstat_print_xml(const struct listing *listing);
void qstat_print_json(const struct listing *listing);
/* The listings, and qstat -j. Each returns the exit status. */
int qstat_list(struct drover_client *client, const struct qstat_options *options);
int qstat_describe(struct drover_client *client, const struct qstat_options *options);

#endif
