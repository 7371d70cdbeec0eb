/* The answers that come from the watch alone. The caller holds its lock. */
#ifndef DROVER_WEB_VIEWS_H
#define DROVER_WEB_VIEWS_H

#include "web/exchange.h"
#include "web/watch.h"

/* Gives a new reference, or NULL and an error. */
typedef json_t *view(const struct watch *watch, const struct question *question,
                     struct drover_error *err);

/* views.c */
view view_status, view_overview, view_series, view_hosts, view_host, view_shares, view_licenses;
/* search.c */
view view_jobs;
/* metrics.c: appends Prometheus's text format. `inquiries` counts the desks' errands. */
void metrics_write(const struct watch *watch, int64_t inquiries, struct buffer *out);

#endif
