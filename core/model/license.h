/*
 * Licences, as far as the core knows them: resources that a broker grants, and how a job asks for
 * them. The rules for granting are the broker's.
 *
 * A request is NAME=SEATS[:duration=TIME]. "&&" joins those that are needed together, and "||",
 * which binds less tightly, alternatives. In a job's -l list the first NAME is the item's name, and
 * all after its "=" is the value.
 */
#ifndef DROVER_MODEL_LICENSE_H
#define DROVER_MODEL_LICENSE_H

#include "model/config.h"
#include "model/resource.h"

enum {
    LICENSE_MAX_SEATS = 1000000,
    LICENSE_MAX_TERMS = 64, /* in a job's request, once its alternatives are multiplied out */
};

struct license_term {
    const struct resource *resource;
    int64_t seats;
    double seconds; /* for which they are promised; 0 if it does not say */
    size_t alternative;
};

/* In order of alternative, and with a resource once at most in each. */
struct license_terms {
    ARRAY_MEMBERS(struct license_term);
};

/* Appends what one item of -l asks for; nothing for "NAME=0". The caller clears the terms. */
int license_parse_item(const struct resources *resources, const struct setting *item,
                       struct license_terms *terms, struct drover_error *err);
/* The same for a request that is one string. */
int license_parse(const struct resources *resources, const char *text, struct license_terms *terms,
                  struct drover_error *err);
/* The same for all the licences among a job's hard requests. */
int license_gather(const struct resources *resources, const struct settings *requests,
                   struct license_terms *terms, struct drover_error *err);

/* The request as a broker gets it; NULL if there are no terms. The caller frees it. */
char *license_format(const struct license_terms *terms);
/* A copy of such a request without its durations, or NULL of NULL. The caller frees it. */
char *license_seats_only(const char *request);
/* Replaces the licences among `requests` by plain numbers: the most that any alternative needs. */
void license_write_down(const struct resources *resources, const struct license_terms *terms,
                        struct settings *requests);

/* A copy of a -l list without the blanks around "||" and "&&". The caller frees it. */
char *license_close_gaps(const char *list) NEVER_NULL;

/* Checks that a licence of the configuration makes sense, in itself and beside the complexes. */
int license_check(const struct config *config, const struct resources *resources,
                  const struct config_object *license, struct drover_error *err);
/* The `check` of attributes. */
int license_check_shares(const char *value, struct drover_error *err);
int license_check_statuses(const char *value, struct drover_error *err);

#endif
