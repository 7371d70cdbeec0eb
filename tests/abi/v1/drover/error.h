/* How every part of Drover says what went wrong: a code for programs, a sentence for people. */
#ifndef DROVER_ERROR_H
#define DROVER_ERROR_H

#define DROVER_ERROR_MAX 1024

enum drover_error_code {
    DROVER_ERROR_FAILED = 1,      /* none of the below */
    DROVER_ERROR_INVALID = 2,     /* the request is wrong, and would be wrong again */
    DROVER_ERROR_DENIED = 3,      /* the caller may not do this */
    DROVER_ERROR_NOT_FOUND = 4,   /* no such job, queue or file */
    DROVER_ERROR_UNREACHABLE = 5, /* the daemon does not answer */
    DROVER_ERROR_STORE = 6,       /* the master could not save the change */
    DROVER_ERROR_AGAIN = 7,       /* the same request may succeed in a moment */
    DROVER_ERROR_CONFLICT = 8,    /* someone else changed it first; read it again */
    DROVER_ERROR_CANCELLED = 9,   /* the wait was interrupted */
    DROVER_ERROR_REJECTED = 10,   /* a verifier turned the job down, or failed */
    DROVER_ERROR_DEFERRED = 11,   /* the job is not taken now, but may be later */
};

/* Owned by the caller, and written only on failure. */
struct drover_error {
    int code;
    char message[DROVER_ERROR_MAX]; /* the cause and, where there is one, the remedy */
};

#endif
