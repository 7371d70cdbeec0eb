/* What bhosts, lsload and lshosts share: choosing hosts, and printing a row for each. */
#ifndef DROVER_CLI_LSF_HOSTS_H
#define DROVER_CLI_LSF_HOSTS_H

#include "cli/lsf/census.h"
#include "cli/lsf/table.h"

struct host_command {
    const char *usage;
    const char *description;
    const char *fields; /* as table_take wants them */
    const struct column *columns;
    size_t column_count;
    const struct column *long_columns; /* what -l adds */
    size_t long_column_count;
    const char *usual_order; /* as in -R; NULL for that of the names */
    bool needs_census;
    void (*fill)(struct settings *row, const struct host_row *host, const struct lsf_site *site,
                 const struct census *census);
};

/* Returns the exit status. */
int host_command_run(const struct host_command *command, struct lsf_site *site, char **words);

#endif
