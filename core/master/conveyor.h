/*
 * Work in two stages, on two processors: a thread of its own makes items, and the caller's thread
 * takes them in the same order. The stages must share nothing that either of them changes.
 */
#ifndef DROVER_MASTER_CONVEYOR_H
#define DROVER_MASTER_CONVEYOR_H

#include "base/memory.h"

struct conveyor;

struct conveyor_stages {
    /* Makes all the items, with conveyor_add. */
    void (*make)(void *context, struct conveyor *conveyor);
    /* The item lasts until this returns. */
    void (*take)(void *context, const void *item, size_t size);
};

/* Returns once every item has been taken. If no thread can be had, the stages take turns. */
void conveyor_run(const struct conveyor_stages *stages, void *context);
/* Room for the next item, aligned for a pointer or an int64_t. Fill it before asking again. */
void *conveyor_add(struct conveyor *conveyor, size_t size) NEVER_NULL;

#endif
