/* The console's files. They are read at the start, so that no request names a path on disk. */
#ifndef DROVER_WEB_ASSETS_H
#define DROVER_WEB_ASSETS_H

#include "web/exchange.h"

struct asset {
    char *path; /* in a URL */
    const char *type;
    struct buffer contents;
};

struct assets {
    ARRAY_MEMBERS(struct asset);
};

/*
 * `chart_library` is the file of Chart.js. If it is NULL the system's is taken, or else the
 * console goes without. The caller clears the assets, even after a failure.
 */
int assets_load(struct assets *assets, const char *chart_library, struct drover_error *err);
/* Fills an empty answer, if there is such a file. */
bool assets_answer(const struct assets *assets, const char *path, struct web_answer *answer);
void assets_clear(struct assets *assets);

#endif
