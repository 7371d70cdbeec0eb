/* qlogin: runs a login shell as a job, on a terminal. */
#include "cli/qrsh/qrsh.h"
#include "cli/submit.h"
#include "libdrover/compose.h"

static const char usage[] =
    "usage: qlogin [OPTION...]\n"
    "Runs a login shell as a job that is connected to this terminal, and exits with its status.\n"
    "It fails if the job cannot start at once, unless -now n is given.\n";

int qlogin_main(struct drover_client *client, char **words)
{
    struct job_options options;
    struct drover_error err;
    int status = EXIT_SUCCESS;
    if (compose_job(client->root, FOR_QLOGIN, (const char *const *)words, &options, &err) < 0)
        status = submit_complain(&err);
    else if (options.help)
        submit_print_help(usage, FOR_QLOGIN);
    else
        status = qrsh_run(client, &options);
    job_options_clear(&options);
    return status;
}
