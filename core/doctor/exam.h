/* What is learnt of the cluster once, for all checks. */
#ifndef DROVER_DOCTOR_EXAM_H
#define DROVER_DOCTOR_EXAM_H

#include "cli/drover/drover.h"
#include "net/site_file.h"
#include "wire/farm_messages.h"

struct daemon_answer {
    bool came;
    struct status status;      /* zeroed unless it came */
    struct drover_error error; /* why it did not */
    int64_t asked_at;
    int64_t answered_at;
};

struct exam {
    const char *root;
    char *host;                      /* its name in the cluster; NULL if there is no cluster */
    struct drover_error no_host;     /* why that is */
    uid_t owner;                     /* of the cluster's directory */
    bool is_joined;                  /* the leading master may be on another host */
    struct site_file site;           /* as far as it could be read */
    struct drover_error site_fault;  /* with the code 0 if it is sound */
    struct daemon_answer leader;     /* on whichever host */
    struct daemon_answer own_master; /* asked only if this host has joined, and runs one */
    struct daemon_answer execd;
    struct member_rows members; /* if the leader tells them */
};

/* It borrows the client's root, and never waits for a master that is away. */
void exam_open(struct exam *exam, struct drover_client *client);
void exam_close(struct exam *exam);

/* The answer of the daemon on this host, or NULL if it is to have none. */
const struct daemon_answer *exam_local_daemon(const struct exam *exam, enum daemon_kind kind);

#endif
