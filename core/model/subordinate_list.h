/* A queue's subordinate_list: its syntax, and what the lists of all queues must meet together. */
#ifndef DROVER_MODEL_SUBORDINATE_LIST_H
#define DROVER_MODEL_SUBORDINATE_LIST_H

#include "model/config.h"

#define SUBORDINATE_LIST "subordinate_list"

enum {
    SUBORDINATES_MAX = 256, /* in one list */
    SUBORDINATION_MAX_DEPTH = 32
};

struct subordinate {
    char *queue;
    int64_t threshold;  /* by queue: the slots in use that suspend it; 0 for all of them */
    int64_t seq_no;     /* slot-wise: the higher, the sooner its tasks give way */
    bool longest_first; /* slot-wise: "lr" */
};

struct subordinate_list {
    ARRAY_MEMBERS(struct subordinate);
    int64_t slots; /* N of "slots=N(...)"; 0 if it is by queue */
};

/* Reads "a.q=2,b.q", "slots=N(b.q:1:sr,c.q)" or NONE. The caller clears the list in any case. */
int subordinate_list_parse(const char *text, struct subordinate_list *list,
                           struct drover_error *err);
void subordinate_list_clear(struct subordinate_list *list);

/* The attribute's `check`. */
int subordinate_list_check(const char *value, struct drover_error *err);

/*
 * Refuses unknown queues, and on any host a cycle or too long a chain. All else about the
 * configuration has been checked. On failure `place` says where the fault is.
 */
int subordinate_lists_check(const struct config *config, struct config_place *place,
                            struct drover_error *err);

#endif
