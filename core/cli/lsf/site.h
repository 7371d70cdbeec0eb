/* What all of LSF's commands share: the cluster, and its settings for them. */
#ifndef DROVER_CLI_LSF_SITE_H
#define DROVER_CLI_LSF_SITE_H

#include "cli/flags.h"
#include "libdrover/catalog.h"
#include "model/lsf_params.h"

/* LSF's commands fail with this status. */
enum {
    EXIT_LSF = 255
};

enum {
    SECONDS_PER_MINUTE = 60,
    MINUTES_PER_HOUR = 60
};

struct lsf_site {
    struct drover_client *client;
    struct catalog catalog;
    struct lsf_params params;
};

/* As command_main. The site is loaded, unless the one word is --help. */
typedef int lsf_main(struct lsf_site *site, char **words);

lsf_main bhist_main, bhosts_main, bjobs_main, bkill_main, bmod_main, bpeek_main, bqueues_main,
    bresume_main, bstop_main, bsub_main, lshosts_main, lsload_main;

/* Fetches the configuration, and reads any lsf.conf. */
int lsf_site_load(struct lsf_site *site, struct drover_error *err);
/* One of the cluster's settings; NULL if it is NONE. */
const char *lsf_site_setting(const struct lsf_site *site, const char *name);
/* Where a job goes that names no queue; NULL if the cluster has none. */
const char *lsf_default_queue(const struct lsf_site *site);
/* Appends the hosts that a host's or a group's name stands for. LSF's groups have no "@". */
int lsf_expand_hosts(const struct lsf_site *site, const char *name, struct texts *hosts,
                     struct drover_error *err);
/* The same for a list of names with blanks between them. */
int lsf_expand_host_list(const struct lsf_site *site, const char *list, struct texts *hosts,
                         struct drover_error *err);

/* As flags_parse, but as in LSF "-aw" is "-a -w", "-uall" is "-u all", and failure is EXIT_LSF. */
int lsf_parse_flags(const struct syntax *syntax, char **words, void *context);

#endif
