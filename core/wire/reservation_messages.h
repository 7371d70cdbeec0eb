/* The bodies of the messages about reservations and maintenance windows. */
#ifndef DROVER_WIRE_RESERVATION_MESSAGES_H
#define DROVER_WIRE_RESERVATION_MESSAGES_H

#include "model/reservation_record.h"

/* Of the start, the end and the duration, the master works out those that are 0. */
struct reservation_order {
    struct reservation_record record;
    int64_t duration; /* milliseconds */
    bool only_checks;
};

struct reservation_report {
    struct reservation_record record;
    struct texts overlaps; /* for a new window: the jobs and reservations that reach into it */
};

struct reservation_reports {
    ARRAY_MEMBERS(struct reservation_report);
};

/* With no targets, all of the users'. Names, too, count only among those. */
struct reservation_query {
    bool is_maintenance;
    struct texts targets; /* ids, and patterns for names */
    struct texts users;   /* patterns; the caller, if there are none */
    bool force;           /* for a cancellation: do not wait for the hosts of its jobs */
};

extern const struct schema reservation_order_schema, reservation_report_schema,
    reservation_query_schema;

#endif
