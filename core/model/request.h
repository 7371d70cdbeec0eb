/* What a job asks for: everything that decides where it can run. Every front end builds this. */
#ifndef DROVER_MODEL_REQUEST_H
#define DROVER_MODEL_REQUEST_H

#include "model/resource.h"
#include "model/setting.h"

#define SLOTS_MAX INT64_C(9999999)

enum {
    REQUEST_MAX_ITEMS = 256,
    REQUEST_MAX_SELECTIONS = 8,
    REQUEST_MAX_ORDER = 4
};

struct request {
    struct settings hard;     /* -l */
    struct settings soft;     /* -soft -l */
    struct texts hard_queues; /* -q, as patterns */
    struct texts soft_queues;
    char *pe; /* a pattern; NULL for a serial job */
    int64_t min_slots;
    int64_t max_slots;
    struct integers
        slot_gaps; /* the first and last of each run of counts between those that will not do */
    bool reserve;  /* -R y */
    struct texts select;        /* -select: formulas that must all be true */
    struct texts users;         /* in a filter: only what one of these may use */
    struct texts master_queues; /* -masterq: where the script may run */
    char *spread;     /* -par, in place of the parallel environment's allocation_rule; or NULL */
    char *checkpoint; /* -ckpt */
    char *binding;    /* see binding.h; NULL for none */
    char *mbind;
    struct texts order; /* formulas: the lowest go first, before the placement policy has its say */
};

enum allocation_rule {
    RULE_ONE_HOST,
    RULE_FILL_UP,
    RULE_ROUND_ROBIN,
    RULE_FIXED
};

/* How a job's slots are spread over hosts. */
struct spread {
    enum allocation_rule rule;
    int64_t slots_per_host; /* with RULE_FIXED */
};

extern const struct schema request_schema;

/* Reads an allocation_rule. */
int spread_parse(const char *text, struct spread *spread, struct drover_error *err);

/* Reads "N", "A-B", "-B" or "A-", or several of them with commas, into the request's slots. */
int request_parse_slots(struct request *request, const char *text, struct drover_error *err);
/* "2", "2-4" or "2,4,8-16". */
struct label request_format_slots(const struct request *request);
/* The highest count up to `slots` that is in none of the request's gaps. */
int64_t request_round_slots(const struct request *request, int64_t slots);
/* Checks the slots of a parallel job, and forgets gaps that a verifier's new bounds have outdated.
 */
int request_normalise_slots(struct request *request, struct drover_error *err);
/* The fewest slots that will do. */
int64_t request_slots(const struct request *request);

/*
 * Checks one requested resource. On success `*resource` is its definition, and the caller frees
 * `value->text`.
 */
int request_parse_item(const struct resources *resources, const struct setting *item,
                       const struct resource **resource, struct value *value,
                       struct drover_error *err);
/* Checks a request, spells resources by their full names, once each, and puts times in seconds. */
int request_normalise(struct request *request, const struct resources *resources,
                      struct drover_error *err);
/* The limit that a normalised request sets; INFINITY if it sets none. */
double request_limit(const struct request *request, enum resource_index limit);
/* Its h_rt, or else its s_rt; INFINITY if it names neither. */
double request_run_time(const struct request *request);
/*
 * The request as qsub options, Grid Engine's "category"; NULL if it is empty. The caller frees it.
 */
char *request_format(const struct request *request);

#endif
