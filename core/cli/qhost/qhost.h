/* qhost's parts: qhost.c reads the options and fetches, and the others print. */
#ifndef DROVER_CLI_QHOST_QHOST_H
#define DROVER_CLI_QHOST_QHOST_H

#include "cli/qstat/qstat.h"

struct qhost_view {
    enum output_format format;
    struct queue_filter filter;
    struct texts names;
    struct texts wanted_offers;
    struct job_query job_query;
    bool offers;
    bool jobs;
    bool queues;
    bool no_topology;

    struct host_rows host_rows;
    struct queue_rows queue_rows;
    struct task_rows task_rows;
};

enum qhost_style {
    AS_GIVEN,
    AS_TOPOLOGY,
    AS_LOAD,
    AS_MEMORY
};

struct qhost_column {
    const char *heading;
    int width; /* negative for one that is aligned to the left */
    const char *resource;
    const char *xml_name;
    enum qhost_style style;
};

extern const struct qhost_column qhost_columns[];
extern const size_t qhost_column_count;

/* Whether the options leave a column in. */
bool qhost_shows(const struct qhost_view *view, const struct qhost_column *column);
/* A host's value in a column, or "-" if it has none. */
struct label qhost_cell(const struct host_row *host, const struct qhost_column *column);
/* As task_next_share, for those on one host. */
bool qhost_next_share(const struct task_row *task, const struct host_row *host, size_t *position,
                      struct task_share *share);
/* The value of a resource, as -F shows it. The caller frees it. */
char *qhost_format_offer(const struct offer_row *offer);

/* The line of headings, and the rule below it. */
void qhost_print_heading(const struct qhost_view *view);
/* These print one host, from a view that has only that host's queues and tasks. */
void qhost_print_text(const struct qhost_view *view, const struct host_row *host);
void qhost_print_xml(const struct qhost_view *view, const struct host_row *host);

#endif
