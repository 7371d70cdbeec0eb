/*
 * A host's spool: what the execd and a shepherd tell each other through the file system, so that
 * either can die at any moment.
 *
 * Each run has a record, a file named by its number. The execd creates and locks the record, and
 * hands it to the shepherd, so the lock is held for exactly as long as a shepherd may live. The
 * shepherd appends BEGUN before it starts anything, and RESULT at the end. Nothing is synced: while
 * the kernel runs, its cache tells the truth, and the master recognises a reboot by the boot id.
 *
 * A run's other files lie beside the record. A directory for each would take a disk block at once,
 * where the files of a short job never reach the disk.
 */
#ifndef DROVER_WIRE_SPOOL_H
#define DROVER_WIRE_SPOOL_H

#include "wire/message.h"

#define SPOOL_SCRIPT "script"
#define SPOOL_HOSTFILE "pe_hostfile"

enum spool_state {
    SPOOL_IN_USE,    /* a shepherd has it */
    SPOOL_UNUSED,    /* the job was never started, and now never will be */
    SPOOL_ABANDONED, /* the shepherd died after BEGUN */
    SPOOL_FINISHED,
};

/* What a record holds. */
struct spool_contents {
    struct begun begun;
    struct run_result result;
};

/* One of a run's files, or its record if `name` is NULL. The caller frees the result. */
char *spool_path(const char *root, int64_t run, const char *name) NEVER_NULL;
/* Removes the files of runs whose record a reboot has lost. */
void spool_remove_unrecorded(const char *root);
/* The runs that have a record. */
int spool_list(const char *root, struct integers *runs, struct drover_error *err);
/* Creates a run's record. Returns its locked descriptor, or -1. */
int spool_claim(const char *root, int64_t run, struct drover_error *err);
/*
 * The same, but takes over the files of a run that the master has forgotten, since making files is
 * much of a short job's cost. The script goes along only `with_script`, for the same owner.
 */
int spool_reclaim(const char *root, int64_t old_run, int64_t run, bool with_script,
                  struct drover_error *err);
/* Appends a message whole, or not at all. */
int spool_append(int record, enum message_type type, const void *body, struct drover_error *err);
/* Reads a record. The caller clears the contents. */
enum spool_state spool_inspect(const char *root, int64_t run, struct spool_contents *contents);
/* The $TMPDIR of a run that has begun, or NULL. The caller frees it. */
char *spool_find_tmpdir(const char *root, int64_t run);
void spool_contents_clear(struct spool_contents *contents);
void spool_remove(const char *root, int64_t run);

#endif
