/* What -binding and -mbind ask for. A request keeps both as text. */
#ifndef DROVER_MODEL_BINDING_H
#define DROVER_MODEL_BINDING_H

#include "model/request.h"

enum {
    BINDING_MAX_CORES = 8192 /* the most that Linux can be built for */
};

/* The numbers of these two are stored with runs. */

/* Who binds the job to the cores that it gets. */
enum binding_type {
    BINDING_SET, /* the shepherd */
    BINDING_ENV, /* the job, from SGE_BINDING */
    BINDING_PE,  /* its MPI, from the host file */
};

enum memory_binding {
    MBIND_NONE,
    MBIND_CORES,
    MBIND_STRICT,
    MBIND_ROUND_ROBIN,
    MBIND_NLOCAL,
};

enum binding_strategy {
    STRATEGY_NONE,
    STRATEGY_LINEAR,
    STRATEGY_LINEAR_PER_TASK,
    STRATEGY_STRIDING,
    STRATEGY_EXPLICIT,
};

/* Each is in the order of its enum, and ended by NULL. */
extern const char *const binding_type_words[];
extern const char *const memory_binding_words[];
extern const char *const binding_strategy_words[];

/* A core as users name it. Both count from 0, the core within its socket. */
struct core_place {
    int64_t socket;
    int64_t core;
};

struct core_binding {
    enum binding_type type;
    enum binding_strategy strategy;
    int64_t amount; /* of cores on each host, or with STRATEGY_LINEAR_PER_TASK for each slot */
    int64_t step;
    ARRAY_OF(struct core_place) places; /* every core if explicit; else the first, or none */
};

/* Whether a word is "set", "env" or "pe". */
bool binding_is_type(const char *word);

/* Reads "[TYPE] STRATEGY". NULL and "NONE" are no binding. After success the caller clears it. */
int core_binding_parse(const char *text, struct core_binding *binding, struct drover_error *err);
void core_binding_clear(struct core_binding *binding);
/* How many cores it takes on a host where the job has so many slots. */
int64_t core_binding_size(const struct core_binding *binding, int64_t slots);

/* Reads the argument of -mbind. NULL and "NONE" are MBIND_NONE. */
int memory_binding_parse(const char *text, enum memory_binding *binding, struct drover_error *err);

/* Each checks `text`, and replaces `*stored` by its one spelling, or by NULL for no binding. */
int core_binding_store(char **stored, const char *text, struct drover_error *err);
int memory_binding_store(char **stored, const char *text, struct drover_error *err);

/* Does so for both bindings of a request, and checks that they suit the rest of it. */
int binding_normalise(struct request *request, struct drover_error *err);

#endif
