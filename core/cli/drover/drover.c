/* drover: the command for the cluster itself. */
#include "cli/drover/drover.h"

#include <stdio.h>
#include <string.h>

static const struct {
    const char *name;
    command_main *run;
    const char *help;
} subcommands[] = {
    { "run", drover_run_main, "run a command, or a shell, in a private cluster" },
    { "init", drover_init_main, "make a cluster in $DROVER_ROOT" },
    { "host", drover_host_main, "add hosts to it, list, drain or revoke them" },
    { "join", drover_join_main, "make this machine such a host" },
    { "start", drover_start_main, "start its daemons" },
    { "stop", drover_stop_main, "stop them; jobs go on" },
    { "failover", drover_failover_main, "have a master that stands by take over" },
    { "backup", drover_backup_main, "copy the running cluster into a file" },
    { "restore", drover_restore_main, "make a cluster from such a file" },
    { "store", drover_store_main, "move the cluster between SQLite and PostgreSQL" },
    { "plugins", drover_plugins_main, "list its plugins, check one, or start a new one" },
    { "status", drover_status_main, "say how it is doing" },
    { "doctor", drover_doctor_main, "check the installation, and say how to mend it" },
    { "top", drover_top_main, "watch its hosts, queues and users" },
    { "web", drover_web_main, "serve a console, a JSON API and metrics" },
    { "config", drover_config_main, "check, apply or export its configuration files" },
    { "import", drover_import_main, "take over a Grid Engine cluster's configuration and history" },
    { "maintenance", drover_maintenance_main, "plan times in which hosts start no jobs" },
    { "shares", drover_shares_main, "show the share trees, with targets and actual use" },
    { "license", drover_license_main, "schedule software licences, also between clusters" },
    { "why", drover_why_main, "say why a job waits, or why it ended" },
    { "logs", drover_logs_main, "print a job's output from any host, or follow it" },
    { "events", drover_events_main, "print what has happened, or follow it" },
    { "report", drover_report_main, "sum up the history, or query it in SQL" },
    { "simulate", drover_simulate_main, "replay a trace, or the history, under a policy" },
    { "hook", drover_hook_main, "try a Lua hook, with no cluster" },
};

static void print_help(FILE *out)
{
    fputs("usage: drover COMMAND [OPTION...]\nDrover is a batch scheduler that answers to Grid "
          "Engine's commands.\n",
          out);
    for (size_t i = 0; i < LENGTH_OF(subcommands); i++)
        fprintf(out, "  %-13s%s\n", subcommands[i].name, subcommands[i].help);
    fputs("  --version    print its version\n"
          "For jobs: qsub qrsh qstat qdel qhold qrls qalter qresub qmod qacct qhost qselect qconf\n"
          "qquota. For advance reservations: qrsub qrstat qrdel.\n"
          "Every command explains itself with --help.\n",
          out);
}

int drover_main(struct drover_client *client, char **words)
{
    const char *word = text_or(words[0], "");
    for (size_t i = 0; i < LENGTH_OF(subcommands); i++)
        if (strcmp(word, subcommands[i].name) == 0)
            return subcommands[i].run(client, words + 1);
    if (strcmp(word, "--version") == 0) {
        puts("drover " PACKAGE_VERSION);
        return EXIT_SUCCESS;
    }
    if (strcmp(word, "--help") == 0 || strcmp(word, "-help") == 0 || strcmp(word, "help") == 0) {
        print_help(stdout);
        return EXIT_SUCCESS;
    }
    if (*word)
        say_on_stderr("drover: unknown command \"%s\"", word);
    print_help(stderr);
    return EXIT_USAGE;
}
