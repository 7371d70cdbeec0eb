/* drover.conf: the little that a host must know before it can ask the master. It is optional. */
#ifndef DROVER_NET_SITE_FILE_H
#define DROVER_NET_SITE_FILE_H

#include <limits.h>

#include "wire/address.h"

/* An address that is not set has the port 0. */
struct site_file {
    struct address listen; /* where the master listens, on its own host */
    struct address master; /* where it is, on the others */
    int64_t execd_port;    /* for visitors from other hosts; 0 lets the kernel choose */
    char log[PATH_MAX];    /* a destination of base/log.h, or empty */
};

/* Reads that of the cluster at `root`. An error names the file and the line. */
int site_file_read(const char *root, struct site_file *site, struct drover_error *err);

#endif
