/*
 * Which queue instances have changed since when, so that what the scheduler has found out about the
 * others can stand. Instances go by their index, in blocks that fit a mask.
 */
#ifndef DROVER_MODEL_CHANGES_H
#define DROVER_MODEL_CHANGES_H

#include <stddef.h>
#include <stdint.h>

struct host;

enum {
    BLOCK_INSTANCES = 64
};

/* Each change has the next serial number, from 1 on. These are the latest. */
struct serials {
    uint64_t *of_instance;
    uint64_t *of_block;
};

struct changes {
    uint64_t last;
    uint64_t everywhere;
    struct serials any;
    struct serials setups;
    size_t instances;
    size_t blocks;
};

/* Everything begins as changed. */
struct changes changes_create(size_t instances);
void changes_clear(struct changes *changes);

/* The host's load values, or what is used of it. */
void changes_note_host(const struct host *host);
/* Its set-up: its fixed values, or its state or that of one of its queues. */
void changes_note_setup(const struct host *host);
/* Anything else, such as a value that all hosts share. */
void changes_note_all(struct changes *changes);

/* The mask of all the instances that a block has. */
uint64_t changes_whole_block(const struct changes *changes, size_t block);
/* The mask of those that have changed after that serial number. */
uint64_t changes_since(const struct changes *changes, size_t block, uint64_t serial);
/* The same for changes of the set-up alone. */
uint64_t changes_of_setup_since(const struct changes *changes, size_t block, uint64_t serial);

/* Takes the lowest bit out of a mask that has one, and gives the index of its instance. */
static inline size_t mask_take(uint64_t *mask, size_t block)
{
    size_t offset = (size_t)__builtin_ctzll(*mask);
    *mask &= *mask - 1;
    return block * BLOCK_INSTANCES + offset;
}

/* An instance's bit in the masks of its block. */
static inline uint64_t mask_of(size_t instance)
{
    return UINT64_C(1) << (instance % BLOCK_INSTANCES);
}

#endif
