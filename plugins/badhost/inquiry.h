/* Tells a bad host from a bad job, by the rules of docs/monitoring.md. Times are in seconds. */
#ifndef DROVER_BADHOST_INQUIRY_H
#define DROVER_BADHOST_INQUIRY_H

#include <drover/observer.h>

#include "track_record.h"

enum {
    MAX_SUSPECTS = 64,
    MAX_FAILURES = 64, /* of one host */
    MAX_VERDICTS = 64,
    HOST_SIZE = 256,
    ACCOUNT_SIZE = 160
};

struct failure {
    uint64_t kind;
    double start;
    char account[ACCOUNT_SIZE]; /* for people to read */
};

/* A host with failures in a row. One with none is a free place. */
struct suspect {
    char name[HOST_SIZE];
    uint64_t host;
    double last_time;
    int count;
    struct failure failures[MAX_FAILURES];
};

/* A host that is drained. One with no name is a free place. */
struct verdict {
    char name[HOST_SIZE];
    uint64_t kind;
    double since; /* the start of its first failure */
};

/* A zeroed one knows nothing. */
struct inquiry {
    struct track_record record;
    struct suspect suspects[MAX_SUSPECTS];
    struct verdict verdicts[MAX_VERDICTS];
    int next_suspect;
    int next_verdict;
};

void inquiry_note_success(struct inquiry *inquiry, int64_t job, int64_t task);
void inquiry_note_failure(struct inquiry *inquiry, const struct drover_failed_run *run, double now);
/* Gives a host that is back in service a clean slate. */
void inquiry_forget(struct inquiry *inquiry, const char *host);

/* Judges a bounded number of suspects. Returns whether any may yet be judged otherwise. */
bool inquiry_inspect(struct inquiry *inquiry, const struct drover_inspection *inspection,
                     double now);

#endif
