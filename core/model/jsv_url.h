/* Where a job submission verifier is: "[script:][USER@]PATH". */
#ifndef DROVER_MODEL_JSV_URL_H
#define DROVER_MODEL_JSV_URL_H

#include "base/error.h"

/* A client gives up on a master that is silent for a minute. */
enum {
    JSV_MAX_TIMEOUT_SECONDS = 50
};

/* Returns the path, which lies in `url`. `*user` is NULL if there is none; the caller frees it. */
const char *jsv_url_parse(const char *url, char **user) NEVER_NULL;

/* The `check` of jsv_url and of jsv_timeout. */
int check_jsv_url(const char *value, struct drover_error *err);
int check_jsv_timeout(const char *value, struct drover_error *err);

#endif
