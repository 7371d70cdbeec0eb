#include "cli/lsf/commands.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>

#include "base/paths.h"
#include "cli/lsf/old_cluster.h"

#define IDENTITY "LSF 10.1 commands of Drover " PACKAGE_VERSION

static int lsid_main(struct lsf_site *site, char **words)
{
    struct drover_error err;
    if (*words) {
        puts("usage: lsid\nNames the cluster and its master.");
        return text_equal(*words, "--help") ? EXIT_SUCCESS : EXIT_LSF;
    }
    char *master = cluster_master_name(site->client->root, &err);
    if (!master)
        return complain(&err, EXIT_LSF);
    say(IDENTITY);
    say("%s", "");
    say("My cluster name is " CLUSTER_NAME);
    say("My master name is %s", master);
    free(master);
    return EXIT_SUCCESS;
}

static const struct {
    const char *name;
    lsf_main *run;
} commands[] = {
    { "bhist", bhist_main },     { "bhosts", bhosts_main },   { "bjobs", bjobs_main },
    { "bkill", bkill_main },     { "bmod", bmod_main },       { "bpeek", bpeek_main },
    { "bqueues", bqueues_main }, { "bresume", bresume_main }, { "bstop", bstop_main },
    { "bsub", bsub_main },       { "lshosts", lshosts_main }, { "lsid", lsid_main },
    { "lsload", lsload_main },
};

static lsf_main *find(const char *name)
{
    for (size_t i = 0; i < LENGTH_OF(commands); i++)
        if (strcmp(commands[i].name, name) == 0)
            return commands[i].run;
    return NULL;
}

static bool asks_for_help(const char *word)
{
    return text_equal(word, "-h") || text_equal(word, "-help") || text_equal(word, "--help");
}

static int run_with_site(struct lsf_site *site, char **words)
{
    lsf_main *command = find(program_invocation_short_name);
    struct drover_error err;
    if (asks_for_help(*words))
        return command(site, (char *[]){ "--help", NULL });
    if (lsf_site_load(site, &err) < 0)
        return complain(&err, EXIT_LSF);
    if (text_equal(*words, "--old"))
        return old_cluster_run(site, words + 1, NULL);
    return command(site, words);
}

static int run(struct drover_client *client, char **words)
{
    if (text_equal(*words, "-V")) {
        say_on_stderr(IDENTITY);
        return EXIT_SUCCESS;
    }
    struct lsf_site site = { .client = client, .catalog.root = client->root };
    int status = run_with_site(&site, words);
    catalog_clear(&site.catalog);
    return status;
}

command_main *lsf_find_command(const char *name)
{
    return find(name) ? run : NULL;
}
